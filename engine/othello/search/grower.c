/* The driver of the best-first search. */
#include "engine/othello/search/grower.h"

#include <stdlib.h>

#include "kernels/othello/best_first/steps.h"

enum {
    MAX_CLAIMS = 1 << 19, /* more would not stay in the cache */
    /* Evaluations in a round, for each multiprocessor or CPU thread. Fewer would save no time, and
     * with more a stop would take too long. */
    LEAST_PER_UNIT = 400,
    MOST_PER_UNIT = 60000,
    MOST_PER_THREAD = 5000,
    USUAL_MOVES = 10,
};

/* These and the haste come from tests/bench/temper.c. */
static const Temper temper = {
    .spread = 0.935f,
    .late = 1.14f,
    .settle = 0.147f,
    .tail = 29,
    .narrow = 0.444f,
    .widen = -0.779f,
    .reach = 4.87f,
    .hope = 1.58f,
    .closing = 8.18f,
    .lag = 0.0286f,
    .least = 0.326f,
    .cap = 8.41f,
    .spill = 0.406f,
    .soft = 0.406f,
    .soft_settle = 0.061f,
    .trust = 0.756f,
    .bonus = 1.12f,
    .prior = 0.318f,
    .fade = 0.639f,
    .tempo = -0.349f,
};

static Grower *grower_open(Searcher *searcher, Failure *failure) {
    Grower *grower = aligned_alloc(_Alignof(Grower), sizeof *grower);
    if (!grower) {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        return NULL;
    }
    memset(grower, 0, sizeof *grower);
    grower->searcher = searcher;
    grower->kernels = &growth_cpu;
    grower->growth.temper = temper;
    grower->haste = 0.231f, grower->breadth = 1.5f;
#if WARPWALK_CUDA
    if (searcher->device.gpu) {
        grower->kernels = &growth_gpu;
        grower->kernels->load();
    }
#endif
    return grower;
}

void grower_close(Grower *grower) {
    if (grower)
        storage_free(&grower->searcher->device, grower->uploaded, sizeof(Network));
    free(grower);
}

static bool use_network(Grower *grower, const Network *network, Failure *failure) {
    const Device *device = &grower->searcher->device;
    if (device->gpu && grower->network != network) {
        if (!grower->uploaded)
            grower->uploaded = storage_allocate(device, sizeof *network, failure);
        if (!grower->uploaded ||
            !storage_copy(device, grower->uploaded, network, sizeof *network, failure))
            return false;
    }
    grower->network = network;
    grower->growth.network = device->gpu ? grower->uploaded : network;
    return true;
}

/* A round lies where the jobs of the alpha-beta rounds do, which also last only for one. */
static void lay_out(Growth *growth, const Searcher *searcher) {
    size_t bytes = searcher->job_bytes;
    Block block = {searcher->tree.jobs, 0};
    growth->model = searcher->tree.model;
    growth->table = searcher->tree.table;
    growth->max_stops = (int)(bytes / 2 / sizeof(Stop));
    growth->max_sprouts = (int)(bytes / 3 / sizeof(Sprout));
    growth->claim_count = smaller((int)(bytes / 8 / (2 * sizeof(uint64_t))), MAX_CLAIMS);
    growth->counts = block_take(&block, sizeof(GrowthCounts) + growth->max_stops * sizeof(Stop));
    growth->stops = (Stop *)(growth->counts + 1);
    growth->sprouts = block_take(&block, growth->max_sprouts * sizeof(Sprout));
    growth->claims = block_take(&block, 2 * sizeof(uint64_t) * growth->claim_count);
    growth->stamp = 0, growth->full_plies = 0;
}

Grower *grower_begin(Searcher *searcher, const Network *network, Failure *failure) {
    if (!searcher->grower)
        searcher->grower = grower_open(searcher, failure);
    Grower *grower = searcher->grower;
    if (!grower || !use_network(grower, network, failure))
        return NULL;
    searcher_widen(searcher, 32);
    lay_out(&grower->growth, searcher);
    grower->evaluations = 0, grower->yield = USUAL_MOVES;
    return grower;
}

void trunk_add(const Grower *grower, Trunk *trunk, Board board) {
    Setting setting = setting_of(grower->searcher->model);
    trunk->empties = board_empties(board) + 1;
    trunk->boards[trunk->count] = board;
    trunk->twigs[trunk->count++] =
        bud_evaluate(&grower->growth.temper, &setting, grower->network, bud_of(board));
}

