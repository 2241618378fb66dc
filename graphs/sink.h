/* Takes rows of edges while a text is still being read, and learns afterwards how much of them the
 * graph has kept. So a copy of the graph can be made elsewhere alongside the reading. */
#pragma once

#include "graphs/graph.h"

/* How a graph's edges follow from the rows: after `lead` other edges come all parts' rows, in the
 * parts' order, and no more. Whoever changes the edges in any other way must clear what no longer
 * holds. Zero promises nothing. */
typedef struct {
    bool ends;    /* are the rows' less `shift`, the lower first if the graph is undirected */
    bool weights; /* are the rows' */
    uint32_t shift, lead;
} RowsKept;

typedef struct {
    void *context;
    /* Forgets all rows. The next lie in so many slots, and their weights may be of no use. */
    void (*expect)(void *context, size_t parts, size_t slots, bool weights);
    /* A part's rows are in `count` slots of `rows`. Threads call this side by side, and all rows so
     * far stay as they are until the last of those calls has returned. */
    void (*take)(void *context, const Graph *rows, size_t part, size_t slot, size_t count);
    /* Said of the finished graph, and before that of one that the ReadHost is asked to merge. If
     * the host does, the merged edges are the rows from then on, or there are none. */
    void (*settle)(void *context, const Graph *graph, RowsKept kept);
} RowSink;
