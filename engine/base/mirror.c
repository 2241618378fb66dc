/* The reader's threads send each part as soon as they have parsed it, to the slots that it has on
 * the host. An upload then does on the card what the reader did afterwards: it closes the gaps
 * between the parts, and numbers and turns the ends. */
#include "engine/base/mirror.h"

#include <stdlib.h>

#include "engine/base/transfer.h"
#include "kernels/base/gpu.h"
#include "kernels/base/staging.h"
#include "kernels/build/ends.h"

#if WARPWALK_CUDA

/* Of the parts that were read before CUDA had started, a thread sends so many with each of its
 * own. More would only make it wait for the bus. */
enum { CATCH_UP = 3 };

typedef enum { PART_UNREAD, PART_READ, PART_SENDING, PART_SENT } MirrorPartState;

typedef struct {
    size_t slot, count;
    _Atomic MirrorPartState state;
} MirrorPart;

struct Mirror {
    RowSink sink;
    const DeviceOpening *device;
    size_t budget;
    MirrorPart *parts;
    size_t part_count, slots;
    bool without_weights;
    atomic_bool tried, allocated;
    Graph rows;  /* its arrays are on the GPU, in one allocation that starts with `weight` */
    Graph graph; /* the host's */
    RowsKept kept;
};

static size_t weight_slots(const Mirror *mirror) {
    return mirror->without_weights ? 0 : mirror->slots;
}

static size_t bytes_needed(const Mirror *mirror) {
    return weight_slots(mirror) * sizeof(int64_t) + 2 * mirror->slots * sizeof(uint32_t);
}

size_t mirror_bytes(const Mirror *mirror) {
    return mirror && mirror->allocated ? bytes_needed(mirror) : 0;
}

void mirror_drop(Mirror *mirror) {
    if (!mirror)
        return;
    if (mirror->allocated)
        gpu_free(mirror->rows.weight);
    free(mirror->parts);
    *mirror = (Mirror){.sink = mirror->sink,
                       .device = mirror->device,
                       .budget = mirror->budget,
                       .without_weights = mirror->without_weights};
}

static void expect(void *context, size_t parts, size_t slots, bool weights) {
    Mirror *mirror = context;
    mirror_drop(mirror);
    mirror->slots = slots;
    mirror->without_weights = !weights;
    if (slots >= MIRROR_MIN_ROWS && (!mirror->budget || bytes_needed(mirror) <= mirror->budget))
        mirror->parts = calloc(parts, sizeof *mirror->parts);
    mirror->part_count = mirror->parts ? parts : 0;
}

/* One thread tries, once, and the others go on reading meanwhile. */
static bool has_room(Mirror *mirror) {
    Graph *rows = &mirror->rows;
    if (!atomic_exchange(&mirror->tried, true) &&
        (rows->weight = gpu_allocate(bytes_needed(mirror)))) {
        rows->from = (uint32_t *)(rows->weight + weight_slots(mirror));
        rows->to = rows->from + mirror->slots;
        mirror->allocated = true;
        ends_prepare();
    }
    return mirror->allocated;
}

/* False if the part is not waiting to be sent. One that fails is left to the upload. */
static bool send_part(Mirror *mirror, const Graph *rows, MirrorPart *part) {
    MirrorPartState waiting = PART_READ;
    if (part->state != waiting ||
        !atomic_compare_exchange_strong(&part->state, &waiting, PART_SENDING))
        return false;
    size_t slot = part->slot, count = part->count;
    if (staging_send(mirror->rows.from + slot, rows->from + slot, count * sizeof *rows->from) &&
        staging_send(mirror->rows.to + slot, rows->to + slot, count * sizeof *rows->to) &&
        (mirror->without_weights || staging_send(mirror->rows.weight + slot, rows->weight + slot,
                                                 count * sizeof *rows->weight)))
        part->state = PART_SENT;
    return true;
}

static void take(void *context, const Graph *rows, size_t index, size_t slot, size_t count) {
    Mirror *mirror = context;
    if (!mirror->parts)
        return;
    MirrorPart *part = &mirror->parts[index];
    part->slot = slot;
    part->count = count;
    part->state = PART_READ;
    if (!mirror->device->gpu_ready || !has_room(mirror))
        return;
    send_part(mirror, rows, part);
    for (size_t earlier = 0, sent = 0; earlier < index && sent < CATCH_UP; earlier++)
        sent += send_part(mirror, rows, &mirror->parts[earlier]);
}

static void settle(void *context, const Graph *graph, RowsKept kept) {
    Mirror *mirror = context;
    kept.weights &= !mirror->without_weights;
    if (!mirror->allocated || (!kept.ends && !kept.weights)) {
        mirror_drop(mirror);
        return;
    }
    mirror->graph = *graph;
    mirror->kept = kept;
}

