/* Apart from build.cu, so that a graph in order does not wait for CUB's kernels to load. */
#include "kernels/build/ends.h"

#include "kernels/base/shape.h"

/* Needs:   no id is below the shift.
 * Threads: one per row.
 * Leaves:  one end of each edge, numbered from 0. Unless it is directed, the lower is the first. */
static __global__ void build_ends(EndsData data) {
    uint32_t row = thread_index();
    if (row >= data.count)
        return;
    uint32_t end = (data.second ? data.to : data.from)[row];
    if (!data.directed)
        end = data.second ? max(end, data.from[row]) : min(end, data.to[row]);
    data.ends[row] = end - data.shift;
}

void ends_prepare(void) {
    load_kernels(build_ends);
}

void ends_make(const EndsData *data) {
    launch_step<build_ends>(shape_for(data->count), data);
}
