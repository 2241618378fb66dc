/* The order of the tuned sort's launches.
 *
 * Most trips compare only wires within one part of the list, where a part is as much as the L2
 * cache holds. So each part takes all such trips in a row before the next part starts. Where its
 * two halves do not meet either, they go side by side, and one fills the other's pauses. */
#pragma once

#include "kernels/sort/sort.h"

/* The log of the wires in a part, or 0 if parts would not pay. */
int sort_part_bits(const SortData *data, SortTiling tiling, size_t cache_bytes);

typedef bool SortVisit(void *context, const SortLaunch *launch);

/* Visits the launches until one visit returns false. With `part_bits` 0, each trip is one launch.
 * Otherwise they must be more than the tile's. */
void sort_schedule(const SortData *data, SortTiling tiling, int part_bits, SortVisit *visit,
                   void *context);
int64_t sort_count_launches(const SortData *data, SortTiling tiling, int part_bits);
