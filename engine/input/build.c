/* Takes a graph's edges to the GPU to be sorted and merged, and brings back those that are left. */
#include "engine/input/build.h"

#include "engine/base/transfer.h"
#include "graphs/edges.h"
#include "kernels/base/gpu.h"
#include "kernels/build/build.h"

#if WARPWALK_CUDA

static size_t aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

static void lay_out(BuildData *data, char *memory) {
    size_t wide = aligned(data->count * sizeof(uint64_t));
    data->ends = (uint32_t *)memory;
    data->weight = (int64_t *)(memory + wide);
    data->spare_ends = (uint64_t *)(memory + 2 * wide);
    data->spare_weight = (int64_t *)(memory + 3 * wide);
    data->place = (uint32_t *)(memory + 4 * wide);
    data->scratch = memory + 4 * wide + aligned(data->count * sizeof *data->place);
}

/* Returns NULL, or what went wrong. */
static const char *merge(BuildData *data, Mirror *mirror, Graph *graph, const Graph *source) {
    size_t count = data->count;
    uint32_t kept;
    if (!mirror_upload(mirror, data->ends, source->from, count * sizeof *source->from) ||
        !mirror_upload(mirror, data->ends + count, source->to, count * sizeof *source->to) ||
        !mirror_upload(mirror, data->weight, source->weight, count * sizeof *source->weight))
        return gpu_error();
    const char *problem = build_merge(data);
    if (problem)
        return problem;
    if (!gpu_check() || !gpu_copy(&kept, data->place + count - 1, sizeof kept))
        return gpu_error();
    if (!edges_resize(graph, kept))
        return "out of host memory";
    graph->edge_count = kept;
    Graph merged = {.from = data->ends, .to = data->ends + count, .weight = data->weight};
    mirror_replace(mirror, graph, &merged);
    bool copied = transfer_copy(graph->from, merged.from, kept * sizeof *graph->from) &&
                  transfer_copy(graph->to, merged.to, kept * sizeof *graph->to) &&
                  transfer_copy(graph->weight, merged.weight, kept * sizeof *graph->weight);
    return copied ? NULL : gpu_error();
}

bool build_on_gpu(const Device *device, Mirror *mirror, Graph *graph, const Graph *source,
                  bool keep_last, bool *done, Failure *failure) {
    *done = false;
    if (!device->gpu || !source->edge_count)
        return true;
    BuildData data = {.count = (uint32_t)source->edge_count,
                      .id_bits = 32 - __builtin_clz((source->vertex_count - 1) | 1),
                      .directed = graph->directed,
                      .keep_last = keep_last};
    const char *problem = build_measure(&data);
    if (!problem) {
        size_t bytes = 4 * aligned(data.count * sizeof(uint64_t)) +
                       aligned(data.count * sizeof *data.place) + data.scratch_bytes;
        char *memory = gpu_allocate(bytes);
        if (!memory && mirror_bytes(mirror)) {
            mirror_drop(mirror);
            memory = gpu_allocate(bytes);
        }
        if (!memory)
            return true;
        lay_out(&data, memory);
        problem = merge(&data, mirror, graph, source);
        gpu_free(memory);
    }
    *done = !problem;
    return *done || fail(failure, STATUS_SYSTEM, "%s: %s", device->name, problem);
}

#else

bool build_on_gpu(const Device *device, Mirror *mirror, Graph *graph, const Graph *source,
                  bool keep_last, bool *done, Failure *failure) {
    (void)device, (void)mirror, (void)graph, (void)source, (void)keep_last, (void)failure;
    *done = false;
    return true;
}

#endif
