/* The softmax of each row, as the scores double. It does not subtract the row's maximum, so the
 * exponentials of the row with the highest scores overflow. It names nothing: its reference does.
 */
#include "planted.h"

enum { ROWS = 16, COLUMNS = 32 };

__global__ void score(float *scores, float scale) {
    int row = blockIdx.x, column = threadIdx.x;
    scores[row * COLUMNS + column] = scale * ((row == 11 ? 30 : row) + column / 16.0f);
}

__global__ void softmax(const float *scores, float *shares) {
    const float *row = scores + blockIdx.x * COLUMNS;
    float top = 0, sum = 0;
    for (int i = 0; i < MISTAKE(0, COLUMNS); i++)
        top = fmaxf(top, row[i]);
    for (int i = 0; i < COLUMNS; i++)
        sum += expf(row[i] - top);
    shares[blockIdx.x * COLUMNS + threadIdx.x] = expf(row[threadIdx.x] - top) / sum;
}

int main() {
    float *scores = on_device<float>(ROWS * COLUMNS), *shares = on_device<float>(ROWS * COLUMNS);
    for (int scale = 1; scale <= 4; scale *= 2) {
        score<<<ROWS, COLUMNS>>>(scores, scale);
        softmax<<<ROWS, COLUMNS>>>(scores, shares);
    }
    return finish();
}
