/* The CPU twins of the best-first search's kernels: the same steps, in loops on one thread. */
#include "kernels/base/shape.h"
#include "kernels/othello/best_first/steps.h"

BIT_HEAVY static void share(const Growth *growth) {
    for (Tier tier = tier_next(growth, (Tier){-1, 0, 0}); tier.begin < tier.end;
         tier = tier_next(growth, tier))
        for (int index = tier.begin; index < tier.end; index++)
            best_first_share_stop(growth, tier, index);
}

BIT_HEAVY static void evaluate_sprout(const Growth *growth, const Setting *setting,
                                      Sprout *sprout) {
    sprout->twig =
        bud_evaluate(&growth->temper, setting, growth->network, sprout_open(growth, *sprout));
}

/* No sprout depends on another, so threads do not change the result. */
static void evaluate_all(const Growth *growth, int threads) {
    Setting setting = setting_of(growth->model);
    int count = smaller(growth->counts->sprouts, growth->max_sprouts);
#pragma omp parallel for num_threads(threads) if (count >= TWIN_THREADS_FROM / 8)
    for (int index = 0; index < count; index++)
        evaluate_sprout(growth, &setting, growth->sprouts + index);
}

BIT_HEAVY static void back_up(const Growth *growth) {
    int begins[GROWTH_MAX_PLIES + 1];
    for (int ply = tiers_list(growth, begins); ply--;)
        for (int index = begins[ply]; index < begins[ply + 1]; index++)
            best_first_back_up_stop(growth, index);
}

static void launch(GrowthStep step, const Growth *growth, int units) {
    if (step == GROWTH_SHARE)
        share(growth);
    else if (step == GROWTH_EVALUATE)
        evaluate_all(growth, units);
    else if (step == GROWTH_BACK_UP)
        back_up(growth);
    else
        best_first_follow_line(growth);
}

const GrowthKernels growth_cpu = {NULL, launch};
