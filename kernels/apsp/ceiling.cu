/* The relaxations a second of a card's min-plus instruction, on registers alone. A kernel passes
 * this ceiling only by giving some of the additions to another unit, as apsp_relax does. */
#include "kernels/apsp/ceiling.h"

enum { CHAINS = 16, REPEATS = 1 << 13 };

template <bool pairs> __global__ void apsp_spin(int32_t *result, int32_t first) {
    int32_t cells[CHAINS], all = 0;
    for (int i = 0; i < CHAINS; i++)
        cells[i] = (int32_t)threadIdx.x * i;
#pragma unroll 16
    for (int repeat = 0; repeat < REPEATS; repeat++)
#pragma unroll
        for (int i = 0; i < CHAINS; i++) {
            int32_t second = cells[(i + CHAINS / 2 + 1) % CHAINS];
            cells[i] = pairs ? (int32_t)__viaddmin_u16x2(first, second, cells[i])
                             : __viaddmin_s32(first, second, cells[i]);
        }
    for (int i = 0; i < CHAINS; i++)
        all += cells[i];
    if (all == first) /* or the compiler would drop the work */
        *result = all;
}

double apsp_spin_launch(int bits, int multiprocessors, int32_t *result) {
    int blocks = 16 * multiprocessors;
    (bits == 16 ? apsp_spin<true> : apsp_spin<false>)<<<blocks, SHAPE_BLOCK>>>(result, 1);
    return (double)blocks * SHAPE_BLOCK * CHAINS * REPEATS * (bits == 16 ? 2 : 1);
}
