/* Boards written square by square. */
#include "boards/formats/cells.h"

int cells_color(char symbol) {
    enum { DARK = BLACK + 1, LIGHT = WHITE + 1, EMPTY = NOBODY + 1 };
    static const uint8_t kinds[256] = {
        ['X'] = DARK,  ['x'] = DARK,  ['*'] = DARK,  ['B'] = DARK,  ['b'] = DARK,  ['O'] = LIGHT,
        ['o'] = LIGHT, ['W'] = LIGHT, ['w'] = LIGHT, ['-'] = EMPTY, ['.'] = EMPTY, ['_'] = EMPTY,
    };
    return kinds[(unsigned char)symbol] - 1;
}

bool cells_add(Cells *cells, Span word) {
    for (size_t i = 0; i < word.size; i++) {
        int color = cells_color(word.data[i]);
        if (color < 0)
            return false;
        if (cells->count + i < sizeof cells->colors)
            cells->colors[cells->count + i] = (uint8_t)color;
    }
    cells->count += word.size;
    return true;
}

void cells_set_start(const Cells *cells, int width, int height, Color mover, Reader *reader) {
    Position start = {.mover = mover, .width = width, .height = height};
    for (int row = 0; row < height; row++) {
        unsigned discs[2] = {0};
        for (int column = 0; column < width; column++) {
            discs[BLACK] |= (unsigned)(cells->colors[row * width + column] == BLACK) << column;
            discs[WHITE] |= (unsigned)(cells->colors[row * width + column] == WHITE) << column;
        }
        for (Color color = BLACK; color <= WHITE; color++)
            start.discs[color] |= (Squares)discs[color] << square_at(0, row);
    }
    reader_set_start(reader, &start);
}
