/* Heat spreading on a plate, with a mistake for the viewer to find: a cell with no mass divides 0
 * by 0. */
#include <warpwalk.h>

enum { ROWS = 96, COLUMNS = 128, SWEEPS = 12, LEVELS = 32 };

static float plate[ROWS][COLUMNS], next[ROWS][COLUMNS], mass[ROWS][COLUMNS];
static int levels[LEVELS];

static float hill(int row, int column, int top_row, int top_column, float width) {
    int down = row - top_row, across = column - top_column;
    return width / (width + (float)(down * down + across * across));
}

static void diffuse(void) {
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            next[i][j] =
                (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]) / 4;
    warpwalk_step("diffuse");
}

static void weigh(void) {
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            plate[i][j] = next[i][j] * mass[i][j] / mass[i][j];
    warpwalk_step("weigh");
}

static void count_levels(void) {
    memset(levels, 0, sizeof levels);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            if (plate[i][j] >= 0)
                levels[(int)(plate[i][j] / 4)]++;
    warpwalk_step("count_levels");
}

int main(void) {
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            plate[i][j] = 80 * hill(i, j, 36, 84, 400) + 55 * hill(i, j, 66, 32, 200);
            mass[i][j] = 1;
        }
    warpwalk_buffer("plate", plate, WARPWALK_F32, ROWS, COLUMNS);
    warpwalk_buffer("next", next, WARPWALK_F32, ROWS, COLUMNS);
    warpwalk_buffer("mass", mass, WARPWALK_F32, ROWS, COLUMNS);
    warpwalk_buffer("levels", levels, WARPWALK_I32, 1, LEVELS);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        mass[60][90] = sweep < 5;
        diffuse();
        weigh();
        if (sweep % 4 == 3)
            count_levels();
    }
    return 0;
}
