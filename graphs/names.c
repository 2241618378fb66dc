/* Hashes vertex names, and orders them when they are numbers. */
#include "graphs/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct NameSlot {
    uint32_t hash;
    uint32_t count; /* the vertex + 1; 0 in an empty slot */
} NameSlot;

/* Blind to letter case, so that names which differ only in that meet. */
static uint32_t hash_of(Slice name) {
    uint64_t hash = 0;
    for (const char *at = name.start; at < name.end; at++)
        hash = (hash ^ hash >> 29 ^ ((unsigned char)*at | ('a' - 'A'))) * 0x9e3779b97f4a7c15u;
    return (uint32_t)(hash >> 32);
}

static bool grow_slots(NameIndex *index, Graph *graph) {
    size_t count = index->slot_count ? 2 * index->slot_count : 256;
    size_t *starts = realloc(graph->name_start, count / 2 * sizeof *starts);
    graph->name_start = starts ? starts : graph->name_start;
    NameSlot *slots = starts ? calloc(count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (size_t old = 0; old < index->slot_count; old++) {
        if (!index->slots[old].count)
            continue;
        size_t place = index->slots[old].hash & (count - 1);
        while (slots[place].count)
            place = (place + 1) & (count - 1);
        slots[place] = index->slots[old];
    }
    free(index->slots);
    index->slots = slots;
    index->slot_count = count;
    return true;
}

static bool append_name(NameIndex *index, Graph *graph, Slice name) {
    size_t size = index->text_size + slice_length(name) + 1;
    if (size > index->text_room) {
        char *larger = realloc(graph->names, 2 * size);
        if (!larger)
            return false;
        graph->names = larger;
        index->text_room = 2 * size;
    }
    memcpy(graph->names + index->text_size, name.start, slice_length(name));
    graph->names[size - 1] = '\0';
    graph->name_start[graph->vertex_count++] = index->text_size;
    index->text_size = size;
    return true;
}

bool names_intern(NameIndex *index, Graph *graph, Slice name, uint32_t *vertex) {
    if (graph->vertex_count == index->slot_count / 2 && !grow_slots(index, graph))
        return false;
    uint32_t hash = hash_of(name);
    for (size_t place = hash;; place++) {
        NameSlot *slot = &index->slots[place & (index->slot_count - 1)];
        if (!slot->count) {
            *vertex = graph->vertex_count;
            *slot = (NameSlot){hash, *vertex + 1};
            return append_name(index, graph, name);
        }
        *vertex = slot->count - 1;
        if (slot->hash != hash)
            continue;
        Slice other = slice_of(graph->names + graph->name_start[*vertex]);
        if (slice_equal(name, other))
            return true;
        if (slice_length(name) == slice_length(other) && slice_starts(name, other.start))
            index->alike = slot->count;
    }
}

void names_free(NameIndex *index) {
    free(index->slots);
    *index = (NameIndex){0};
}

typedef struct {
    uint64_t value; /* UINT64_MAX for all that are larger */
    const char *name;
    uint32_t vertex;
} NumberedName;

static int compare_numbered(const void *one, const void *other) {
    const NumberedName *a = one, *b = other;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return strverscmp(a->name, b->name);
}

static void renumber(Graph *graph, const NumberedName *sorted, uint32_t *rank) {
    for (uint32_t place = 0; place < graph->vertex_count; place++) {
        rank[sorted[place].vertex] = place;
        graph->name_start[place] = (size_t)(sorted[place].name - graph->names);
    }
    for (size_t edge = 0; edge < graph->edge_count; edge++) {
        graph->from[edge] = rank[graph->from[edge]];
        graph->to[edge] = rank[graph->to[edge]];
    }
}

bool names_order(Graph *graph) {
    NumberedName *numbered = malloc(graph->vertex_count * sizeof *numbered);
    uint32_t *rank = malloc(graph->vertex_count * sizeof *rank);
    bool enough = numbered && rank, numeric = enough;
    for (uint32_t vertex = 0; numeric && vertex < graph->vertex_count; vertex++) {
        numbered[vertex] = (NumberedName){0, graph->names + graph->name_start[vertex], vertex};
        numeric = slice_whole(slice_of(numbered[vertex].name), &numbered[vertex].value);
    }
    if (numeric) {
        qsort(numbered, graph->vertex_count, sizeof *numbered, compare_numbered);
        renumber(graph, numbered, rank);
    }
    free(numbered);
    free(rank);
    return enough;
}
