/* The driver of the search in rounds. */
#include "engine/othello/search/rounds.h"

#include "kernels/othello/bounds.h"

enum {
    NODES_PER_JOB = 10,        /* room to leave in the tree */
    MAX_JOBS_PER_UNIT = 12000, /* so that a round, and a stop, takes some milliseconds at most */
    MIDGAME_JOB_WEIGHT = 2,
};
#define MAX_QUOTA 1e7

RootProbe probe_of(const Position *position, int guess, size_t owner) {
    RootProbe probe = {.root = root_of(position),
                       .bounds = entry_blank(position->width * position->height),
                       .move = MOVE_NONE,
                       .owner = owner};
    probe.bounds.guess = (int16_t)guess;
    return probe;
}

bool probe_settled(const RootProbe *probe) {
    return probe->bounds.lower >= probe->bounds.upper;
}

/* Keeps to a question until it is answered or the guess has moved away, as MTD(f) would. Exact
 * scores are even, so then only even betas are asked about. True if the question is new. */
static bool probe_ask(RootProbe *probe, bool to_end, float drift) {
    TreeEntry bounds = probe->bounds;
    int step = to_end ? 2 : 1, beta = probe->root.beta;
    float guess = (float)bounds.guess / WEIGHT_UNIT;
    if (probe->asked && bounds.lower < beta && beta <= bounds.upper &&
        fabsf(guess - (float)beta + (float)step / 2) <= drift)
        return false;
    probe->asked = true;
    beta = step * (int)floorf(guess / (float)step) + step;
    probe->root.beta = clamped(beta, bounds.lower + step, bounds.upper);
    return true;
}

static void probe_learn(RootProbe *probe, TreeNode link, TreeEntry entry) {
    probe->nodes += link.work;
    if (link.role != ROLE_INNER && link.count && link.depth)
        return; /* there was no room for its moves */
    if (link.count && (entry.lower > probe->bounds.lower || probe->move == MOVE_NONE))
        probe->move = link.passed ? MOVE_PASS : link.best_move;
    probe->bounds = entry_updated(probe->bounds, entry);
}

double rounds_wanted_jobs(const RoundDriver *rounds) {
    const Searcher *searcher = rounds->searcher;
    int units = searcher_units(searcher);
    double jobs =
        fmax(searcher->steering.jobs * (float)units, searcher->steering.growth * rounds->all_jobs);
    jobs = fmin(jobs, units * (searcher->device.gpu ? MAX_JOBS_PER_UNIT : searcher->steering.jobs));
    jobs = fmin(jobs, (double)searcher->tree.capacity / NODES_PER_JOB);
    return searcher->tree.to_end ? jobs : jobs / MIDGAME_JOB_WEIGHT;
}

/* Returns the number of blocks that search the leaves. */
static int shape_leaves(Searcher *searcher) {
    int blocks = (int)(searcher->steering.threads + 0.5f);
    searcher->tree.solver_block = TREE_BLOCK;
    if (!searcher->device.gpu)
        return searcher->threads;
    if (searcher->tree.to_end) {
        Shape shape = searcher->kernels->solver_shape(blocks * TREE_BLOCK);
        blocks = (int)shape.grid.x, searcher->tree.solver_block = (int)shape.block.x;
    }
    return blocks * searcher->device.units;
}

RoundDriver rounds_begin(Searcher *searcher, RootSearch *root_search, Pass pass, int empties,
                         Failure *failure) {
    Tree *tree = &searcher->tree;
    RoundDriver rounds = {searcher, root_search,        failure, smaller(pass.depth, empties), 0,
                          0,        tree->tuning.doubt, 0};
    tree->pass = pass;
    tree->to_end = pass.depth >= empties;
    int leaf = (int)(tree->to_end ? tree->tuning.leaf_empties : tree->tuning.leaf_depth);
    tree->plies = larger(rounds.depth - leaf, 1) + 1;
    rounds.quota = rounds_wanted_jobs(&rounds);
    rounds.leaf_blocks = shape_leaves(searcher);
    searcher->counts = (TreeCounts){0};
    return rounds;
}

