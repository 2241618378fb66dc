/* Small allocations that are freed together. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zero is an empty arena. */
typedef struct {
    struct ArenaPiece *newest;
    bool exhausted; /* an allocation has failed */
} Arena;

/* Zeroed memory, or NULL. */
void *arena_allocate(Arena *arena, size_t bytes);
void *arena_copy(Arena *arena, const void *data, size_t bytes);
/* A copy of `text`. It is "" if `text` is NULL or memory has run out. */
const char *arena_text(Arena *arena, const char *text);
void arena_free(Arena *arena);
