/* The launches of the sort, on values that are already on the device. */
#pragma once

#include "engine/algorithms/sort/sort.h"
#include "kernels/sort/sort.h"

typedef struct {
    Run *run;
    const RunSetup *setup;
    SortData data;
    /* The rest is for the tuned kernels. */
    SortTiling tiling;
    int part_bits;         /* as in schedule.h */
    GpuStream *streams[3]; /* for each SortLaunch.queue */
} SortNetwork;

/* Opens a run, puts the numbers on its device and loads the kernels. `spare` more bytes must fit
 * there. If `run` is not NULL afterwards, the caller must end with sort_network_close. */
SortNetwork sort_network_open(const RunSetup *setup, const Numbers *numbers, SortOrder order,
                              size_t spare, Failure *failure);
/* Sets the tiling, or as much of it as the device can hold. Opening has chosen the fastest. */
void sort_network_tile(SortNetwork *network, SortTiling wanted);
/* Likewise sets the size of the parts, for an unwatched run. */
void sort_network_part(SortNetwork *network, int part_bits);
void sort_network_run(SortNetwork *network);
/* `result` may be NULL. */
bool sort_network_close(SortNetwork *network, const Numbers *numbers, SortResult *result);
