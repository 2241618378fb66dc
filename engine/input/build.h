/* Graph building on the GPU. */
#pragma once

#include "engine/base/mirror.h"

/* Fewer edges than this are sorted sooner than they are copied to a GPU and back. */
enum { BUILD_MIN_EDGES = 1 << 20 };

/* Does what edges_merge of graphs/edges.h does, and sets `done`. It leaves the work undone, which
 * is no failure, if the device is no GPU or lacks the memory. `mirror` goes from the source to the
 * graph. */
bool build_on_gpu(const Device *device, Mirror *mirror, Graph *graph, const Graph *source,
                  bool keep_last, bool *done, Failure *failure);
