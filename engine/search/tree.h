/* The top of a search tree, for people to look at.
 *
 * A search hands one to its progress callback. A watched search holds the same in two buffers of
 * 64-bit integers, "summary" (one row) and "top" (SEARCH_TOP_NODES rows), beside "board" (height by
 * width bytes, each a Color) and its working buffers. Every score here is for the root's mover. */
#pragma once

#include <stdint.h>

enum { SEARCH_TOP_NODES = 512, SEARCH_TOP_PLIES = 3 };

typedef enum {
    BRANCH_WAITING,   /* undecided, and not searched in this round: a better one may spare it */
    BRANCH_SEARCHING, /* undecided, and given work in this round */
    BRANCH_SEARCHED,  /* its bounds answer the present question */
    BRANCH_CUT,       /* undecided and not needed: its sibling `cut_by` settled their parent */
} BranchState;

/* Row 0 is the root. A node's children are next to each other, after it, in the order of their
 * squares. The root's are all here, and deeper ones as far as there is room and they exist. */
typedef struct {
    int64_t parent;       /* a row; -1 for the root */
    int64_t move;         /* the square played to get here, or MOVE_PASS */
    int64_t player;       /* the Color that played it */
    int64_t lower, upper; /* bounds in this pass; -area and +area when nothing is known */
    int64_t guess;        /* the best estimate */
    int64_t state;        /* a BranchState */
    int64_t cut_by;       /* for BRANCH_CUT: a row */
    int64_t leaves;       /* jobs that it was given in this round */
    int64_t all_leaves;   /* and in the whole pass */
    int64_t nodes;        /* positions visited below it in this pass; the root's children only */
    int64_t minimax;      /* positions that plain minimax would visit there; likewise */
} SearchBranch;

typedef enum {
    SEARCH_PHASE_SPLIT,   /* plain: one more ply of the tree is laid out */
    SEARCH_PHASE_CHOOSE,  /* rounds: one level picks the children worth searching */
    SEARCH_PHASE_LEAVES,  /* both: each thread searches a subtree */
    SEARCH_PHASE_BACK_UP, /* both: bounds move towards the root */
    SEARCH_PHASE_EXPAND,  /* rounds: one level's nodes are made, looked up and guessed at */
    SEARCH_PHASE_THREADS, /* the CPU's principal-variation search, which has no launches */
} SearchPhase;

#define SEARCH_NO_QUESTION 1000

typedef struct {
    int64_t mover;      /* the root's Color */
    int64_t empties;    /* at the root: a pass this deep reaches the end of the game */
    int64_t depth;      /* of this pass */
    int64_t confidence; /* of this pass, in percent */
    int64_t round;      /* from 1, over the whole search */
    int64_t phase;      /* a SearchPhase */
    int64_t ply;        /* the level of the tree that this launch worked on; -1 for all */
    /* Rounds ask "is the root above this number?"; otherwise SEARCH_NO_QUESTION. */
    int64_t question;
    int64_t best;            /* the row of the best move so far; 0 if there is none yet */
    int64_t leaves;          /* jobs in this round */
    int64_t kept, freed;     /* nodes of this round's tree, and of earlier rounds' trees, let go */
    int64_t nodes;           /* positions visited in this pass */
    int64_t all_nodes;       /* and in the whole search */
    int64_t minimax;         /* positions that plain minimax would visit; at most INT64_MAX */
    int64_t minimax_counted; /* 1: the minimax figures are counts; 0: estimates by sampling */
    int64_t rows;            /* of `top` in use */
} SearchSummary;

typedef struct SearchTree {
    SearchSummary summary;
    SearchBranch top[SEARCH_TOP_NODES];
} SearchTree;
