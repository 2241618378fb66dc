/* What the algorithm "search" takes as its Job's `other`. */
#pragma once

#include "boards/position.h"

typedef struct {
    Position position;
    int depth;      /* 0: one that suits a screen */
    double seconds; /* 0: no limit */
} SearchJob;
