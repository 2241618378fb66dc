/* A pool stops being a buffer at its first part. It is one again for good once a CUDA graph may use
 * it unannounced: what is freed during a capture is used at each replay. */
#include "engine/record/library/tensors.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "engine/record/library/link.h"

#define LARGE_BYTES ((size_t)256 << 20)

static bool pooled, large;

bool tensors_pooled(void) {
    return pooled;
}

bool tensors_large(void) {
    return large;
}

typedef struct {
    char name[RECORD_NAME_BYTES];
    unsigned count;
} CountedName;

static int compare_names(const void *one, const void *other) {
    return strcmp(one, other);
}

unsigned names_count(const char *name) {
    static void *tree;
    CountedName **found = tfind(name, &tree, compare_names), *added;
    if (!found && (added = calloc(1, sizeof *added))) {
        snprintf(added->name, sizeof added->name, "%s", name);
        if (!(found = tsearch(added, &tree, compare_names)) || *found != added)
            free(added);
    }
    return found ? ++(*found)->count : 0;
}

static void count_as_tensor(Region *region) {
    if (!region->buffer.tensor)
        tensor_bytes += region_bytes(region);
    region->buffer.tensor = true;
    if (!aside_depth) /* an autotuner flushes caches with more */
        large |= tensor_bytes > LARGE_BYTES || region_bytes(region) > LARGE_BYTES / 2;
}

static void keep_whole(Region *pool) {
    if (pool->pool)
        parts_free(pool->buffer.address, region_bytes(pool));
    if (pool->pool && !pool->for_graphs)
        device_access->bound(pool->buffer.address, region_bytes(pool), true);
    pool->pool = false;
    pool->mixed = true;
}

void tensors_give_up_graphs(void) {
    for (Region *pool = regions; pool; pool = pool->next)
        if (pool->for_graphs && !pool->mixed) {
            keep_whole(pool);
            link_note(GRAPH_POOL_NOTE);
        }
}

static Region *add_part(const Region *pool, uint64_t address, size_t bytes, const char *name) {
    Region part = {.buffer = {.address = address,
                              .rows = 1,
                              .columns = bytes,
                              .type = ELEMENT_U8,
                              .device = pool->buffer.device,
                              .unnamed = true},
                   .kind = pool->kind,
                   .context = pool->context,
                   .digestible = pool->digestible && address % 16 == 0,
                   .for_graphs = pool->for_graphs,
                   .part = true};
    snprintf(part.buffer.name, sizeof part.buffer.name, "%s", name);
    return parts_add(&part);
}

/* A part may lie across mappings. A pool whose first part is not at its start has others that were
 * not reported, unless those are of graphs that have yet to run. */
static bool can_split(uint64_t address, size_t bytes, bool for_graphs) {
    if (address % 4) /* it could share a word with another */
        return false;
    for (uint64_t at = address; at < address + bytes;) {
        const Region *pool = regions_find(at);
        if (!pool || pool->mixed || pool->adopted || pool->of_graph || pool->dormant ||
            !pool->buffer.unnamed || (!pool->pool && !for_graphs && pool->buffer.address != at))
            return false;
        at = pool->buffer.address + region_bytes(pool);
    }
    return true;
}

Region *tensors_allocate(uint64_t address, size_t bytes, const char *name, bool for_graphs) {
    Region *first = regions_find(address), *pool;
    if (!first || !bytes || address + bytes < address)
        return NULL;
    bool capturing = device_access->capturing(),
         split = !capturing && can_split(address, bytes, for_graphs);
    if (capturing && !first->mixed)
        link_note(GRAPH_POOL_NOTE);
    for (uint64_t at = address; at < address + bytes && (pool = regions_find(at));
         at = pool->buffer.address + region_bytes(pool)) {
        if (!split) {
            keep_whole(pool);
        } else if (!pool->pool) {
            region_unfollow(pool);
            pool->digestible = device_access->can_digest(pool);
            pool->for_graphs = for_graphs;
            pooled = pool->pool = true;
        }
    }
    Region *part = split ? add_part(first, address, bytes, name) : NULL;
    if (!part)
        return NULL;
    count_as_tensor(part);
    if (!part->for_graphs)
        device_access->bound(address, bytes, aside_depth || part->kind != MEMORY_DEVICE);
    return part;
}

void tensors_expect_graph(uint64_t address) {
    Region *pool = regions_find(address);
    if (pool && !pool->pool)
        pool->for_graphs = true;
}

void tensors_free(uint64_t address) {
    const Region *part = parts_find(address);
    if (part && part->buffer.address == address && !part->stray)
        parts_free(address, 1);
}

Region *tensors_add_stray(uint64_t address, size_t bytes) {
    const Region *pool = regions_find(address), *next = parts_from(address);
    if (!pool || !pool->pool)
        return NULL;
    bytes = MIN(bytes, pool->buffer.address + region_bytes(pool) - address);
    if (next)
        bytes = MIN(bytes, next->buffer.address - address);
    Region *stray =
        add_part(pool, address, bytes, snippet_of("stray#%u", names_count("stray")).text);
    if (stray)
        stray->stray = true;
    return stray;
}

