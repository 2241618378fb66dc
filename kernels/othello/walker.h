/* Alpha-beta for one GPU thread: a loop in place of recursion.
 *
 * Every step plays one move and lists the replies, whether to visit the position or only to rank
 * it, so the threads of a warp run the costly instructions together wherever each is in its tree.
 */
#pragma once

#include "kernels/othello/evaluate.h"

enum {
    WALK_RANKED = 4,       /* moves put in order at a node; the rest go by parity */
    WALK_RANK_EMPTIES = 6, /* with fewer, ranking costs more steps than it saves */
    WALK_RANK_DEPTH = 2,   /* the same, before the end of the game is in sight */
    WALK_NO_SCORE = -127,
};

/* A position on the path from the root, after any forced pass. */
typedef struct {
    Board board;
    Bits untried, odd_quarters;
    uint32_t order; /* the ranked moves, a byte each from the lowest, as bit index + 1 */
    int8_t alpha, beta, best;
    bool passed;
} WalkFrame;

typedef struct {
    Board board; /* the position being visited */
    Bits odd_quarters;
    int alpha, beta;
    bool passed;
    bool arrived; /* `board` is set, so the next step plays no move */
    int depth;    /* from the root, in discs placed */
    int top;      /* the last frame in use */
    Bits unranked;
    uint32_t ranks[WALK_RANKED]; /* cost << 8 | bit index + 1, cheapest first */
    int root_move;               /* the one being searched */
    int value, best_move;        /* the result: fail-soft, and a bit index */
} Walker;

/* `depth` is at least 1 and at most the number of empty squares. The walk needs as many frames. */
PORTABLE Walker walker_start(const Setting *setting, Board board, int alpha, int beta, int depth) {
    Walker walker = {board, setting_odd_quarters(setting, board),
                     alpha, beta,
                     false, true,
                     depth, -1,
                     0,     {0, 0, 0, 0},
                     -1,    0,
                     -1};
    return walker;
}

/* The score with one square left, for a mover whose `moves` are that square or none. */
PORTABLE int last_move_score(const Setting *setting, Board board, Bits moves) {
    int square = bits_first(board_empty(board, setting->squares));
    int turned = flips_last_count(square, moves ? board.mine : board.theirs);
    int lead = 2 * bits_count(board.mine) - setting->area + 1;
    if (!turned)
        return lead > 0 ? lead + 1 : lead - 1;
    return moves ? lead + 2 * turned + 1 : lead - 2 * turned - 1;
}

/* Fastest first: what a move that allows `replies` is likely to cost. Never negative. */
PORTABLE int endgame_cost(const Setting *setting, Bits move, Bits odd_quarters, Bits replies) {
    return 4 * bits_count(replies) + (replies & setting->corners ? 5 : 0) +
           (move & setting->corners ? 0 : 4) + (move & setting->diagonal_to_corners ? 2 : 0) +
           (move & odd_quarters ? 0 : 3);
}

PORTABLE int walker_pick(const Setting *setting, Walker *walker, WalkFrame *frame) {
    if (walker->unranked)
        return bits_first(walker->unranked);
    Bits choice = frame->untried;
    if (choice & frame->odd_quarters)
        choice &= frame->odd_quarters;
    if (choice & setting->corners)
        choice &= setting->corners;
    int square = frame->order ? (int)(frame->order & 255) - 1 : bits_first(choice);
    frame->order >>= 8;
    frame->untried ^= (Bits)1 << square;
    if (walker->top == 0)
        walker->root_move = square;
    return square;
}

PORTABLE void walker_rank(Walker *walker, WalkFrame *frame, int square, int cost) {
    uint32_t rank = (uint32_t)cost << 8 | (uint32_t)(square + 1), order = 0;
    UNROLLED
    for (int i = 0; i < WALK_RANKED; i++) {
        uint32_t held = walker->ranks[i];
        walker->ranks[i] = rank < held ? rank : held;
        rank = rank < held ? held : rank;
        order |= (walker->ranks[i] & 255) << 8 * i;
    }
    walker->unranked &= walker->unranked - 1;
    frame->order = order;
}

PORTABLE void walker_descend(Walker *walker, WalkFrame *frames, Bits moves, bool rank) {
    WalkFrame frame = {
        walker->board,        moves,         walker->odd_quarters, 0, (int8_t)walker->alpha,
        (int8_t)walker->beta, WALK_NO_SCORE, walker->passed};
    frames[++walker->top] = frame;
    walker->unranked = rank && (moves & (moves - 1)) ? moves : 0;
    UNROLLED
    for (int i = 0; i < WALK_RANKED; i++)
        walker->ranks[i] = 0xffffff00;
}

PORTABLE void walker_pass(Walker *walker) {
    int alpha = walker->alpha;
    walker->board = board_pass(walker->board);
    walker->alpha = -walker->beta;
    walker->beta = -alpha;
    walker->passed = walker->arrived = true;
}

/* Hands a position's value up the path as far as it settles things. True if it settles the root. */
PORTABLE bool walker_return(Walker *walker, WalkFrame *frames, int value) {
    for (; walker->top >= 0; walker->top--) {
        WalkFrame *frame = frames + walker->top;
        int best = (int)frame->best;
        if (-value > best) {
            frame->best = (int8_t)(best = -value);
            if (walker->top == 0)
                walker->best_move = walker->root_move;
        }
        if (frame->untried && best < frame->beta)
            return false;
        value = frame->passed ? -best : best;
    }
    walker->value = value;
    return true;
}

/* Visits or ranks one position. True when the walk is over. `to_end` says that its depth is the
 * number of empty squares; pass a constant, so that the other half is compiled away. */
PORTABLE bool walker_step(const Setting *setting, Walker *walker, WalkFrame *frames, bool to_end) {
    int square = 0;
    if (!walker->arrived) {
        WalkFrame *frame = frames + walker->top;
        square = walker_pick(setting, walker, frame);
        walker->board = board_play(frame->board, square);
        walker->odd_quarters = frame->odd_quarters ^ setting_quarter(setting, (Bits)1 << square);
        walker->alpha = -frame->beta;
        walker->beta = -larger(frame->alpha, frame->best);
        walker->passed = false;
    }
    walker->arrived = false;
    Bits moves = board_moves(walker->board, setting->squares);
    int depth = walker->depth - walker->top - 1, value = 0;
    if (!to_end && moves && (walker->unranked || depth == 0))
        value = evaluate(setting, walker->board, moves);

    if (walker->unranked) {
        int cost = to_end ? endgame_cost(setting, (Bits)1 << square, ~walker->odd_quarters, moves)
                          : (moves ? value - WALK_NO_SCORE : 0);
        walker_rank(walker, frames + walker->top, square, cost);
        return false;
    }
    if (to_end && depth == 1) {
        value = last_move_score(setting, walker->board, moves);
    } else if (moves && depth > 0) {
        walker_descend(walker, frames, moves,
                       depth >= (to_end ? WALK_RANK_EMPTIES : WALK_RANK_DEPTH));
        return false;
    } else if (!moves && !walker->passed) {
        walker_pass(walker);
        return false;
    } else if (!moves) {
        value = board_score(walker->board, setting->area);
    }
    return walker_return(walker, frames, walker->passed ? -value : value);
}
