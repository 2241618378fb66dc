/* The Othello kernels and their CPU twins, for each layout of the board. */
#pragma once

#include "kernels/base/shape.h"
#include "kernels/othello/entry.h"
#include "kernels/othello/model.h"

enum {
    TREE_MAX_PLIES = 100,
    TREE_MAX_MOVES = 64,
    TREE_SLACK = TREE_MAX_PLIES * TREE_MAX_MOVES, /* nodes to allocate beyond `capacity` */
    TREE_LINE = 24,
    TREE_BLOCK = 128,   /* threads */
    LEAF_MAX_DEPTH = 14 /* of a subtree that one thread takes in a round, or counts for perft */
};

/* A position to search, in the squares of boards/position.h, and the question asked of it. */
typedef struct {
    unsigned __int128 mine, theirs;
    unsigned __int128 skipped; /* moves that only mirror another */
    int beta;                  /* is its score at least this? */
} Root;

/* A node's place in the tree. Each ply's nodes follow the last's, and siblings lie together. */
typedef struct __attribute__((aligned(16))) {
    int32_t parent;
    int32_t first;  /* its first child; or its job, if it is a leaf; or the node that it repeats */
    int32_t quota;  /* how many leaves it may have in this round, in QUOTA_UNITs */
    int32_t leaves; /* how many it had */
    uint64_t work;  /* positions visited in and below it */
    int8_t move, best_move; /* squares: the one that led here, and its child of highest bound */
    int8_t beta, depth;     /* its question, and the plies left */
    uint8_t count;          /* of its moves, or of its opponent's if `passed` */
    uint8_t role;
    bool passed;
} TreeNode;

enum { ROLE_IDLE, ROLE_INNER, ROLE_LEAF, ROLE_REPEAT };
enum { QUOTA_UNIT = 8 };

/* How a node looks to its parent, when it chooses whom to search. */
typedef struct __attribute__((aligned(16))) {
    float appeal;   /* the order; infinite if the node already answers its question */
    float log_miss; /* of the chance that it fails to settle the parent */
    float log_share;
} Odds;

/* How far perft has got below a root. It starts zeroed. */
typedef struct {
    uint64_t lines;
    uint8_t path[LEAF_MAX_DEPTH]; /* the bits of the moves to the next position to visit */
    uint8_t plies;                /* of the path */
    bool done;
} PerftJob;

/* Zeroed before each round. */
typedef struct {
    int start[TREE_MAX_PLIES + 1]; /* each ply's first node */
    int asked[TREE_MAX_PLIES + 1]; /* nodes that parents asked for */
    int full[TREE_MAX_PLIES + 1];  /* if they asked too much, how many they got */
    int jobs, jobs_taken;
    int too_shallow; /* nodes that needed a ply more than was launched */
    int unfinished;  /* jobs that ran out of budget */
    int8_t line[TREE_LINE];
    int line_length;
} TreeCounts;

HOST_DEVICE int counts_size(const TreeCounts *counts, int ply) {
    return counts->full[ply] ? counts->full[ply] : counts->asked[ply];
}

/* The constants of the search in rounds. Margins are a guess's distance from beta, in discs. */
typedef struct {
    float leaf_empties;   /* a node with no more is one thread's job... */
    float leaf_per_disc;  /* ...plus this many for each disc of margin */
    float leaf_depth;     /* the same, before the end of the game is in sight */
    float budget;         /* steps a job may take once no other waits... */
    float patience;       /* ...and how many times that before */
    float doubt;          /* search a move while all better ones fail with at least this chance */
    float spread;         /* of the logistic curve that turns a margin into that chance */
    float visited_spread; /* the same, for a guess that comes from a search */
    float caution;        /* a move's share of leaves is the chance of needing it, to this power */
    float focus;          /* times the chance that it settles its parent, to this power */
    float
        grain; /* a move's least quota grows by e to this power for each ply above the leaves... */
    float grain_plies;  /* ...up to this many */
    float knee, slope;  /* margin beyond the knee adds only `slope` a disc to the appeal */
    float reply_cost;   /* appeal lost for each doubling of the replies... */
    float reply_growth; /* ...and this much more for each ply left */
    float loyalty;      /* appeal of a move whose search has begun */
    float momentum;     /* and of one whose search is all but done */
    float overshoot;    /* how far past a leaf's bound its score is guessed to lie */
} Tuning;

/* Everything that a launch needs. The pointers are to the device's memory. */
typedef struct {
    Model model;
    TranspositionTable table;
    Tuning tuning;
    Pass pass;
    bool to_end;     /* the pass reaches the end of the game */
    bool every_move; /* plain: the root's moves do not share bounds */
    int round, plies;
    int root_count, root_quota;
    float doubt;      /* the tuning's, or less while there are too few jobs */
    int capacity;     /* of nodes, and of jobs */
    int solver_block; /* threads in a block of STEP_SOLVE_LEAVES, from `solver_shape` */
    const Root *roots;
    TreeCounts *counts;
    TreeNode *links;
    TreeEntry *entries;
    Odds *odds;
    uint32_t *claims; /* a hash table of `capacity` chosen nodes, to find repeats */
    void *cells;      /* the nodes' boards */
    void *jobs; /* rounds: the leaves; plain: each subtree's walker and frames; or PerftJobs */
} Tree;

typedef enum {
    STEP_EXPAND,
    STEP_CHOOSE,
    STEP_SOLVE_LEAVES,
    STEP_SEARCH_LEAVES,
    STEP_BACK_UP,
    STEP_LINE,
    STEP_PLAIN_PLANT,
    STEP_PLAIN_SPLIT,
    STEP_PLAIN_SEARCH,
    STEP_PERFT,
} TreeStep;

/* One generation of self-play, and the fit to it. */
typedef struct {
    Model model; /* its weights are `rounded` */
    uint64_t seed;
    int games;
    int depth, exact_empties; /* how the players search */
    float hindsight; /* how much of a label comes from how the game went on, not from the search */
    int first_game, batch; /* the games of one step of the fit */
    float rate;
    void *samples; /* area * games */
    int8_t *rounded;
    float *weights, *velocity;
    uint64_t *gradient; /* a weight's sum of errors << 24 | its count */
    uint64_t *errors;   /* for each number of empties, a sum of squares in 1/16 and a count */
} Training;

typedef enum { TRAIN_PLAY, TRAIN_GATHER, TRAIN_DESCEND, TRAIN_MEASURE } TrainStep;

typedef struct {
    size_t cell_bytes, job_bytes, walker_bytes, frame_bytes, sample_bytes;
    void (*load)(void); /* spares each kernel's first launch the time of loading it */
    /* On a GPU: the blocks of STEP_SOLVE_LEAVES for one multiprocessor of this card, with as many
     * of `threads` as its shared memory holds at once. */
    Shape (*solver_shape)(int threads);
    /* Both only start the work on a GPU. Any number of blocks covers it. */
    void (*launch)(TreeStep step, const Tree *tree, int ply, int blocks);
    void (*train)(TrainStep step, const Training *training);
} OthelloKernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const OthelloKernels othello_cpu_narrow, othello_cpu_wide;
extern const OthelloKernels othello_gpu_narrow, othello_gpu_wide; /* with WARPWALK_CUDA */
#ifdef __cplusplus
}
#endif
