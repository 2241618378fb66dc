/* Counting the lines of play below one position, as the work of one thread. */
#pragma once

#include "kernels/othello/kernels.h"
#include "kernels/othello/setting.h"

/* Lines of 1 to LEAF_MAX_DEPTH plies. A forced pass is a ply; a finished game is one line. */
PORTABLE uint64_t perft_count(const Setting *setting, Board board, int depth) {
    Board boards[LEAF_MAX_DEPTH];
    Bits untried[LEAF_MAX_DEPTH];
    uint64_t lines = 0;
    for (int ply = 0;;) {
        Bits moves = board_moves(board, setting->squares);
        if (ply + 1 == depth) {
            lines += (uint64_t)larger(bits_count(moves), 1);
        } else if (moves || board_moves(board_pass(board), setting->squares)) {
            boards[ply] = board, untried[ply++] = moves;
            if (!moves) {
                board = board_pass(board);
                continue;
            }
        } else {
            lines++;
        }
        while (ply && !untried[ply - 1])
            ply--;
        if (!ply)
            return lines;
        board = board_play(boards[ply - 1], bits_first(untried[ply - 1]));
        untried[ply - 1] &= untried[ply - 1] - 1;
    }
}

PORTABLE void perft_root(const Tree *tree, const Setting *setting, int root) {
    Board board = board_of_squares(tree->roots[root].mine, tree->roots[root].theirs);
    tree->links[root].work = perft_count(setting, board, tree->pass.depth);
}
