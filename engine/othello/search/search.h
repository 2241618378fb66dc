/* Searching Othello positions: for a move, for scores, or to the end of the game.
 *
 * Scores are final disc differences for the side to move, empty squares going to the winner. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "boards/position.h"
#include "engine/base/failure.h"
#include "graphs/snippet.h"

struct Device;
struct Run;

typedef enum {
    SEARCH_PLAIN,  /* split the tree a few plies down; a subtree a thread; one shared bound */
    SEARCH_TUNED,  /* in rounds on a GPU; threaded principal-variation search on a CPU */
    SEARCH_ROUNDS, /* in rounds on either: the CPU runs the twins of the GPU's steps */
} SearchMethod;

typedef struct {
    const struct Device *device; /* open; it must outlive the searcher */
    SearchMethod method;
    size_t memory; /* for tree and tables; 0: at most 8 GiB, and at most half of what is free */
    int threads;   /* on the CPU; 0: every core */
} SearchSetup;

/* Holds the tables, which it keeps between searches. One thread uses it at a time. Opening one on
 * a GPU takes a moment, so screens do it on their worker thread. */
typedef struct Searcher Searcher;

Searcher *searcher_open(const SearchSetup *setup, Failure *failure);
void searcher_close(Searcher *searcher);
/* "plain" or "tuned", for screens and results. */
const char *searcher_kernel_name(const Searcher *searcher);

enum { SEARCH_MAX_MOVES = 64, SEARCH_MAX_LINE = 24 };

/* What is known of one legal move. */
typedef struct {
    int move;
    /* The score lies in lower..upper, as seen from `depth` plies. If the two are equal it is known;
     * a move that was only shown to be no better than the best has just a useful `upper`. */
    int lower, upper;
    int score;  /* the best guess, within those bounds */
    int depth;  /* 0: not searched yet */
    bool proof; /* the bounds hold for the real end of the game; otherwise they are estimates */
    uint64_t nodes, leaves; /* positions visited below it, and GPU jobs given to it */
} MoveScore;

/* For qsort: the best first. */
int search_by_score(const void *one, const void *other);

typedef struct {
    int move;       /* the best square, MOVE_PASS, or MOVE_NONE if the game is over */
    int score;      /* exact if `proof`, or else an estimate */
    bool proof;     /* searched to the end of the game with nothing pruned on a guess */
    bool book;      /* looked up, not searched */
    int depth;      /* of the last finished pass, or of the best line, in discs placed */
    int full_depth; /* which every line reached: that of the last pass to prune on no guess */
    int confidence; /* the width of the last pass's margins, in percent; no chance of being right.
                     * 0 after a best-first search, which has none. */
    int line[SEARCH_MAX_LINE], line_length; /* the expected play, from `move` on, with passes */
    MoveScore moves[SEARCH_MAX_MOVES];      /* best first; a forced pass is the only entry */
    int move_count;
    uint64_t nodes, rounds;
    double seconds;
} SearchResult;

struct SearchTree; /* engine/othello/search/tree.h */

typedef struct {
    int depth;       /* in discs placed; 0: to the end of the game */
    double seconds;  /* 0: no limit. With one and no depth, the rounds of 8x8 go best first. */
    uint64_t nodes;  /* it stops soon after so many; 0: no limit */
    bool every_move; /* a score for each legal move, not only for the best */
    /* From 1 to 3, a search to the end prunes on ever bolder guesses, and gives an estimate. */
    int short_of_proof;
    bool patterns_only; /* without the network, which the CPU's and best-first searches have */
    /* Set from any thread to end the search within 50 ms. The result is then the best so far, and
     * always holds a legal move. May be NULL. */
    const atomic_bool *stop;
    /* Called on the searching thread after each pass, and about 20 times a second between. `tree`
     * shows the pass under way. Both last only for the call. May be NULL. */
    void (*progress)(void *context, const SearchResult *so_far, const struct SearchTree *tree);
    void *context;
    struct Run *run; /* is told of each launch, for `watch search` and --trace; may be NULL */
} SearchRequest;

/* False only if the device or memory fails. */
bool search_position(Searcher *searcher, const Position *position, const SearchRequest *request,
                     SearchResult *result, Failure *failure);

/* "6" if every line went that deep, or "6-14" if only some went further. */
Snippet search_depth_text(int full_depth, int depth);

typedef struct {
    int score, move;
    uint64_t nodes;
} Solution;

/* Solves `count` positions exactly, many at once where they have few empty squares. Calls `solved`,
 * unless it is NULL, each time that the first `done` solutions are ready. */
bool search_solve_all(Searcher *searcher, const Position *positions, size_t count,
                      Solution *solutions, void (*solved)(void *context, size_t done),
                      void *context, Failure *failure);

/* The verifier: checks an exact score and best move by plain negamax on boards/position.h, which
 * shares no search code with the engine. Fails with STATUS_NEGATIVE if either is wrong, and with
 * STATUS_INPUT above SEARCH_VERIFY_EMPTIES empty squares, where it would take too long. */
enum { SEARCH_VERIFY_EMPTIES = 20 };
bool search_verify(const Position *position, int score, int move, Failure *failure);

/* Counts the lines of play that are `depth` plies long. A forced pass is a ply, and a game that
 * ends sooner counts once. */
bool search_perft(const struct Device *device, const Position *position, int depth, uint64_t *count,
                  Failure *failure);
