/* Bitonic sort of any length. The order is -inf, ..., -0, 0, ..., inf, and then every NaN. */
#pragma once

#include "engine/run.h"
#include "graphs/numbers.h"

typedef struct {
    RunReport report;
    Numbers sorted; /* the caller frees it with numbers_free */
} SortResult;

/* `reverse` gives the opposite order, NaN first. `result` may be NULL for a watched run. */
bool sort_compute(const RunSetup *setup, const Numbers *numbers, bool reverse, SortResult *result,
                  Failure *failure);

/* Checks the result against qsort. A wrong one is STATUS_NEGATIVE. */
bool sort_verify(const Numbers *numbers, bool reverse, const SortResult *result, Failure *failure);
