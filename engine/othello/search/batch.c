/* Solving many positions: small ones together, big ones one after another. */
#include <stdlib.h>

#include "engine/othello/search/forks.h"
#include "engine/othello/search/pvs.h"
#include "engine/othello/search/rounds.h"
#include "kernels/othello/bounds.h"

enum {
    BATCH_MAX_EMPTIES = 18, /* a bigger position can keep a device busy by itself */
    BATCH_ON_CPU = 4096,    /* between reports */
};

typedef struct {
    Searcher *searcher;
    const Position *positions;
    Solution *solutions;
    void (*solved)(void *context, size_t done);
    void *context;
    Failure *failure;
} SolveBatch;

static void report(const SolveBatch *batch, size_t done) {
    if (batch->solved)
        batch->solved(batch->context, done);
}

/* A settled position's place in the round goes to the next one. */
static bool solve_in_rounds(const SolveBatch *batch, size_t begin, size_t end, int empties) {
    RoundDriver rounds =
        rounds_begin(batch->searcher, NULL, (Pass){BOARD_MAX_SQUARES, SELECTIVITY_NONE}, empties,
                     batch->failure);
    RootProbe *probes = malloc(SEARCHER_MAX_ROOTS * sizeof *probes);
    bool going = probes || fail(batch->failure, STATUS_SYSTEM, "out of memory");
    int count = 0;
    for (size_t next = begin; going && (count || next < end);) {
        double jobs_each = exp2(larger(empties - 10, 0) / 2.0 + 2);
        double capacity = fmin(rounds_wanted_jobs(&rounds) / jobs_each + 1, SEARCHER_MAX_ROOTS);
        for (; count < (int)capacity && next < end; next++)
            probes[count++] = probe_of(batch->positions + next, 0, next);
        going = rounds_play(&rounds, probes, count);
        int open = 0;
        for (const RootProbe *probe = probes; probe < probes + count; probe++) {
            if (probe_settled(probe))
                batch->solutions[probe->owner] =
                    (Solution){probe->bounds.lower, probe->move, probe->nodes};
            else
                probes[open++] = *probe;
        }
        count = open;
        if (going)
            report(batch, count ? probes->owner : next);
    }
    free(probes);
    return going;
}

/* Enough small positions fill a device with a thread each. Others need rounds. */
static bool solve_in_launches(const SolveBatch *batch, size_t begin, size_t end, int empties) {
    for (size_t count; begin < end; begin += count) {
        if (!(count = forks_portion(batch->searcher, end - begin, empties)))
            return solve_in_rounds(batch, begin, end, empties);
        if (!forks_solve(batch->searcher, batch->positions + begin, count, empties,
                         batch->solutions + begin, batch->failure))
            return false;
        report(batch, begin + count);
    }
    return true;
}

static void solve_on_threads(const SolveBatch *batch, size_t begin, size_t end) {
    const Searcher *searcher = batch->searcher;
    const PvsMethods *methods = pvs_methods(&searcher->model);
    for (; begin < end; begin += BATCH_ON_CPU) {
        size_t last = end - begin < BATCH_ON_CPU ? end : begin + BATCH_ON_CPU;
#pragma omp parallel for num_threads(searcher->threads) schedule(dynamic)
        for (size_t i = begin; i < last; i++) {
            Pvs pvs = {.model = searcher->model, .table = searcher->tree.table, .threads = 1};
            batch->solutions[i] = methods->solve(&pvs, batch->positions + i);
        }
        report(batch, last);
    }
}

static bool solve_alone(const SolveBatch *batch, size_t index) {
    SearchResult result;
    if (!search_position(batch->searcher, batch->positions + index, &(SearchRequest){0}, &result,
                         batch->failure))
        return false;
    batch->solutions[index] = (Solution){result.score, result.move, result.nodes};
    report(batch, index + 1);
    return true;
}

/* Where the run of small positions on one size of board that starts at `begin` ends. */
static size_t group_end(const Position *positions, size_t begin, size_t count, int *max_empties) {
    size_t end = begin;
    for (*max_empties = 1; end < count; end++) {
        int empties = position_empties(positions + end);
        if (empties > BATCH_MAX_EMPTIES || positions[end].width != positions[begin].width ||
            positions[end].height != positions[begin].height)
            break;
        *max_empties = larger(*max_empties, empties);
    }
    return end;
}

bool search_solve_all(Searcher *searcher, const Position *positions, size_t count,
                      Solution *solutions, void (*solved)(void *context, size_t done),
                      void *context, Failure *failure) {
    SolveBatch batch = {searcher, positions, solutions, solved, context, failure};
    bool going = true;
    for (size_t begin = 0, end; going && begin < count; begin = end) {
        int empties;
        end =
            searcher->method == SEARCH_PLAIN ? begin : group_end(positions, begin, count, &empties);
        if (end - begin < 2) {
            going = solve_alone(&batch, begin);
            end = begin + 1;
        } else if (!searcher_prepare(searcher, positions[begin].width, positions[begin].height,
                                     failure)) {
            going = false;
        } else {
            searcher_widen(searcher, empties);
            if (searcher->method == SEARCH_ROUNDS)
                going = solve_in_launches(&batch, begin, end, empties);
            else
                solve_on_threads(&batch, begin, end);
        }
    }
    return going;
}
