/* Where to draw each vertex. It works on plain arrays, so that a view can call it on a trace. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Screen-wise: x grows to the right and y downwards. */
typedef struct {
    float x, y;
} LayoutPoint;

typedef struct {
    uint32_t vertex_count;
    size_t edge_count;
    const uint32_t *from, *to; /* direction, order, repeats and loops do not matter; an edge with an
                                  end that is no vertex is skipped */
    const double *x, *y;       /* as in Graph: the input's coordinates, or NULL */
} LayoutGraph;

/* Fills `points`, one a vertex, from the coordinates if there are any, and else automatically: the
 * same graph always gives the same picture. Proportions are true: the picture starts at (0, 0) and
 * ends at `*extent`, whose larger side is 1 (both are 0 for a single point). Automatic pictures
 * come out wider than tall. Call it once for a graph, not once a frame: thousands of vertices take
 * a few tenths of a second. False if memory ran out. */
bool layout_graph(const LayoutGraph *graph, LayoutPoint *points, LayoutPoint *extent);
