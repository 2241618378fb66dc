/* Makes bands in a Graph's order, so that nothing needs sorting. */
#include "tests/support/bands.h"

#include <stdlib.h>

#include "tests/support/suite.h"

Graph band_graph(Band band, uint64_t seed) {
    uint32_t n = band.vertices, gap = band.centers ? n / band.centers : 0;
    size_t room = (size_t)n * (band.reach + band.centers + 1);
    Graph graph = {.vertex_count = n,
                   .from = calloc(room, sizeof *graph.from),
                   .to = calloc(room, sizeof *graph.to),
                   .weight = calloc(room, sizeof *graph.weight)};
    if (!graph.from || !graph.to || !graph.weight)
        abort();
    for (uint32_t from = 0; from < n; from++)
        for (uint32_t to = from + 1; to < n; to++) {
            bool central = gap && from % gap == 0, near = to - from <= band.reach;
            if (!central && !near)
                to = gap ? (to + gap - 1) / gap * gap : n;
            if (to < n && (central || !near || suite_random(&seed) % 8)) {
                graph.from[graph.edge_count] = from;
                graph.to[graph.edge_count++] = to;
            }
        }
    return graph;
}
