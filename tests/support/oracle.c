/* The rules in the words of the rule book. */
#include "tests/support/oracle.h"

Grid oracle_start(int size) {
    Grid grid = {.width = 4 + size % 4 * 2, .height = 4 + size / 4 * 2, .mover = BLACK};
    for (int row = 0; row < BOARD_MAX_SIDE; row++)
        for (int column = 0; column < BOARD_MAX_SIDE; column++)
            grid.cells[row][column] = NOBODY;
    int right = grid.width / 2, lower = grid.height / 2;
    grid.cells[lower - 1][right - 1] = grid.cells[lower][right] = WHITE;
    grid.cells[lower - 1][right] = grid.cells[lower][right - 1] = BLACK;
    return grid;
}

Grid oracle_scatter(int size, uint64_t *seed) {
    Grid grid = oracle_start(size);
    uint64_t empty = suite_random(seed) % 50, black = suite_random(seed) % 101;
    for (int row = 0; row < grid.height; row++)
        for (int column = 0; column < grid.width; column++)
            grid.cells[row][column] = suite_random(seed) % 100 < empty   ? NOBODY
                                      : suite_random(seed) % 100 < black ? BLACK
                                                                         : WHITE;
    return suite_random(seed) % 2 ? grid : oracle_passed(grid);
}

static bool holds(const Grid *grid, int column, int row, Color color) {
    return column >= 0 && column < grid->width && row >= 0 && row < grid->height &&
           grid->cells[row][column] == color;
}

bool oracle_play(Grid *grid, int column, int row) {
    Color mover = grid->mover, other = mover == BLACK ? WHITE : BLACK;
    bool flipped = false;
    for (int way = 0; way < 9 && holds(grid, column, row, NOBODY); way++) {
        int across = way % 3 - 1, down = way / 3 - 1, steps = 1;
        while (holds(grid, column + steps * across, row + steps * down, other))
            steps++;
        if (holds(grid, column + steps * across, row + steps * down, mover))
            for (; --steps; flipped = true)
                grid->cells[row + steps * down][column + steps * across] = mover;
    }
    if (flipped) {
        grid->cells[row][column] = mover;
        grid->mover = other;
    }
    return flipped;
}

Grid oracle_passed(Grid grid) {
    grid.mover = grid.mover == BLACK ? WHITE : BLACK;
    return grid;
}

bool oracle_can_move(const Grid *grid) {
    Grid copy = *grid;
    for (int i = 0; i < grid->width * grid->height; i++)
        if (oracle_play(&copy, i % grid->width, i / grid->width))
            return true;
    return false;
}

int oracle_score(const Grid *grid) {
    int counts[NOBODY + 1] = {0};
    for (int i = 0; i < grid->width * grid->height; i++)
        counts[grid->cells[i / grid->width][i % grid->width]]++;
    int lead = (counts[BLACK] - counts[WHITE]) * (grid->mover == BLACK ? 1 : -1);
    return lead + ((lead > 0) - (lead < 0)) * counts[NOBODY];
}

uint64_t oracle_perft(const Grid *grid, int depth) {
    if (!depth)
        return 1;
    uint64_t count = 0;
    Grid next = *grid;
    for (int i = 0; i < grid->width * grid->height; i++)
        if (oracle_play(&next, i % grid->width, i / grid->width)) {
            count += oracle_perft(&next, depth - 1);
            next = *grid;
        }
    if (count)
        return count;
    next = oracle_passed(*grid);
    return oracle_can_move(&next) ? oracle_perft(&next, depth - 1) : 1;
}

Position oracle_position(const Grid *grid) {
    Position position = {.mover = grid->mover, .width = grid->width, .height = grid->height};
    for (int row = 0; row < grid->height; row++)
        for (int column = 0; column < grid->width; column++)
            if (grid->cells[row][column] != NOBODY)
                position.discs[grid->cells[row][column]] |= squares_of(square_at(column, row));
    return position;
}

static void visit_game(Grid grid, uint64_t *seed, void (*check)(const Grid *grid)) {
    for (int passes = 0; passes < 2;) {
        check(&grid);
        passes = oracle_can_move(&grid) ? 0 : passes + 1;
        if (passes)
            grid = oracle_passed(grid);
        for (bool played = passes; !played;) {
            int square = (int)(suite_random(seed) % BOARD_MAX_SQUARES);
            played = oracle_play(&grid, square % BOARD_MAX_SIDE, square / BOARD_MAX_SIDE);
        }
    }
}

void oracle_visit(void (*check)(const Grid *grid)) {
    uint64_t seed = 1;
    for (int size = 0; size < ORACLE_SIZES; size++) {
        for (int game = 0; game < 5; game++)
            visit_game(oracle_start(size), &seed, check);
        for (int i = 0; i < 300; i++) {
            Grid grid = oracle_scatter(size, &seed);
            check(&grid);
        }
    }
}
