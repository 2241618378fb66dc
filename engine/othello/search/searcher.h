/* Inside a searcher: its memory, and the state of the search that it is running. */
#pragma once

#include "engine/othello/search/search.h"
#include "engine/othello/search/storage.h"
#include "engine/othello/search/tree.h"
#include "engine/run/run.h"

enum {
    SEARCHER_MAX_ROOTS = 1 << 15,
    SEARCHER_TOP_NODES = 4096, /* that are read back for people to look at */
};

/* How the host steers the search in rounds. */
typedef struct {
    float jobs;      /* wanted in a round, for each multiprocessor or CPU thread... */
    float growth;    /* ...or this share of the jobs so far, if that is more */
    float threads;   /* blocks that search leaves, for each multiprocessor */
    float drift;     /* discs that the guess may move from the question before another is asked */
    float daring;    /* how many times the doubt may shrink when there are too few jobs */
    float presearch; /* before an exact solve, search this many plies short of the end; 0: do not */
    float rehearse;  /* and make a selective pass to the end from this many empty squares up */
} Steering;

struct Searcher {
    Device device;
    SearchMethod method; /* SEARCH_TUNED only on the CPU: a GPU's is SEARCH_ROUNDS */
    int threads;
    size_t bytes;
    char *memory;
    const OthelloKernels *kernels; /* for the present size of board */
    Model model;                   /* the same, in host memory */
    Tree tree;
    size_t job_bytes; /* at tree.jobs */
    uint32_t max_buckets;
    Steering steering;
    struct Grower *grower; /* from the first best-first search on */

    /* Copies on the host. */
    Root roots[SEARCHER_MAX_ROOTS];
    TreeCounts counts;
    TreeNode links[SEARCHER_MAX_ROOTS];
    TreeEntry entries[SEARCHER_MAX_ROOTS];

    /* What a watcher sees. */
    SearchTree tree_summary;
    uint8_t board[BOARD_MAX_SQUARES];
};

/* Lays out the memory for a size of board, which empties the table if the size is new. */
bool searcher_prepare(Searcher *searcher, int width, int height, Failure *failure);
/* Lets the table have 2^bits buckets or more. A CPU's starts small, because touching all of its
 * memory takes longer than a small search. The last step, to its full size, loses the entries. */
void searcher_widen(Searcher *searcher, int bits);
/* Forgets all that earlier searches found, as a benchmark must. */
bool searcher_forget(Searcher *searcher, int width, int height, Failure *failure);
/* The same for the CPU's tuned search, at the cost of only the table that was used. The next search
 * then goes as the first would, if there is one thread. */
void searcher_empty_table(Searcher *searcher);
/* Copies the counts, and the links and entries of the first nodes, to the host. */
bool searcher_read(Searcher *searcher, int nodes, Failure *failure);
/* Enough blocks for a launch on about this many items. */
int searcher_blocks(const Searcher *searcher, int items);

Root root_of(const Position *position);

/* search_perft, with each thread visiting at most `steps` positions in a launch. */
bool perft_in_steps(const Device *device, const Position *position, int depth, int steps,
                    uint64_t *count, uint64_t *launches, Failure *failure);

/* A GPU's multiprocessors, or the CPU threads that it may use. */
static inline int searcher_units(const Searcher *searcher) {
    return searcher->device.gpu ? searcher->device.units : searcher->threads;
}
