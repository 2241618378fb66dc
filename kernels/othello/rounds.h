/* The steps of a round, each as the work of one thread.
 *
 * Only the transposition table outlasts a round. A round lays out again just the part of the tree
 * that is undecided and worth searching now, so a solved subtree takes no room but its entries,
 * which give way to others as the table fills. */
#pragma once

#include "kernels/othello/nodes.h"
#include "kernels/othello/stable.h"
#include "kernels/othello/walker.h"

enum {
    LEAF_STEPS_AT_ONCE = 8,
    LEAF_UNBUDGETED_DEPTH = 4,
    LEAF_FRAMES = 7, /* odd, so that neighbouring threads' frames lie in different banks */
};

typedef struct __attribute__((aligned(16))) {
    Board board;
    Bits refuted; /* if it is not `done`: the moves that were found not to help */
    int32_t steps;
    int8_t beta, depth, value;
    bool done;
} Leaf;

PORTABLE bool node_open(TreeEntry entry, int beta) {
    return entry.lower < beta && beta <= entry.upper;
}

/* By how many discs the guess says yes to the node's question. */
PORTABLE float node_margin(const Tree *tree, TreeEntry entry, int beta) {
    return (float)entry.guess / WEIGHT_UNIT - (float)beta + (tree->to_end ? 1.0f : 0.5f);
}

/* Settles a node on its guess alone, if that is far enough from beta for this pass. */
PORTABLE TreeEntry node_pruned(const Tree *tree, const Setting *setting, TreeNode link,
                               TreeEntry entry, int empties, int seen) {
    float needed = selective_margin(setting, tree->pass.selectivity, empties, seen, link.depth);
    float margin = node_margin(tree, entry, link.beta);
    if (margin > needed)
        entry.lower = link.beta;
    else if (-margin > needed)
        entry.upper = (int8_t)(link.beta - (tree->to_end ? 2 : 1));
    return entry;
}

PORTABLE Odds node_odds(const Tree *tree, TreeNode link, TreeEntry entry, bool visited) {
    const Tuning *tuning = &tree->tuning;
    Odds odds = {-INFINITY, 0, 0};
    if (entry.upper < link.beta)
        odds.appeal = INFINITY, odds.log_miss = -INFINITY;
    if (!node_open(entry, link.beta))
        return odds;
    float margin = -node_margin(tree, entry, link.beta); /* for whoever moved here */
    float lead = margin / (visited ? tuning->visited_spread : tuning->spread);
    float replies = link.passed ? 0 : (float)link.count;
    odds.log_miss = -portable_log(1 + portable_exp(lead));
    odds.log_share = tuning->focus * (lead + odds.log_miss);
    odds.appeal = fminf(margin, tuning->knee + (margin - tuning->knee) * tuning->slope) -
                  (tuning->reply_cost + tuning->reply_growth * (float)link.depth) *
                      (tree->to_end ? 1.442695f : 0.4f) * portable_log(replies + 2) +
                  (visited ? tuning->loyalty + tuning->momentum * (float)entry.progress / 7 : 0);
    return odds;
}

/* Needs:   the node's link names its parent and move, unless it is a root.
 * Leaves:  its board, all that the table, the evaluation and stable discs know of it, and its odds.
 */
PORTABLE void rounds_expand_node(const Tree *tree, const Setting *setting, int ply, int node) {
    TreeNode link =
        ply ? node_make(tree, setting, node, tree->links[node].parent, tree->links[node].move)
            : node_make(tree, setting, node, -1, -1);
    NodeBoard cell = *node_cell(tree, node);
    TreeEntry entry;
    bool visited =
        link.count && link.depth && table_find(&tree->table, table_key(cell.board), &entry);
    int seen = 0; /* the plies that its guess can be trusted for */
    if (!visited) {
        entry = node_appraise(setting, cell, link);
    } else if (entry.draft < link.depth || entry.selectivity < tree->pass.selectivity) {
        seen = smaller(entry.draft, link.depth) / 2;
        entry.lower = entry.proof_lower, entry.upper = entry.proof_upper;
        entry.progress = 0;
        entry.split &= entry.draft == link.depth;
    }
    if (tree->to_end && !visited && node_open(entry, link.beta)) {
        /* Only the side that is expected to fail is worth the test. */
        bool ahead = node_margin(tree, entry, link.beta) > 0;
        int ceiling = stable_ceiling(setting, ahead ? board_pass(cell.board) : cell.board,
                                     ahead ? 1 - link.beta : link.beta);
        entry =
            entry_updated(entry, entry_news(setting->area, ahead ? -ceiling : -setting->area,
                                            ahead ? setting->area : ceiling, true, entry.guess));
    }
    if (tree->pass.selectivity < SELECTIVITY_NONE && ply > 1 && node_open(entry, link.beta))
        entry = node_pruned(tree, setting, link, entry, setting_empties(setting, cell.board), seen);
    tree->links[node] = link;
    tree->entries[node] = entry;
    tree->odds[node] = node_odds(tree, link, entry, visited);
}

