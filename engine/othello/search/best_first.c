/* The best-first search of one position: its clock, its result, and when to solve instead. */
#include <omp.h>

#include "engine/othello/search/grower.h"
#include "engine/othello/search/tree_summary.h"
#include "kernels/othello/best_first/steps.h"

/* An exact solve from 24 empty squares takes about as long as so many evaluations... */
#define SOLVE_EVALUATIONS 3e7
/* ...and each further square multiplies that by this. */
#define SOLVE_GROWTH 2.1
/* The part of that to spend first, on an answer in case the solve takes too long. */
#define SHARE_BEFORE_SOLVE 0.25
/* The part of the evaluations that may go on following every move. */
#define SHARE_OF_FULL_ROUNDS 0.04

enum { LOPSIDED_SCORE = 40 };

typedef struct {
    RootSearch *root_search;
    Grower *grower;
    Trunk trunk;
    RootMove *moves[SEARCH_MAX_MOVES]; /* of the trunk, which leaves out mirrors */
    int full_depth;                    /* which every line has reached */
    double full_cost, next_full_cost;  /* evaluations to follow every move: so far, and once more */
    double rate;                       /* evaluations a second, in the last round */
} BestFirst;

static void plant(BestFirst *search) {
    RootSearch *root_search = search->root_search;
    Root root = root_of(&root_search->root);
    Board board = board_of_squares(root.mine, root.theirs);
    search->trunk.every_move = root_search->request->every_move;
    for (RootMove *move = root_search->moves; move < root_search->moves + root_search->move_count;
         move++) {
        if (move->mirror_of >= 0)
            continue;
        search->moves[search->trunk.count] = move;
        trunk_add(search->grower, &search->trunk, board_play(board, bit_of_square(move->move)));
    }
}

static double seconds_left(const RootSearch *root_search) {
    return root_search->start + root_search->request->seconds - omp_get_wtime();
}

/* A round that follows every move takes each line a ply further, unless the table has lost some. */
static void count_full_round(BestFirst *search) {
    const Growth *growth = &search->grower->growth;
    const GrowthCounts *counts = &search->grower->top.counts;
    int ply = growth->full_plies, stops = 0;
    for (int above = 0; above <= ply; above++)
        stops += counts->size[above];
    bool whole = !counts->short_lines && stops <= growth->max_stops &&
                 counts->sprouts <= growth->max_sprouts;
    double moves = (double)counts->size[ply] / larger(counts->size[ply - 1], 1);
    search->full_cost += fmax(counts->sprouts, stops);
    search->next_full_cost = counts->size[ply] * moves * (whole ? moves : 1);
    if (whole)
        search->full_depth = ply + 2;
}

static bool play_round(BestFirst *search) {
    RootSearch *root_search = search->root_search;
    Grower *grower = search->grower;
    double size = grower_next_size(grower), began = omp_get_wtime();
    bool full = search->full_depth < root_search->empties - 1 &&
                search->next_full_cost <= fmin(4 * size, grower->growth.max_sprouts / 2.0) &&
                search->full_cost + search->next_full_cost <=
                    fmax(size, SHARE_OF_FULL_ROUNDS * grower->evaluations);
    if (search->rate > 0) {
        double possible = search->rate * seconds_left(root_search);
        size = fmin(size, fmax(possible, size / 16));
        full &= search->next_full_cost <= possible;
    }
    grower->growth.full_plies = full ? larger(search->full_depth - 1, 1) : 0;
    if (!grower_round(grower, &search->trunk, 1, size, root_search->failure))
        return false;
    search->rate = grower->top.counts.sprouts / (omp_get_wtime() - began);
    if (full)
        count_full_round(search);
    root_search->rounds++;
    for (int i = 0; i < search->trunk.count; i++) {
        RootMove *move = search->moves[i];
        move->pass_nodes += (uint64_t)search->trunk.sprouts[i];
        move->pass_leaves += move->round_leaves = (uint64_t)search->trunk.leaves[i];
    }
    return true;
}

