/* What softmax.cu should compute. Doubles do not overflow here. */
#include <math.h>
#include <warpwalk.h>

enum { ROWS = 16, COLUMNS = 32 };

static float scores[ROWS][COLUMNS], shares[ROWS][COLUMNS];

static void softmax(const float *row, float *out) {
    double sum = 0;
    for (int i = 0; i < COLUMNS; i++)
        sum += exp((double)row[i]);
    for (int i = 0; i < COLUMNS; i++)
        out[i] = (float)(exp((double)row[i]) / sum);
}

int main(void) {
    warpwalk_buffer("scores", scores, WARPWALK_F32, ROWS, COLUMNS);
    warpwalk_buffer("shares", shares, WARPWALK_F32, ROWS, COLUMNS);
    for (int scale = 1; scale <= 4; scale *= 2) {
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                scores[row][column] = (float)(scale * ((row == 11 ? 30 : row) + column / 16.0));
        warpwalk_step("score");
        for (int row = 0; row < ROWS; row++)
            softmax(scores[row], shares[row]);
        warpwalk_step("softmax");
    }
    return 0;
}
