/* A copy of a graph's rows on the GPU, made while the file is read, from which the graph's arrays
 * are later uploaded without crossing the bus. It only ever saves time: what it lacks, because CUDA
 * was still starting, memory was short or the reader changed the edges, is copied from the host.
 *
 * The graph must not change once it is read. NULL is a mirror that holds nothing. */
#pragma once

#include "engine/base/device.h"
#include "graphs/sink.h"

/* Fewer rows than this are copied in no time. */
enum { MIRROR_MIN_ROWS = 1 << 20 };

typedef struct Mirror Mirror;

/* It never waits for `device`, which must outlast the reading. It takes at most `budget` bytes,
 * unless that is 0. NULL if the CPU was chosen, or if memory ran out. */
Mirror *mirror_open(const DeviceOpening *device, size_t budget);
void mirror_close(Mirror *mirror);
const RowSink *mirror_sink(Mirror *mirror);

/* The GPU memory that it takes. */
size_t mirror_bytes(const Mirror *mirror);
/* Gives that back, and forgets the graph. */
void mirror_drop(Mirror *mirror);

/* transfer_copy, of anything. The whole of one of the graph's three arrays must go to the first
 * card, and is quick. */
bool mirror_upload(const Mirror *mirror, void *to, const void *from, size_t bytes);
/* From now on it is the mirror of `graph`, whose arrays `on_gpu` has too. Those are copied. */
void mirror_replace(Mirror *mirror, const Graph *graph, const Graph *on_gpu);
