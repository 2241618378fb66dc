/* The CPU's step for the hubs, with the vector instructions that this processor has. */
#pragma once

#include "kernels/triangles/tuned.h"

/* Each thread needs `hubs` zeroed counters of the room, and leaves them so. */
TrianglesTunedStep triangles_count_hubs;