double grower_next_size(const Grower *grower) {
    const Searcher *searcher = grower->searcher;
    double units = searcher_units(searcher);
    double most = searcher->device.gpu ? units * MOST_PER_UNIT : MOST_PER_THREAD;
    /* A leaf needs a stop, and those on the way to it. */
    most = fmin(most, grower->growth.max_stops);
    return fmin(fmax(grower->haste * grower->evaluations, units * LEAST_PER_UNIT), most);
}

bool grower_launch(Grower *grower, Failure *failure) {
    Growth *growth = &grower->growth;
    growth->stamp %= (1 << STAMP_BITS) - 1;
    if (!growth->stamp++ && !storage_clear(&grower->searcher->device, growth->claims,
                                           2 * sizeof(uint64_t) * growth->claim_count, failure))
        return false;
    for (GrowthStep step = GROWTH_SHARE; step <= GROWTH_BACK_UP; step++)
        grower->kernels->launch(step, growth, searcher_units(grower->searcher));
    return true;
}

static void trunk_share(const Grower *grower, const Trunk *trunk, float quota, float *shares) {
    const Temper *own = &grower->growth.temper;
    if (!trunk->every_move) {
        twigs_share(own, trunk->twigs, trunk->count, trunk->empties,
                    twig_discs(twigs_best(trunk->twigs, trunk->count)), quota, grower->breadth,
                    shares);
        return;
    }
    for (int i = 0; i < trunk->count; i++)
        shares[i] = trunk->twigs[i].open ? quota / (float)trunk->count : 0;
}

/* Lists the stops of ply 0. Until the round is over, `leaves` tells which moves have one. */
static int ask_trunks(Grower *grower, Trunk *trunks, int count, float quota) {
    int stops = 0;
    for (Trunk *trunk = trunks; trunk < trunks + count; trunk++) {
        float shares[SEARCH_MAX_MOVES];
        Twig best = twigs_best(trunk->twigs, trunk->count);
        trunk_share(grower, trunk, quota, shares);
        for (int i = 0; i < trunk->count; i++) {
            int bar = trunk->every_move ? trunk->twigs[i].value : best.value;
            trunk->sprouts[i] = 0;
            trunk->leaves[i] = shares[i] > 0 || grower->growth.full_plies;
            if (trunk->leaves[i])
                grower->top.stops[stops++] = stop_of(trunk->boards[i], shares[i], -bar);
        }
    }
    return stops;
}

static void hear_stops(const Stop *stop, Trunk *trunks, int count) {
    for (Trunk *trunk = trunks; trunk < trunks + count; trunk++) {
        for (int i = 0; i < trunk->count; i++) {
            if (!trunk->leaves[i])
                continue;
            StopReport report =
                stop->role == STOP_IDLE ? (StopReport){trunk->twigs[i], 0, 0} : stop->report;
            trunk->twigs[i] = report.twig;
            trunk->sprouts[i] = report.sprouts, trunk->leaves[i] = report.leaves;
            stop++;
        }
    }
}

bool grower_round(Grower *grower, Trunk *trunks, int count, double evaluations, Failure *failure) {
    const Device *device = &grower->searcher->device;
    double quota = fmax(evaluations / grower->yield / count, 1);
    int stops = ask_trunks(grower, trunks, count, (float)quota);
    size_t bytes = sizeof(GrowthCounts) + stops * sizeof(Stop);
    grower->top.counts = (GrowthCounts){.size = {stops}};
    if (!storage_copy(device, grower->growth.counts, &grower->top, bytes, failure) ||
        !grower_launch(grower, failure) ||
        !storage_copy(device, &grower->top, grower->growth.counts, bytes, failure))
        return false;
    hear_stops(grower->top.stops, trunks, count);
    double made = smaller(grower->top.counts.sprouts, grower->growth.max_sprouts);
    grower->evaluations += made;
    /* A young tree cannot take its whole quota, which must not make the next ones too large. */
    if (!grower->growth.full_plies)
        grower->yield = fmax((grower->yield + made / (quota * count)) / 2, USUAL_MOVES / 8.0);
    return true;
}

bool grower_follow(Grower *grower, Board board, Failure *failure) {
    const Device *device = &grower->searcher->device;
    Stop stop = stop_of(board, 0, 0);
    if (!storage_copy(device, grower->growth.stops, &stop, sizeof stop, failure))
        return false;
    grower->kernels->launch(GROWTH_FOLLOW, &grower->growth, 1);
    return storage_copy(device, &grower->top.counts, grower->growth.counts, sizeof(GrowthCounts),
                        failure);
}
