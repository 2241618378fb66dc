/* Boards written square by square, as in OBF, GGF and diagrams. */
#pragma once

#include "boards/formats/reader.h"

typedef struct {
    uint8_t colors[BOARD_MAX_SQUARES + 1]; /* the squares from a1, and perhaps the side to move */
    size_t count;                          /* may be more than were kept */
} Cells;

/* The colour that a character stands for, NOBODY for an empty square, or -1. */
int cells_color(char symbol);
/* Adds the characters of `word`. False, with none added, if one of them is no square. */
bool cells_add(Cells *cells, Span word);
/* Starts the open game from the first `width` x `height` cells. */
void cells_set_start(const Cells *cells, int width, int height, Color mover, Reader *reader);
