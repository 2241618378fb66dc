/* An arena is a list of allocations. */
#include "engine/trace/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct ArenaPiece {
    struct ArenaPiece *older;
    max_align_t data[];
} ArenaPiece;

void *arena_allocate(Arena *arena, size_t bytes) {
    ArenaPiece *piece = calloc(1, sizeof *piece + bytes);
    if (!piece) {
        arena->exhausted = true;
        return NULL;
    }
    piece->older = arena->newest;
    arena->newest = piece;
    return piece->data;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes) {
    void *copy = arena_allocate(arena, bytes);
    return copy && bytes ? memcpy(copy, data, bytes) : copy;
}

const char *arena_text(Arena *arena, const char *text) {
    const char *copy = text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
    return copy ? copy : "";
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaPiece *piece = arena->newest;
        arena->newest = piece->older;
        free(piece);
    }
}
