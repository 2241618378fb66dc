/* Graphs of any size that are quick to make: bands, stars and mixtures of the two. */
#pragma once

#include "graphs/graph.h"

/* Each vertex is joined to most of the next `reach`, and `centers` of them, far apart, to all. */
typedef struct {
    uint32_t vertices, reach, centers;
} Band;

Graph band_graph(Band band, uint64_t seed);