/* A sibling's claim on its parent's quota; 0 if it should wait. It is searched while the chance
 * that all more appealing ones fail stays above the doubt, and the quota has a leaf for it. */
PORTABLE float sibling_share(const Tree *tree, TreeNode parent, int sibling, int max_rank) {
    Odds own = tree->odds[sibling];
    if (fabsf(own.appeal) == INFINITY)
        return 0;
    float log_needed = 0;
    int rank = 0;
    for (int other = parent.first; other < parent.first + parent.count; other++) {
        Odds odds = tree->odds[other];
        if (odds.appeal > own.appeal || (odds.appeal == own.appeal && other < sibling))
            log_needed += odds.log_miss, rank++;
    }
    if (rank && (portable_exp(log_needed) < tree->doubt || rank >= max_rank))
        return 0;
    return portable_exp(tree->tuning.caution * log_needed + own.log_share) + 1e-20f;
}

/* A quota too small for all the siblings goes to the first few: a thin path to each leaf would
 * cost more nodes than the leaves. */
PORTABLE int node_quota(const Tree *tree, int node) {
    if (fabsf(tree->odds[node].appeal) == INFINITY)
        return 0;
    TreeNode parent = tree->links[tree->links[node].parent];
    float above =
        (float)parent.depth - (tree->to_end ? tree->tuning.leaf_empties : tree->tuning.leaf_depth);
    float min_quota =
        portable_exp(tree->tuning.grain * fminf(fmaxf(above - 1, 0), tree->tuning.grain_plies));
    int max_rank = (int)((float)parent.quota / (QUOTA_UNIT * min_quota));
    float share = sibling_share(tree, parent, node, max_rank), shares = 0;
    if (share == 0)
        return 0;
    for (int sibling = parent.first; sibling < parent.first + parent.count; sibling++)
        shares += sibling_share(tree, parent, sibling, max_rank);
    return larger((int)((float)parent.quota * (share / shares)), QUOTA_UNIT);
}

/* The chosen node of this ply that stands for this one's position and question: itself, unless
 * another came first. Claims carry the round's number, so the table needs no clearing. */
PORTABLE int node_claim(const Tree *tree, int ply, int node) {
    Board board = node_cell(tree, node)->board;
    uint32_t stamp = (uint32_t)tree->round << 24, start = (uint32_t)tree->counts->start[ply];
    uint32_t size = (uint32_t)counts_size(tree->counts, ply);
    uint32_t *claim = tree->claims + ((uint64_t)table_key(board).place * tree->capacity >> 32);
    uint32_t held = shared_read(claim);
    if (held - stamp - start >= size) {
        uint32_t found = shared_replace(claim, held, stamp + (uint32_t)node);
        if (found == held)
            return node;
        held = found;
    }
    int other = (int)(held - stamp);
    Board rival = node_cell(tree, other)->board;
    bool same = rival.mine == board.mine && rival.theirs == board.theirs &&
                tree->links[other].beta == tree->links[node].beta;
    return same ? other : node;
}

PORTABLE bool node_fits_thread(const Tree *tree, TreeNode link, TreeEntry entry) {
    const Tuning *tuning = &tree->tuning;
    float margin = fabsf(node_margin(tree, entry, link.beta));
    float limit = tree->to_end ? tuning->leaf_empties + tuning->leaf_per_disc * fminf(margin, 32)
                               : tuning->leaf_depth;
    return !entry.split && (float)link.depth <= limit && link.depth <= LEAF_FRAMES + tree->to_end;
}

/* Needs:   the whole ply is expanded.
 * Leaves:  a node that is worth searching has a quota and is a job, or has children to expand, or
 *          has added its quota to another node with the same position. */
