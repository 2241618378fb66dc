/* Puts a graph's edge arrays into the order that graph.h promises. */
#pragma once

#include "graphs/graph.h"

/* Makes the three arrays hold `room` edges. False if memory ran out. */
bool edges_resize(Graph *graph, size_t room);

/* Sorts the edges and leaves one of each pair: the lightest, or else the one that came last. Loops
 * stay. False if memory ran out. */
bool edges_merge(Graph *graph, bool keep_last);
