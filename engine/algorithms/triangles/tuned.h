/* The driver of tuned triangle counting. */
#pragma once

#include "engine/algorithms/triangles/triangles.h"

/* CUDA takes milliseconds to load kernels at their first use. Like starting CUDA, that is no part
 * of a run, so this comes before run_open. */
void triangles_load_tuned(const RunSetup *setup);

/* For triangles_compute, on an open run. The graph is undirected, and `result` may be NULL. */
void triangles_drive_tuned(Run *run, const RunSetup *setup, const Graph *graph, bool each_vertex,
                           TrianglesResult *result);