/* Returns the length of the line, which goes on beyond what the search keeps of it. */
static int read_line(RootSearch *root_search, const GrowthCounts *counts) {
    Position position = root_search_after(root_search, root_search->moves + root_search->best);
    root_search->line_length = 0;
    for (int i = 0; i < counts->line_length && root_search->line_length + 2 <= SEARCH_MAX_LINE;
         i++) {
        if (position_play(&position, MOVE_PASS))
            root_search->line[root_search->line_length++] = MOVE_PASS;
        root_search->line[root_search->line_length++] = square_of_bit(counts->line[i]);
        position_play(&position, square_of_bit(counts->line[i]));
    }
    return counts->line_length + 1;
}

/* A move that had less work than the best is only said to be no better than it looks. */
static bool record(BestFirst *search) {
    RootSearch *root_search = search->root_search;
    const Trunk *trunk = &search->trunk;
    int best = twigs_best_move(trunk->twigs, trunk->count);
    if (!grower_follow(search->grower, trunk->boards[best], root_search->failure))
        return false;
    for (int i = 0; i < trunk->count; i++) {
        TreeEntry *bounds = &search->moves[i]->bounds;
        int guess = trunk->twigs[i].value / (TWIG_UNIT / WEIGHT_UNIT), score = whole_discs(guess);
        int lower = i == best || trunk->every_move ? score : -root_search->area;
        bounds->lower = bounds->proof_lower, bounds->upper = bounds->proof_upper;
        root_search_learn(root_search, search->moves[i],
                          entry_opposed(entry_news(root_search->area, lower, score, false, guess)));
    }
    root_search->best = (int)(search->moves[best] - root_search->moves);
    /* Its lines may reach the end of the game, but that makes it no search to the end. */
    int depth = larger(read_line(root_search, &search->grower->top.counts), search->full_depth);
    root_search->pass = (Pass){smaller(depth, root_search->empties - 1), SELECTIVITY_USUAL};
    root_search_record(root_search);
    root_search->result->full_depth = search->full_depth;
    root_search->result->confidence = 0;
    return true;
}

/* A lopsided game is solved as fast as one with fewer empty squares. */
static bool solve_fits(const BestFirst *search) {
    const RootSearch *root_search = search->root_search;
    const Trunk *trunk = &search->trunk;
    double lead = fabsf(twig_discs(twigs_best(trunk->twigs, trunk->count)));
    double empties = root_search->empties - fmax(lead - LOPSIDED_SCORE, 0) / 2;
    double cost = SOLVE_EVALUATIONS * pow(SOLVE_GROWTH, empties - 24) *
                  (trunk->every_move ? trunk->count / 2.0 : 1);
    double made = search->grower->evaluations, spent = omp_get_wtime() - root_search->start;
    return made >= SHARE_BEFORE_SOLVE * cost && spent * cost <= made * seconds_left(root_search);
}

bool best_first_search(RootSearch *root_search) {
    enum { MAX_BARREN_ROUNDS = 8 }; /* then all lines that matter have reached the end */
    BestFirst search = {.root_search = root_search, .full_depth = 1};
    search.grower = grower_begin(root_search->searcher, root_search->network, root_search->failure);
    if (!search.grower)
        return false;
    plant(&search);
    bool solve = false;
    for (int barren = 0; !solve && !root_search_must_stop(root_search);) {
        if (!play_round(&search))
            return false;
        barren = search.grower->top.counts.sprouts ? 0 : barren + 1;
        solve = barren == MAX_BARREN_ROUNDS || solve_fits(&search);
        if (!tree_summary_due(root_search))
            continue;
        if (!record(&search))
            return false;
        tree_summary_report(root_search, SEARCH_PHASE_THREADS, true);
    }
    if (root_search->rounds && !record(&search))
        return false;
    tree_summary_report(root_search, SEARCH_PHASE_THREADS, true);
    return solve;
}
