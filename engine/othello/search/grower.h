/* The host's side of the best-first search: its memory, and rounds for any number of positions. */
#pragma once

#include "engine/othello/search/searcher.h"
#include "kernels/othello/best_first/kernels.h"

/* A position to search, whose moves the host keeps. Each is a stop of ply 0. */
typedef struct {
    int count, empties;
    bool every_move;                /* they get equal work, and each has its own value as its bar */
    Board boards[SEARCH_MAX_MOVES]; /* after each move */
    Twig twigs[SEARCH_MAX_MOVES];
    int sprouts[SEARCH_MAX_MOVES], leaves[SEARCH_MAX_MOVES]; /* below each, in the last round */
} Trunk;

typedef struct Grower {
    Searcher *searcher;
    const GrowthKernels *kernels;
    Growth growth;
    const struct Network *network; /* in host memory */
    void *uploaded;                /* its copy on a GPU */
    float haste;                   /* a round's evaluations, as a share of those so far */
    float breadth; /* how much wider the root spreads its work than other positions */

    /* Of the search under way. */
    double evaluations;
    double yield; /* evaluations for each leaf of quota, lately */

    /* The same in the device's memory, so that one copy serves a round each way. */
    struct {
        GrowthCounts counts;
        Stop stops[SEARCHER_MAX_ROOTS];
    } top;
} Grower;

/* Readies the searcher, which is prepared for 8x8, for a best-first search. The network is copied
 * to a GPU if it is not the last search's, or the searcher has forgotten that. The grower is the
 * searcher's, and is NULL on failure. */
Grower *grower_begin(Searcher *searcher, const struct Network *network, Failure *failure);
void grower_close(Grower *grower); /* harmless on NULL */

/* Adds the move that leads to `board`, with the evaluation's word on it. */
void trunk_add(const Grower *grower, Trunk *trunk, Board board);

/* How many evaluations the next round should make: few enough to learn from the last. */
double grower_next_size(const Grower *grower);
/* Plays a round of about so many evaluations in all. The trunks have at most SEARCHER_MAX_ROOTS
 * moves. `top.counts` then tells of the round, which has no stops if every line is settled. */
bool grower_round(Grower *grower, Trunk *trunks, int count, double evaluations, Failure *failure);
/* The launches of a round, whose counts and first stops are already on the device. */
bool grower_launch(Grower *grower, Failure *failure);
/* Leaves the best line from a board in `top.counts`. */
bool grower_follow(Grower *grower, Board board, Failure *failure);