Mirror *mirror_open(const DeviceOpening *device, size_t budget) {
    Mirror *mirror = device->choice == DEVICE_CPU ? NULL : malloc(sizeof *mirror);
    if (mirror)
        *mirror =
            (Mirror){.sink = {mirror, expect, take, settle}, .device = device, .budget = budget};
    return mirror;
}

void mirror_close(Mirror *mirror) {
    mirror_drop(mirror);
    free(mirror);
}

const RowSink *mirror_sink(Mirror *mirror) {
    return mirror ? &mirror->sink : NULL;
}

/* Parts in a row that were all sent and leave no gap, or of which none was sent. */
typedef struct {
    size_t slot, count;
    bool sent;
} MirrorStretch;

static MirrorStretch next_stretch(const Mirror *mirror, size_t *index) {
    MirrorStretch stretch = {0};
    for (; *index < mirror->part_count; ++*index) {
        const MirrorPart *part = &mirror->parts[*index];
        bool sent = part->state == PART_SENT;
        if (!stretch.count)
            stretch = (MirrorStretch){part->slot, 0, sent};
        if (part->count &&
            (sent != stretch.sent || (sent && part->slot != stretch.slot + stretch.count)))
            break;
        stretch.count += part->count;
    }
    return stretch;
}

static bool copy_rows(const Mirror *mirror, void *to, const void *array, MirrorStretch stretch) {
    const Graph *rows = &mirror->rows, *graph = &mirror->graph;
    if (array == graph->weight)
        return gpu_copy(to, rows->weight + stretch.slot, stretch.count * sizeof *rows->weight);
    ends_make(&(EndsData){rows->from + stretch.slot, rows->to + stretch.slot, to,
                          (uint32_t)stretch.count, mirror->kept.shift, graph->directed,
                          array == graph->to});
    return gpu_check();
}

/* The size of an element of `array`, if the mirror has rows for it; else 0. */
static size_t mirrored_size(const Mirror *mirror, const void *array) {
    if (mirror->kept.ends && (array == mirror->graph.from || array == mirror->graph.to))
        return sizeof *mirror->graph.from;
    return mirror->kept.weights && array == mirror->graph.weight ? sizeof *mirror->graph.weight : 0;
}

bool mirror_upload(const Mirror *mirror, void *to, const void *from, size_t bytes) {
    size_t size = mirror ? mirrored_size(mirror, from) : 0;
    if (!size || bytes != size * mirror->graph.edge_count)
        return transfer_copy(to, from, bytes);
    size_t at = mirror->kept.lead * size;
    bool done = gpu_copy(to, from, at);
    for (size_t index = 0; done && index < mirror->part_count;) {
        MirrorStretch stretch = next_stretch(mirror, &index);
        done = stretch.sent
                   ? copy_rows(mirror, (char *)to + at, from, stretch)
                   : transfer_copy((char *)to + at, (const char *)from + at, stretch.count * size);
        at += stretch.count * size;
    }
    return done && gpu_wait();
}

void mirror_replace(Mirror *mirror, const Graph *graph, const Graph *on_gpu) {
    if (!mirror)
        return;
    const Graph *rows = &mirror->rows;
    size_t count = graph->edge_count;
    expect(mirror, 1, count, !mirror->without_weights);
    bool copied = mirror->parts && has_room(mirror) &&
                  gpu_copy(rows->from, on_gpu->from, count * sizeof *rows->from) &&
                  gpu_copy(rows->to, on_gpu->to, count * sizeof *rows->to) &&
                  gpu_copy(rows->weight, on_gpu->weight, weight_slots(mirror) * sizeof(int64_t));
    if (copied)
        mirror->parts[0] = (MirrorPart){0, count, PART_SENT};
    settle(mirror, graph, (RowsKept){.ends = copied, .weights = copied});
}

#else

Mirror *mirror_open(const DeviceOpening *device, size_t budget) {
    (void)device, (void)budget;
    return NULL;
}

void mirror_close(Mirror *mirror) {
    (void)mirror;
}

const RowSink *mirror_sink(Mirror *mirror) {
    (void)mirror;
    return NULL;
}

size_t mirror_bytes(const Mirror *mirror) {
    (void)mirror;
    return 0;
}

void mirror_drop(Mirror *mirror) {
    (void)mirror;
}

bool mirror_upload(const Mirror *mirror, void *to, const void *from, size_t bytes) {
    (void)mirror;
    return transfer_copy(to, from, bytes);
}

#endif
