/* How a team weighs a position's moves: for their shares of the work, and for its value. */
#pragma once

#include "kernels/othello/best_first/fan.h"

PORTABLE float twig_discs(Twig twig) {
    return (float)twig.value / TWIG_UNIT;
}

PORTABLE float twig_openness(Twig twig) {
    return (float)twig.open * (1.0f / TWIG_OPEN);
}

PORTABLE float ratio(float above, float below) {
#ifdef __CUDA_ARCH__
    return __fdividef(above, below);
#else
    return above / below;
#endif
}

/* The twig of highest value, and of those the one with most work. */
PORTABLE Twig twigs_best(const Twig *twigs, int count) {
    int best = INT32_MIN;
    EACH_HELD(held, count) {
        Twig twig = twigs[held];
        best = larger(best, twig.value * (1 << 18) + (int)(twig.work << 6 | twig.open));
    }
    best = team_largest(best);
    return twig_of(best >> 18, best >> 6 & MAX_WORK, best & TWIG_OPEN);
}

/* Its number. */
PORTABLE int twigs_best_move(const Twig *twigs, int count) {
    uint32_t best = twig_word(twigs_best(twigs, count));
    int move = 0;
    EACH_HELD(held, count) {
        move = twig_word(twigs[held]) == best ? team_move(held) : move;
    }
    return team_largest(move);
}

/* How much further off the evaluation is than in the opening. */
PORTABLE float stage_doubt(const Temper *temper, int empties) {
    return 1 + temper->late * (float)clamped(50 - empties, 0, 34) * (1.0f / 34);
}

/* The part of the position's tree that each move deserves. Returns their sum. */
PORTABLE float twigs_weigh(const Temper *temper, const Twig *twigs, int count, int empties,
                           float bar, float breadth, float *weights) {
    float best = twig_discs(twigs_best(twigs, count)), stage = stage_doubt(temper, empties);
    float lead = ratio(best - bar, stage * temper->reach), sum = 0;
    float narrowing = (lead > 0 ? temper->narrow : temper->widen) * ratio(lead, 1 + fabsf(lead));
    float spread = breadth * stage * temper->spread * portable_exp(-narrowing);
    float goal = best + temper->hope * fmaxf(bar - best, 0);
    EACH_HELD(held, count) {
        Twig twig = twigs[held];
        float open = twig_openness(twig);
        float behind =
            ratio((goal - twig_discs(twig)) * portable_exp(temper->settle * work_log(twig.work)),
                  spread * (open + 0.01f) * temper->tail);
        float weight = portable_exp(temper->closing * portable_log(open + 0.01f) -
                                    temper->tail * portable_log(1 + behind));
        sum += weights[held] = twig.open ? weight + 1e-20f : 0;
    }
    return team_sum(sum) + 1e-30f;
}

/* Divides `quota` among the moves, by how far each one's tree falls short of its part. */
PORTABLE void twigs_share(const Temper *temper, const Twig *twigs, int count, int empties,
                          float bar, float quota, float breadth, float *shares) {
    float weights[TEAM_HELD], size = 0, wants = 0, most = 0;
    float weight = twigs_weigh(temper, twigs, count, empties, bar, breadth, weights);
    EACH_HELD(held, count) {
        size += twigs[held].open ? work_size(twigs[held].work) - 1 : 0;
    }
    float scale = ratio(temper->lag * team_sum(size) + quota, weight);
    EACH_HELD(held, count) {
        float has = work_size(twigs[held].work) - 1;
        wants += shares[held] = fmaxf(weights[held] * scale - temper->lag * has, 0);
        most = fmaxf(most, shares[held]);
    }
    float least = fminf(ratio(temper->least * team_sum(wants), quota), team_most(most));
    wants = 0;
    EACH_HELD(held, count) {
        wants += shares[held] = shares[held] >= least ? shares[held] : 0;
    }
    scale = ratio(quota, team_sum(wants) + 1e-20f);
    float given = 0;
    EACH_HELD(held, count) {
        given += shares[held] =
            fminf(shares[held] * scale, temper->cap * work_size(twigs[held].work));
    }
    scale = ratio(temper->spill * (quota - team_sum(given)), weight);
    EACH_HELD(held, count) {
        float share =
            fminf(shares[held] + weights[held] * scale, temper->cap * work_size(twigs[held].work));
        shares[held] = shares[held] > 0 || share >= temper->least ? share : 0;
    }
}

/* What the moves add up to, for their mover. */
PORTABLE Twig twigs_combined(const Temper *temper, const Twig *twigs, int count, int empties,
                             float guess) {
    Twig best = twigs_best(twigs, count);
    float stage = stage_doubt(temper, empties), open = 0, size = 0, weights = 0, behind = 0;
    float chances = 0;
    float soft = temper->soft * stage * portable_exp(-temper->soft_settle * work_log(best.work)) *
                 (twig_openness(best) + 0.01f);
    EACH_HELD(held, count) {
        Twig twig = twigs[held];
        float gap = twig_discs(best) - twig_discs(twig), doubt = twig_openness(twig);
        float weight = portable_exp(temper->trust * (work_log(twig.work) - work_log(best.work)) -
                                    ratio(gap, soft));
        float chance = portable_exp(-ratio(gap, 1.2f * stage * (doubt + 0.01f)));
        weights += weight, behind += weight * gap;
        chances += chance, open += chance * doubt * doubt;
        size += work_size(twig.work) - 1;
    }
    weights = team_sum(weights), size = team_sum(size) + 1;
    open = sqrtf(ratio(team_sum(open), team_sum(chances)));
    float value = twig_discs(best) - ratio(team_sum(behind), weights) +
                  temper->bonus * soft * portable_log(weights);
    value +=
        (guess - value) * temper->prior * open * portable_exp(-temper->fade * portable_log(size));
    return twig_of(clamped((int)rintf(value * TWIG_UNIT), -64 * TWIG_UNIT, 64 * TWIG_UNIT),
                   work_of_size(size + 1), (int)(open * TWIG_OPEN + 0.5f));
}
