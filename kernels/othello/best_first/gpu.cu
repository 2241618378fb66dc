/* The kernels of the best-first search. What each team or thread does is in the headers, which the
 * CPU twins share. */
#include <cooperative_groups.h>

#include "kernels/base/shape.h"
#include "kernels/othello/best_first/network_warp.cuh"
#include "kernels/othello/best_first/steps.h"

enum {
    /* A ply takes microseconds, so one launch does them all, with a barrier across the grid
     * between them. That needs every block to be resident: one on each multiprocessor. */
    TIER_BLOCK = 1024,
    SPROUT_BLOCK = 128,
    SPROUT_BLOCKS = 4, /* on a multiprocessor at once: more would have too few registers */
};

/* Neighbouring warps lie in different blocks, so that a small ply spreads over the card. */
static __device__ int team_index() {
    enum { TEAMS = WARP_THREADS / GPU_TEAM };
    return (threadIdx.x / WARP_THREADS * gridDim.x + blockIdx.x) * TEAMS +
           threadIdx.x / GPU_TEAM % TEAMS;
}

/* Needs:   the stops of ply 0, and zeroed counts but for theirs.
 * Threads: a team for each stop of a ply, wrapping round if there are more.
 * Leaves:  the round's stops, and a sprout for each move of its leaves. */
static __global__
__launch_bounds__(TIER_BLOCK) void best_first_share(const __grid_constant__ Growth growth) {
    int teams = gridDim.x * TIER_BLOCK / GPU_TEAM;
    for (Tier tier = tier_next(&growth, {-1, 0, 0}); tier.begin < tier.end;
         tier = tier_next(&growth, tier)) {
        for (int index = tier.begin + team_index(); warp_any(index < tier.end); index += teams)
            if (index < tier.end)
                best_first_share_stop(&growth, tier, index);
        cooperative_groups::this_grid().sync();
    }
}

/* Needs:   every ply has shared.
 * Threads: one for each sprout, so a warp has the children of a few leaves, which share most of
 *          their weights.
 * Leaves:  each sprout is a twig with the network's value. */
static __global__
__launch_bounds__(SPROUT_BLOCK,
                  SPROUT_BLOCKS) void best_first_evaluate(const __grid_constant__ Growth growth) {
    __shared__ NetworkRow rows[SPROUT_BLOCK / WARP_THREADS][WARP_THREADS];
    int count = smaller(growth.counts->sprouts, growth.max_sprouts);
    Model model = growth.model;
    model.width = model.height = 8;
    Setting setting = setting_of(model);
    for (int index = thread_index(); warp_any(index < count); index += gridDim.x * SPROUT_BLOCK) {
        Bud bud = sprout_open(&growth, growth.sprouts[smaller(index, count - 1)]);
        int value = network_refine_together(growth.network, bud.board, bud.moves,
                                            evaluate_finely(&setting, bud.board, bud.moves),
                                            rows[threadIdx.x / WARP_THREADS]);
        if (index < count)
            growth.sprouts[index].twig = bud_twig(&growth.temper, bud, value);
    }
}

/* Needs:   the sprouts are evaluated.
 * Threads: a team for each stop of a ply, from the deepest up.
 * Leaves:  the tree has the round's news, and each stop a report. */
static __global__
__launch_bounds__(TIER_BLOCK) void best_first_back_up(const __grid_constant__ Growth growth) {
    __shared__ int begins[GROWTH_MAX_PLIES + 1], plies;
    if (threadIdx.x == 0)
        plies = tiers_list(&growth, begins);
    __syncthreads();
    int teams = gridDim.x * TIER_BLOCK / GPU_TEAM;
    for (int ply = plies - 1; ply >= 0; ply--) {
        int end = begins[ply + 1];
        for (int index = begins[ply] + team_index(); warp_any(index < end); index += teams)
            if (index < end)
                best_first_back_up_stop(&growth, index);
        if (ply)
            cooperative_groups::this_grid().sync();
    }
}

/* Threads: one team. */
static __global__ void best_first_follow(const __grid_constant__ Growth growth) {
    best_first_follow_line(&growth);
}

static void load() {
    load_kernels(best_first_share, best_first_evaluate, best_first_back_up, best_first_follow);
}

static void launch(GrowthStep step, const Growth *growth, int units) {
    enum { WAVES = 4 };
    void *arguments[] = {(void *)growth};
    if (step == GROWTH_EVALUATE)
        best_first_evaluate<<<units * SPROUT_BLOCKS * WAVES, SPROUT_BLOCK>>>(*growth);
    else if (step == GROWTH_FOLLOW)
        best_first_follow<<<1, GPU_TEAM>>>(*growth);
    else
        cudaLaunchCooperativeKernel(step == GROWTH_SHARE ? best_first_share : best_first_back_up,
                                    units, TIER_BLOCK, arguments);
}

const GrowthKernels growth_gpu = {load, launch};