/* False unless the view has each of so many elements once. Dimensions of one element stay where
 * they are, as their strides mean nothing. */
static bool find_shape(const Operand *view, uint64_t elements, BufferMessage *buffer) {
    Dimensions shape = {.rank = (size_t)view->rank};
    uint64_t stride = 1;
    if (view->rank < 0 || view->rank > OPERAND_MAX_RANK)
        return false;
    for (size_t nth = shape.rank; nth--;) {
        size_t axis = view->sizes[nth] == 1 ? nth : 0;
        while (view->sizes[nth] != 1 && axis < shape.rank &&
               (view->sizes[axis] <= 1 || (uint64_t)view->strides[axis] != stride))
            axis++;
        if (axis == shape.rank || (uint64_t)view->sizes[axis] > elements / stride)
            return false;
        stride *= shape.sizes[axis] = (size_t)view->sizes[axis];
        shape.order[nth] = (uint8_t)axis;
        shape.permuted |= axis != nth;
    }
    if (stride != elements)
        return false;
    buffer->columns = shape.rank ? shape.sizes[shape.order[shape.rank - 1]] : 1;
    buffer->rows = elements / buffer->columns;
    buffer->dimensions = shape;
    return buffer->shaped = true;
}

/* A buffer keeps its first type, and the first shape in that type. */
static bool take_layout(Region *region, const Operand *view) {
    BufferMessage *buffer = &region->buffer;
    if (buffer->shaped || view->type < 0 || view->type >= ELEMENT_TYPE_COUNT ||
        (!buffer->unnamed && (int)buffer->type != view->type))
        return false;
    size_t bytes = region_bytes(region), width = message_element_size(view->type);
    if (bytes % width)
        return false;
    if (view->address != buffer->address || !find_shape(view, bytes / width, buffer)) {
        if (!region->part || !buffer->unnamed) /* an allocation may be a pool that is not known */
            return false;
        buffer->columns = bytes / width;
    }
    buffer->type = view->type;
    buffer->unnamed = false;
    return true;
}

/* From its first element to the end of its last, or 0 if that is not known. */
static uint64_t view_bytes(const Operand *view) {
    uint64_t elements = 1;
    if ((unsigned)view->type >= ELEMENT_TYPE_COUNT || (unsigned)view->rank > OPERAND_MAX_RANK)
        return 0;
    for (int i = 0; i < view->rank; i++) {
        if (view->sizes[i] < 1 || view->strides[i] < 0)
            return 0;
        elements += (uint64_t)(view->sizes[i] - 1) * (uint64_t)view->strides[i];
    }
    return elements * message_element_size(view->type);
}

/* Inductor frees a graph's inputs after the capture, and goes on using them. Such a tensor is as
 * large as the largest view of it. */
void tensors_revive(const Operand *view) {
    const Region *pool = regions_find(view->address), *next = parts_from(view->address);
    uint64_t bytes = view_bytes(view), end = view->address + bytes;
    if (!pool || !pool->pool || !pool->for_graphs || !bytes || device_access->capturing() ||
        bytes > pool->buffer.address + region_bytes(pool) - view->address)
        return;
    for (; next && next->buffer.address < end;
         next = parts_from(next->buffer.address + region_bytes(next)))
        if (!next->stray &&
            (!next->revived || next->buffer.address < view->address ||
             next->buffer.address + region_bytes(next) > end || region_bytes(next) == bytes))
            return;
    Region *part = tensors_allocate(view->address, bytes,
                                    snippet_of("tensor#%u", names_count("tensor")).text, true);
    if (part)
        part->revived = true;
}

void tensors_describe(const Operand *view, const char *fallback, RegionList *news) {
    Region *region = regions_find_buffer(view->address);
    if (!region || region->stray || region->mixed || (region->for_graphs && !region->part) ||
        (!region->buffer.unnamed && !region->buffer.tensor))
        return;
    char *name = region->buffer.name;
    bool learnt = take_layout(region, view);
    if (learnt && !region->part && fallback)
        snprintf(name, RECORD_NAME_BYTES, "%s", fallback);
    if (learnt)
        count_as_tensor(region);
    if (*view->name && !region->name_given && region->buffer.tensor &&
        !(*view->parameter && region->used)) {
        int length = snprintf(name, RECORD_NAME_BYTES, "%.*s", RECORD_NAME_BYTES - 12, view->name);
        unsigned number = names_count(name);
        if (number > 1)
            snprintf(name + length, RECORD_NAME_BYTES - (size_t)length, "#%u", number);
        learnt = region->name_given = true;
    }
    if (learnt && region->buffer.key && !region->renamed)
        region->renamed = region_list_add(news, region);
}
