/* What short_grid.cu should compute. */
#include <warpwalk.h>

enum { N = 50 };

static float image[N][N], half[N][N], soft[N][N];

static int inside(int place) {
    return place < 0 ? 0 : place >= N ? N - 1 : place;
}

static void blur(float in[N][N], float out[N][N], int dx, int dy) {
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            out[y][x] = (in[inside(y - dy)][inside(x - dx)] + in[y][x] +
                         in[inside(y + dy)][inside(x + dx)]) /
                        3;
    warpwalk_step("blur");
}

int main(void) {
    warpwalk_buffer("image", image, WARPWALK_F32, N, N);
    warpwalk_buffer("half", half, WARPWALK_F32, N, N);
    warpwalk_buffer("soft", soft, WARPWALK_F32, N, N);
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            image[y][x] = (float)((x - 18) * (x - 18) + (y - 30) * (y - 30) < 200 ? 100 : x + y);
    warpwalk_step("paint");
    blur(image, half, 1, 0);
    blur(half, soft, 0, 1);
    return 0;
}