PORTABLE void rounds_choose_node(const Tree *tree, int ply, int node) {
    TreeNode *link = tree->links + node;
    int quota = ply ? node_quota(tree, node) : link->count && link->depth ? tree->root_quota : 0;
    if (!quota)
        return;
    int owner = ply ? node_claim(tree, ply, node) : node;
    shared_add(&tree->links[owner].quota, quota);
    if (owner != node) {
        link->role = ROLE_REPEAT, link->first = owner;
        return;
    }
    NodeBoard cell = *node_cell(tree, node);
    bool fits = ply && node_fits_thread(tree, *link, tree->entries[node]);
    if (!fits && ply + 1 == tree->plies) {
        shared_add(&tree->counts->too_shallow, 1);
    } else if (fits) {
        Leaf leaf = {cell.board, 0, 0, link->beta, link->depth, 0, false};
        link->role = ROLE_LEAF, link->first = shared_add(&tree->counts->jobs, 1);
        ((Leaf *)tree->jobs)[link->first] = leaf;
    } else if ((link->first = node_make_room(tree, ply, link->count))) {
        link->role = ROLE_INNER;
        TreeNode *child = tree->links + link->first;
        for (Bits moves = cell.moves; moves; moves &= moves - 1, child++)
            *child = link_idle(node, square_of_bit(bits_first(moves)));
    }
}

PORTABLE bool leaf_overdue(const Tree *tree, const Walker *walker, int steps, int threads) {
    int budget = (int)tree->tuning.budget / (tree->to_end ? 1 : 4);
    if (steps < budget || walker->depth <= (tree->to_end ? LEAF_UNBUDGETED_DEPTH : 1))
        return false;
    return steps >= (int)(tree->tuning.patience * (float)budget) ||
           threads + shared_read(&tree->counts->jobs_taken) >= tree->counts->jobs;
}

PORTABLE Walker leaf_start(const Tree *tree, const Setting *setting, int job) {
    const Leaf *leaf = (const Leaf *)tree->jobs + job;
    return walker_start(setting, leaf->board, leaf->beta - 1, leaf->beta, leaf->depth);
}

/* Needs:   every ply has chosen, and the thread has LEAF_FRAMES frames.
 * Threads: each starts on the job of its own number, then takes the next that nobody has.
 * Leaves:  each job has a bound on its side of beta, or else the moves that it got through. */
PORTABLE void rounds_search_jobs(const Tree *tree, const Setting *setting, WalkFrame *frames,
                                 int thread, int threads, bool to_end) {
    int jobs = tree->counts->jobs, job = thread, steps = 0;
    Walker walker = leaf_start(tree, setting, job < jobs ? job : 0);
    while (warp_any(job < jobs)) {
        /* Fetching a job stalls the whole warp, so its threads do that at the same moments. */
        bool going = job < jobs;
        for (int i = 0; i < LEAF_STEPS_AT_ONCE && warp_any(going); i++)
            if (going)
                going = !walker_step(setting, &walker, frames, to_end), steps++;
        if (job >= jobs || (going && !leaf_overdue(tree, &walker, steps, threads)))
            continue;
        Leaf *leaf = (Leaf *)tree->jobs + job;
        leaf->steps = steps, leaf->value = (int8_t)walker.value, leaf->done = !going;
        if (going && walker.root_move >= 0)
            leaf->refuted = ~(frames[0].untried | (Bits)1 << walker.root_move);
        job = threads + shared_add(&tree->counts->jobs_taken, 1), steps = 0;
        if (job < jobs)
            walker = leaf_start(tree, setting, job);
    }
}

PORTABLE void node_remember(const Tree *tree, Board board, int depth, TreeEntry entry) {
    entry.draft = (uint16_t)depth & 127;
    entry.selectivity = (uint16_t)tree->pass.selectivity & 3;
    table_store(&tree->table, table_key(board), entry);
}

/* Keeps what a job that ran out of budget had found: its refuted moves need no second search. */
PORTABLE void leaf_salvage(const Tree *tree, const Setting *setting, int node, Bits refuted) {
    TreeNode link = tree->links[node];
    int beta = link.passed ? link.beta : 1 - link.beta;
    int lower = tree->to_end ? beta + (beta & 1) : beta;
    TreeEntry news = entry_news(setting->area, lower, setting->area, tree->to_end,
                                (lower + (int)tree->tuning.overshoot) * WEIGHT_UNIT);
    for (; refuted; refuted &= refuted - 1)
        node_remember(tree, node_child_board(tree, node, bits_first(refuted)), link.depth - 1,
                      news);
}

