/* The table of samples. Their files are in graphs/samples/. */
#include "graphs/samples.h"

#include <stddef.h>

#define GRAPHS(ROW)                                                                                \
    ROW(metro, "12 stations, where changing lines saves minutes", "apsp mst")                      \
    ROW(hills, "an electric car recharges downhill: negative arcs", "apsp")                        \
    ROW(market, "trades that end in a profit: a negative cycle", "apsp")                           \
    ROW(villages, "16 villages to link with the least cable, in 4 rounds", "mst apsp")             \
    ROW(river, "mills on a river: a long chain, so pointers jump", "mst")                          \
    ROW(islands, "equal weights and separate islands: a forest", "mst apsp")                       \
    ROW(friends, "circles of friends, full of triangles", "triangles")                             \
    ROW(wheel, "a hub in every triangle: why edges point to the busier", "triangles mst")

#define LISTS(ROW)                                                                                 \
    ROW(cards, "16 shuffled cards: the whole network on one screen", "sort")                       \
    ROW(weather, "12 monthly temperatures: no power of two, some negative", "sort")                \
    ROW(specials, "NaN, infinities and -0 among ordinary numbers", "sort")

#define DECLARE(name, ...)                                                                         \
    extern const char embedded_graphs_samples_##name##_txt[], embedded_graphs_samples_##name##_co[];
#define GRAPH(name, ...)                                                                           \
    {#name, __VA_ARGS__, embedded_graphs_samples_##name##_txt, embedded_graphs_samples_##name##_co},
#define LIST(name, ...) {#name, __VA_ARGS__, embedded_graphs_samples_##name##_txt, NULL},

GRAPHS(DECLARE)
LISTS(DECLARE)

static const GraphSample samples[] = {GRAPHS(GRAPH) LISTS(LIST)};

const GraphSample *graph_sample_at(int index) {
    return index < (int)(sizeof samples / sizeof *samples) ? &samples[index] : NULL;
}
