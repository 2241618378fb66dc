/* Shortest paths between all pairs, by blocked Floyd-Warshall. Lengths are in the graph's units. */
#pragma once

#include "engine/run/run.h"
#include "kernels/apsp/tuned.h" /* APSP_MAX_TILE, APSP_SIDE, APSP_INFINITY_32 and _64 */

/* The plain kernels run even if the tuned ones are wished for, where a tile of up to APSP_MAX_TILE
 * would make more than APSP_MAX_SMALL_TILES a side. */
enum { APSP_DEFAULT_TILE = 32, APSP_MAX_SMALL_TILES = 32 };

#define APSP_NO_PATH INT64_MAX

/* An n by n matrix of 32-bit or 64-bit lengths. */
typedef struct {
    const void *cells;
    uint32_t n;
    bool wide;
} Distances;

/* A length, or APSP_NO_PATH. */
static inline int64_t distances_at(const Distances *distances, uint32_t from, uint32_t to) {
    size_t index = (size_t)from * distances->n + to;
    if (distances->wide) {
        int64_t cell = ((const int64_t *)distances->cells)[index];
        return cell >= APSP_INFINITY_64 ? APSP_NO_PATH : cell;
    }
    int32_t cell = ((const int32_t *)distances->cells)[index];
    return cell >= APSP_INFINITY_32 ? APSP_NO_PATH : cell;
}

/* Vertices in order, both ends included. The caller frees `vertices`. */
typedef struct {
    uint32_t *vertices;
    size_t count; /* 0: there is none */
    int64_t length;
} Route;

typedef struct {
    RunReport report;
    int tile, bits; /* of a length on the device */
    /* If there is one, it starts and ends at the same vertex, and nothing below is set. */
    Route negative_cycle;
    Distances distances;
    /* Over ordered pairs of different vertices that have a path; 0 if none has. */
    uint64_t reachable_pairs;
    WeightSum distance_sum;
    int64_t diameter;
} ApspResult;

/* `tile` 0 is the default. A negative cycle is a result, not a failure. After a success the caller
 * frees `result`, which may be NULL for a run that is only watched. */
bool apsp_compute(const RunSetup *setup, const Graph *graph, int tile, ApspResult *result,
                  Failure *failure);
/* The same, for the figures alone: `distances` may be left empty, which saves fetching them. */
bool apsp_summarize(const RunSetup *setup, const Graph *graph, int tile, ApspResult *result,
                    Failure *failure);
void apsp_free(ApspResult *result);

/* A path as long as the matrix says. False only if memory ran out. */
bool apsp_path(const Graph *graph, const ApspResult *result, uint32_t from, uint32_t to,
               Route *route, Failure *failure);

/* Checks every cell by Dijkstra's algorithm, or the cycle against the graph's edges. A wrong result
 * is STATUS_NEGATIVE, with the first wrong cell in the message. */
bool apsp_verify(const Graph *graph, const ApspResult *result, Failure *failure);

/* The rate of a card's min-plus instruction on 16 or 32 bits, measured in about 20 ms.
 * Floyd-Warshall needs n^3. It is 0 for 64 bits and for the CPU, which have no such instruction. */
bool apsp_ceiling(const Device *device, int bits, double *relaxations_per_second, Failure *failure);