PORTABLE TreeEntry leaf_back_up(const Tree *tree, const Setting *setting, int node,
                                TreeEntry entry) {
    TreeNode *link = tree->links + node;
    Leaf leaf = ((const Leaf *)tree->jobs)[link->first];
    link->leaves = 1, link->work = (uint64_t)leaf.steps;
    if (!leaf.done) {
        leaf_salvage(tree, setting, node, leaf.refuted & node_cell(tree, node)->moves);
        shared_add(&tree->counts->unfinished, 1);
        entry.split = true;
        return entry;
    }
    int area = setting->area, past = (int)(tree->tuning.overshoot * WEIGHT_UNIT);
    int value = leaf.value * WEIGHT_UNIT;
    TreeEntry news =
        leaf.value >= leaf.beta
            ? entry_news(area, leaf.value, area, tree->to_end, larger(entry.guess, value + past))
            : entry_news(area, -area, leaf.value, tree->to_end, smaller(entry.guess, value - past));
    return entry_updated(entry, news);
}

PORTABLE TreeEntry inner_back_up(const Tree *tree, int node, TreeEntry entry) {
    TreeNode link = tree->links[node];
    TreeEntry best = entry_opposed(entry_news(127, 127, 127, true, 127 * WEIGHT_UNIT));
    int closed = 0;
    for (int child = link.first; child < link.first + link.count; child++) {
        TreeNode below = tree->links[child];
        TreeEntry seen = tree->entries[below.role == ROLE_REPEAT ? below.first : child];
        closed += !node_open(seen, below.beta);
        seen = entry_opposed(seen);
        if (seen.lower > best.lower)
            link.best_move = below.move;
        best = entry_better(best, seen);
        link.leaves += below.leaves, link.work += below.work;
    }
    tree->links[node] = link;
    entry.progress = (uint16_t)(7 * closed / link.count) & 7;
    best = link.passed ? entry_opposed(best) : best;
    /* A root's bounds must come from its moves, so that one of them can be named. */
    return link.parent < 0 ? best : entry_updated(entry, best);
}

/* Needs:   the jobs have run, and every deeper ply is backed up.
 * Leaves:  a searched node's bounds and guess are up to date, in the tree and in the table. */
PORTABLE void rounds_back_up_node(const Tree *tree, const Setting *setting, int node) {
    int role = tree->links[node].role;
    if (role != ROLE_LEAF && role != ROLE_INNER)
        return;
    TreeEntry entry = role == ROLE_LEAF ? leaf_back_up(tree, setting, node, tree->entries[node])
                                        : inner_back_up(tree, node, tree->entries[node]);
    tree->entries[node] = entry;
    if (tree->links[node].parent >= 0)
        node_remember(tree, node_cell(tree, node)->board, tree->links[node].depth, entry);
}

/* Follows the table from root 0 along the moves with the best bounds, as far as it knows them. */
PORTABLE void rounds_follow_line(const Tree *tree, const Setting *setting) {
    Board board = board_of_squares(tree->roots->mine, tree->roots->theirs);
    TreeCounts *counts = tree->counts;
    for (int depth = tree->pass.depth; depth > 0 && counts->line_length + 2 <= TREE_LINE; depth--) {
        bool passed = !board_moves(board, setting->squares);
        board = passed ? board_pass(board) : board;
        int best_move = -1, best = 1 << 30;
        for (Bits moves = board_moves(board, setting->squares); moves; moves &= moves - 1) {
            TreeEntry entry;
            if (!table_find(&tree->table, table_key(board_play(board, bits_first(moves))), &entry))
                continue;
            int rank = (entry.upper - 256 * entry.draft) * 2048 + entry.guess;
            if (rank < best)
                best = rank, best_move = bits_first(moves);
        }
        if (best_move < 0)
            return;
        if (passed)
            counts->line[counts->line_length++] = -1;
        counts->line[counts->line_length++] = (int8_t)square_of_bit(best_move);
        board = board_play(board, best_move);
    }
}