static bool launch(const RoundDriver *rounds, TreeStep step, int ply, int blocks) {
    if (rounds->root_search)
        return tree_summary_launch(rounds->root_search, step, ply, blocks);
    rounds->searcher->kernels->launch(step, &rounds->searcher->tree, ply, blocks);
    return true;
}

/* The host does not wait to learn a ply's size: it goes by the last round's, with room to grow. */
static bool launch_round(const RoundDriver *rounds) {
    const Searcher *searcher = rounds->searcher;
    const Tree *tree = &searcher->tree;
    int blocks[TREE_MAX_PLIES], plies = tree->plies, ply;
    double max_nodes = tree->root_count;
    bool going = true;
    for (ply = 0; ply < plies && going; ply++, max_nodes *= 16) {
        double likely = 2.0 * counts_size(&searcher->counts, ply) + 32768;
        blocks[ply] = searcher_blocks(searcher, (int)fmin(max_nodes, likely));
        going = launch(rounds, STEP_EXPAND, ply, blocks[ply]) &&
                launch(rounds, STEP_CHOOSE, ply, blocks[ply]);
    }
    going = going && launch(rounds, tree->to_end ? STEP_SOLVE_LEAVES : STEP_SEARCH_LEAVES, 0,
                            rounds->leaf_blocks);
    while (going && ply-- > 0)
        going = launch(rounds, STEP_BACK_UP, ply, blocks[ply]);
    return going;
}

/* With too few jobs it first raises the quota, and then speculates more. */
static void steer(RoundDriver *rounds) {
    Tree *tree = &rounds->searcher->tree;
    const TreeCounts *counts = &rounds->searcher->counts;
    bool crowded = false;
    for (int ply = 0; ply <= tree->plies; ply++)
        crowded |= counts->full[ply] != 0;
    rounds->all_jobs += counts->jobs;
    double ratio = crowded ? 0.25 : rounds_wanted_jobs(rounds) / (counts->jobs + 1);
    ratio = fmin(fmax(ratio, 0.25), 2);
    float usual = tree->tuning.doubt;
    if (ratio > 1 && rounds->quota >= MAX_QUOTA)
        rounds->doubt = fmaxf(rounds->doubt * 0.8f, usual / rounds->searcher->steering.daring);
    else if (ratio < 1 && rounds->doubt < usual)
        rounds->doubt = fminf(rounds->doubt * 1.5f, usual);
    else
        rounds->quota = fmin(fmax(rounds->quota * ratio, 1), MAX_QUOTA);
    if (counts->too_shallow)
        tree->plies = smaller(tree->plies + 1, TREE_MAX_PLIES - 1);
    else if (tree->plies > 2 && !counts_size(counts, tree->plies - 2) && counts->jobs)
        tree->plies--;
}

bool rounds_play(RoundDriver *rounds, RootProbe *probes, int count) {
    Searcher *searcher = rounds->searcher;
    Tree *tree = &searcher->tree;
    bool fresh = false;
    for (int i = 0; i < count; i++) {
        fresh |= probe_ask(probes + i, tree->to_end, searcher->steering.drift);
        searcher->roots[i] = probes[i].root;
    }
    if (fresh && count == 1)
        rounds->quota = fmin(rounds->quota, 2 * rounds_wanted_jobs(rounds));
    if (rounds->root_search && !rounds->root_search->request->every_move)
        rounds->root_search->question = probes->root.beta - 1;
    tree->round++;
    tree->root_count = count;
    tree->root_quota = (int)fmax(rounds->quota / count * QUOTA_UNIT, QUOTA_UNIT);
    tree->doubt = rounds->doubt;
    if (!storage_clear(&searcher->device, tree->counts, sizeof(TreeCounts), rounds->failure) ||
        ((fresh || !rounds->root_search || rounds->root_search->request->every_move) &&
         !storage_copy(&searcher->device, (Root *)tree->roots, searcher->roots,
                       count * sizeof(Root), rounds->failure)) ||
        !launch_round(rounds) ||
        !searcher_read(searcher, count == 1 ? 1 + TREE_MAX_MOVES : count, rounds->failure))
        return false;
    for (int i = 0; i < count; i++)
        probe_learn(probes + i, searcher->links[i], searcher->entries[i]);
    steer(rounds);
    return true;
}
