/* Laying a graph out, zooming, and finding vertices and edges in it. */
#include "tui/views/graph/map.h"

#include <math.h>
#include <stdlib.h>

#include "tui/canvas/text.h"
#include "tui/views/panes.h"
#include "tui/views/words.h"

enum { MOST_ZOOM = 12, NAMES_MEASURED = 4096 };

static int name_length(const Graph *graph, uint32_t vertex) {
    Phrase name = words_vertex(graph, vertex);
    int length = 0;
    for (const char *text = name.text; *text; length++)
        text_next(&text);
    return length;
}

bool map_open(GraphMap *map, const Graph *graph) {
    *map = (GraphMap){.graph = graph, .name_length = 1};
    if (!graph || !graph->vertex_count)
        return false;
    uint32_t count = graph->vertex_count;
    for (uint32_t vertex = 0; vertex < count; vertex += 1 + count / NAMES_MEASURED)
        map->name_length = most(map->name_length, name_length(graph, vertex));
    map->home = calloc(count, sizeof *map->home);
    LayoutGraph plain = {count, graph->edge_count, graph->from, graph->to, graph->x, graph->y};
    return map->home && layout_graph(&plain, map->home, &map->extent);
}

void map_close(GraphMap *map) {
    free(map->home);
}

double map_magnification(const GraphMap *map) {
    return pow(2, map->zoom * 2 / 3.0);
}

void map_zoom(GraphMap *map, int steps, LayoutPoint focus) {
    map->zoom = (int)within(map->zoom + steps, 0, MOST_ZOOM);
    map->center = focus;
}

LayoutPoint map_between(LayoutPoint from, LayoutPoint to, double amount) {
    return (LayoutPoint){between(from.x, to.x, amount), between(from.y, to.y, amount)};
}

LayoutPoint map_edge_middle(const GraphMap *map, size_t edge) {
    return map_between(map->home[map->graph->from[edge]], map->home[map->graph->to[edge]], 0.5);
}

static LayoutPoint vertex_home(const GraphMap *map, size_t vertex) {
    return map->home[vertex];
}

/* The nearest item ahead, where straying sideways counts for more than going on. */
static uint32_t towards(const GraphMap *map, LayoutPoint (*place)(const GraphMap *, size_t),
                        size_t count, uint32_t start, int arrow) {
    bool across = arrow == VIEW_LEFT || arrow == VIEW_RIGHT;
    double sign = arrow == VIEW_LEFT || arrow == VIEW_UP ? -1 : 1, lowest = INFINITY;
    LayoutPoint here = place(map, start);
    uint32_t best = start;
    for (uint32_t item = 0; item < count; item++) {
        LayoutPoint there = place(map, item);
        double dx = there.x - here.x, dy = there.y - here.y;
        double ahead = sign * (across ? dx : dy), aside = across ? dy : dx;
        if (ahead > 0 && ahead + 2 * aside * aside / ahead < lowest) {
            lowest = ahead + 2 * aside * aside / ahead;
            best = item;
        }
    }
    return best;
}

uint32_t map_vertex_towards(const GraphMap *map, uint32_t vertex, int arrow) {
    return towards(map, vertex_home, map->graph->vertex_count, vertex, arrow);
}

uint32_t map_edge_towards(const GraphMap *map, uint32_t edge, int arrow) {
    return towards(map, map_edge_middle, map->graph->edge_count, edge, arrow);
}

uint32_t map_find_edge(const GraphMap *map, uint32_t from, uint32_t to) {
    const Graph *graph = map->graph;
    if (!graph->directed && from > to)
        return map_find_edge(map, to, from);
    size_t low = 0, high = graph->edge_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (graph->from[middle] == from && graph->to[middle] == to)
            return (uint32_t)middle;
        if (graph->from[middle] < from || (graph->from[middle] == from && graph->to[middle] < to))
            low = middle + 1;
        else
            high = middle;
    }
    return MAP_NOWHERE;
}
