/* Places the vertices of a connected graph so that distances on the page match those in it. */
#pragma once

#include "graphs/layout.h"

/* The neighbours of v are neighbours[start[v]] up to neighbours[start[v + 1]]. */
typedef struct {
    uint32_t count;
    const size_t *start;
    const uint32_t *neighbours;
} Adjacency;

/* An edge comes out about 1 long. `effort` is roughly how many pairs of vertices it may look at.
 * False if memory ran out. */
bool stress_place(const Adjacency *graph, double effort, LayoutPoint *points);
