/* Graph building on the GPU: sorts edges and merges repeats. graphs/edges.c is its CPU twin. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All the memory is on the device. */
typedef struct {
    uint32_t count;
    int id_bits;
    bool directed, keep_last;
    /* The edges, before and after: `count` first ends and then as many second ones, and weights. */
    uint32_t *ends;
    int64_t *weight;
    uint64_t *spare_ends;
    int64_t *spare_weight;
    uint32_t *place; /* its last element comes to hold how many edges are left */
    void *scratch;
    size_t scratch_bytes;
} BuildData;

/* Each returns NULL, or why CUB failed. */

/* Sets scratch_bytes, from count and id_bits. */
const char *build_measure(BuildData *data);
/* Queues the launches. `ends` and `weight` may trade places with their spares. */
const char *build_merge(BuildData *data);

#ifdef __cplusplus
}
#endif
