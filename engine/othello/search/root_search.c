/* What the methods share while they search: the root's moves and the clock. */
#include "engine/othello/search/root_search.h"

#include <omp.h>
#include <stdlib.h>

#include "kernels/othello/bounds.h"

int selectivity_confidence(int selectivity) {
    /* How much of a normal distribution lies within the margins of selective_margin. */
    static const int percent[] = {45, 73, 87, 100};
    return percent[selectivity];
}

bool root_search_must_stop(const RootSearch *root_search) {
    const SearchRequest *request = root_search->request;
    return (request->stop && atomic_load(request->stop)) ||
           (request->run && !run_ok(request->run)) ||
           (request->nodes && root_search_nodes(root_search) >= request->nodes) ||
           (request->seconds > 0 && omp_get_wtime() - root_search->start >= request->seconds);
}

bool root_search_to_end(const RootSearch *root_search) {
    return root_search->pass.depth >= root_search->empties;
}

uint64_t root_search_nodes(const RootSearch *root_search) {
    uint64_t nodes = 1;
    for (int i = 0; i < root_search->move_count; i++)
        nodes += root_search->moves[i].nodes + root_search->moves[i].pass_nodes;
    return nodes;
}

Position root_search_after(const RootSearch *root_search, const RootMove *move) {
    Position after = root_search->root;
    position_play(&after, move->move);
    return after;
}

Root root_search_root(const RootSearch *root_search) {
    Root root = root_of(&root_search->root);
    for (int i = 0; i < root_search->move_count; i++)
        if (root_search->moves[i].mirror_of >= 0)
            root.skipped |= squares_of(root_search->moves[i].move);
    return root;
}

RootMove *root_search_find(RootSearch *root_search, int square) {
    RootMove *move = root_search->moves;
    while (move->move != square && move + 1 < root_search->moves + root_search->move_count)
        move++;
    return move;
}

void root_search_learn(RootSearch *root_search, RootMove *move, TreeEntry after) {
    move->bounds = entry_updated(move->bounds, entry_opposed(after));
    if (move->bounds.lower > root_search->moves[root_search->best].bounds.lower)
        root_search->best = (int)(move - root_search->moves);
    for (RootMove *other = move; other < root_search->moves + root_search->move_count; other++)
        if (other->mirror_of == move - root_search->moves)
            other->bounds = move->bounds;
}

static MoveScore score_of(const RootSearch *root_search, const RootMove *move) {
    TreeEntry bounds = root_search->passed ? entry_opposed(move->bounds) : move->bounds;
    return (MoveScore){
        .move = root_search->passed ? MOVE_PASS : move->move,
        .lower = bounds.lower,
        .upper = bounds.upper,
        .score = clamped(whole_discs(bounds.guess), bounds.lower, bounds.upper),
        .depth = smaller(root_search->pass.depth, root_search->empties),
        .proof = bounds.lower == bounds.proof_lower && bounds.upper == bounds.proof_upper,
        .nodes = move->nodes + move->pass_nodes,
        .leaves = move->leaves + move->pass_leaves,
    };
}

int search_by_score(const void *one, const void *other) {
    const MoveScore *a = one, *b = other;
    return a->score != b->score ? b->score - a->score : a->move - b->move;
}

void root_search_record(const RootSearch *root_search) {
    SearchResult *result = root_search->result;
    const RootMove *best = root_search->moves + root_search->best;
    result->moves[0] = score_of(root_search, best);
    result->move_count = 1;
    result->proof = best->bounds.proof_lower == best->bounds.proof_upper;
    for (const RootMove *move = root_search->moves;
         move < root_search->moves + root_search->move_count; move++) {
        result->proof &= move->bounds.proof_upper <= best->bounds.proof_lower;
        if (move != best && !root_search->passed)
            result->moves[result->move_count++] = score_of(root_search, move);
    }
    qsort(result->moves + 1, (size_t)result->move_count - 1, sizeof(MoveScore), search_by_score);
    result->moves->proof &= result->proof || !root_search->passed;
    result->move = result->moves->move;
    result->score = result->moves->score;
    result->depth = result->moves->depth;
    if (result->proof || root_search->pass.selectivity == SELECTIVITY_NONE)
        result->full_depth = result->depth;
    result->confidence =
        result->proof ? 100 : selectivity_confidence(root_search->pass.selectivity);
    result->line_length = 0;
    if (root_search->passed)
        result->line[result->line_length++] = MOVE_PASS;
    result->line[result->line_length++] = best->move;
    for (int i = 0; i < root_search->line_length && result->line_length < SEARCH_MAX_LINE; i++)
        result->line[result->line_length++] = root_search->line[i];
}
