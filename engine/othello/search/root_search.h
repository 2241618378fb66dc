/* One search of one position, as the three methods see it. Each runs a pass at a time. */
#pragma once

#include "engine/othello/search/searcher.h"

typedef struct {
    int move;
    int mirror_of;    /* an earlier move that is the same but for symmetry, or -1 */
    TreeEntry bounds; /* in this pass, for the root's mover */
    int node;         /* its node in the device's tree, or -1 */
    bool searching;
    uint64_t round_leaves, pass_leaves, pass_nodes;
    uint64_t leaves, nodes; /* in earlier passes */
    double minimax;
} RootMove;

typedef struct {
    Searcher *searcher;
    const SearchRequest *request;
    SearchResult *result; /* of the last finished pass */
    Failure *failure;
    const struct Network *network; /* for the passes that stop short of the end, or NULL */
    Position root;                 /* its mover has a move: a forced pass has been played */
    bool passed;
    int area, empties;
    double start, last_report;

    Pass pass;
    RootMove moves[SEARCH_MAX_MOVES]; /* in the order of their squares */
    int move_count;
    int best;                               /* of `moves`, in this pass */
    int line[SEARCH_MAX_LINE], line_length; /* what follows it */

    /* For the tree summary. */
    int question; /* is the root above this? Or SEARCH_NO_QUESTION */
    int plies;    /* of the device's tree that are laid out */
    uint64_t rounds, freed;
    int minimax_depth; /* that `minimax` was worked out for */
    bool minimax_counted;
} RootSearch;

/* Each is true if it finished the pass, and false if it was stopped or failed. */
bool plain_pass(RootSearch *root_search);
bool rounds_pass(RootSearch *root_search);
bool threads_pass(RootSearch *root_search);
/* The best-first search, which gives a result after every round. True if it ended because an exact
 * solve would fit in the time that is left. */
bool best_first_search(RootSearch *root_search);

/* Makes what the pass has found the search's result. */
void root_search_record(const RootSearch *root_search);

bool root_search_must_stop(const RootSearch *root_search);
bool root_search_to_end(const RootSearch *root_search);
uint64_t root_search_nodes(const RootSearch *root_search);
Position root_search_after(const RootSearch *root_search, const RootMove *move);
/* The root, without the moves that mirror others. */
Root root_search_root(const RootSearch *root_search);
RootMove *root_search_find(RootSearch *root_search, int square);
/* Adds to what is known of a move, given the entry of the position that it leads to. */
void root_search_learn(RootSearch *root_search, RootMove *move, TreeEntry after);

int selectivity_confidence(int selectivity);
