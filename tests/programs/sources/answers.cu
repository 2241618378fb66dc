// A script's mistakes, in tensors. Usage: answers.cu SCENE [VARIANT [FILE]]; main lists the scenes.
// Each begins with noise, so that a small --max-size leaves only summaries of the rest.
#include <math.h>
#include <unistd.h>

#include "tensors.h"

enum { ROWS = 6, COLUMNS = 8, NOISE = 1 << 18 };

struct Pointers { // as PyTorch passes them
    float *data[2], factor;
};

__global__ void elementwise(Pointers p) {
    p.data[0][threadIdx.x] = p.data[1][threadIdx.x] * p.factor;
}

__global__ void masking(Pointers p, int masked_row) {
    int row = threadIdx.x / COLUMNS, column = threadIdx.x % COLUMNS;
    p.data[0][threadIdx.x] = column > row || row == masked_row ? -INFINITY : p.data[1][threadIdx.x];
}

__global__ void softmax(const float *x, float *p, int stride, int columns) {
    float sum = 0;
    for (int i = 0; i < columns; i++)
        sum += expf(x[blockIdx.x * stride + i]);
    p[blockIdx.x * columns + threadIdx.x] = expf(x[blockIdx.x * stride + threadIdx.x]) / sum;
}

__global__ void exponentiate(Pointers p, int stride) {
    p.data[0][blockIdx.x * blockDim.x + threadIdx.x] =
        expf(p.data[1][blockIdx.x * stride + threadIdx.x]);
}

// Its result lies column by column.
__global__ void share(Pointers p) {
    const float *row = p.data[1] + blockIdx.x * blockDim.x;
    double sum = 0;
    for (unsigned i = 0; i < blockDim.x; i++)
        sum += row[i];
    p.data[0][threadIdx.x * gridDim.x + blockIdx.x] = (float)(row[threadIdx.x] / sum);
}

__global__ void poke(float *x, int index, float value) {
    x[index] = value;
}

static size_t bytes(Tensor x) {
    return x.sizes[0] * x.sizes[1] * sizeof(float);
}

static Tensor upload(const float *host, int rows, int columns, int line) {
    operator_begin("_to_copy", line, {});
    Tensor x = empty(rows, columns);
    cudaMemcpy(x.data(), host, bytes(x), cudaMemcpyHostToDevice);
    operator_end({x});
    return x;
}

static Tensor input(float last) {
    float host[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        host[i] = i + 1 < ROWS * COLUMNS ? (float)(i * i % 23) / 7 : last;
    return upload(host, ROWS, COLUMNS, 2);
}

static void fetch(Tensor x) {
    float host[ROWS * COLUMNS];
    cudaMemcpy(host, x.data(), bytes(x), cudaMemcpyDeviceToHost);
}

// The first two columns: of the first row in 2D, and of two rows in each of some slices in 3D.
static void fetch_box(Tensor x, size_t slices) {
    float host[ROWS][2];
    size_t pitch = COLUMNS * sizeof(float);
    cudaMemcpy2D(host, sizeof *host, x.data(), pitch, sizeof *host, 1, cudaMemcpyDeviceToHost);
    cudaMemcpy3DParms box = {};
    box.dstPtr = {host, sizeof *host, 2, 2};
    box.srcPtr = {x.data(), pitch, COLUMNS, 3};
    box.extent = {sizeof *host, 2, slices};
    box.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&box);
}

// It leaves `litter` in a workspace.
static Tensor mul(Tensor x, float factor, int line, float litter = 0) {
    operator_begin("mul", line, {x.named("", "self")});
    Tensor out = empty(x.sizes[0], x.sizes[1]);
    float *workspace = (float *)pool_take(64);
    if (litter != 0)
        poke<<<1, 1>>>(workspace, 0, litter);
    elementwise<<<1, (unsigned)(bytes(x) / 4)>>>({{out.data(), x.data()}, factor});
    pool_give(workspace);
    operator_end({out});
    return out;
}

// It clears its workspace, and works there, before it has a result.
static Tensor sorted(Tensor x) {
    operator_begin("sort", 6, {x.named("", "self")});
    char *workspace = pool_take(64);
    cudaMemset(workspace, 0, 64);
    elementwise<<<1, 16>>>({{(float *)workspace, x.data()}, 0});
    Tensor out = empty(x.sizes[0], x.sizes[1]);
    elementwise<<<1, (unsigned)(bytes(x) / 4)>>>({{out.data(), x.data()}, 1});
    pool_give(workspace);
    operator_end({out});
    return out;
}

static Tensor masked(Tensor x, int row) {
    operator_begin("masked_fill", 4, {x.named("", "self")});
    Tensor out = empty(ROWS, COLUMNS);
    masking<<<1, ROWS * COLUMNS>>>({{out.data(), x.data()}}, row);
    operator_end({out});
    return out;
}

// As a Triton kernel.
static Tensor fused(Tensor x, int stride) {
    Tensor p = empty(x.sizes[0], x.sizes[1]);
    operator_begin("softmax", 5, {x.named("softmax.X", "X"), p.named("softmax.P", "P")},
                   "X,P,stride,columns");
    softmax<<<ROWS, (unsigned)x.sizes[1]>>>(x.data(), p.data(), stride, (int)x.sizes[1]);
    operator_end();
    return p;
}

static Tensor unfused(Tensor x) {
    unsigned columns = (unsigned)x.sizes[1];
    operator_begin("exp", 6, {x.named("", "self")});
    Tensor e = empty(ROWS, columns);
    exponentiate<<<ROWS, columns>>>({{e.data(), x.data()}}, (int)x.strides[0]);
    operator_end({e});
    operator_begin("div", 7, {e.named("", "self")});
    Tensor p = empty(columns, ROWS).transposed();
    share<<<ROWS, columns>>>({{p.data(), e.data()}});
    operator_end({p});
    pool_give(e.data());
    return p;
}

// How often the program has run before.
static int count_runs(const char *path) {
    FILE *file = fopen(path, "a");
    int runs = (int)ftell(file);
    fputc('.', file);
    fclose(file);
    return runs;
}

int main(int argc, char **argv) {
    const char *scene = argv[1], *variant = argc > 2 ? argv[2] : "";
    auto is = [=](const char *name) { return !strcmp(scene, name) || !strcmp(variant, name); };
    int runs = argc > 3 ? count_runs(argv[3]) : 0;
    static uint32_t noise[NOISE / 4];
    for (uint32_t i = 0, state = 1; i < NOISE / 4; i++)
        noise[i] = (state = state * 1664525 + 1013904223) >> 2;
    pool_create(1 << 20);
    if (runs) // which moves all the others
        pool_take(512);
    upload((float *)noise, 1, NOISE / 4, 1);
    Tensor x = input(is("upload") ? (float)runs : is("overflow") ? 100.f + (float)runs : 1);
    if (is("attention")) {
        int row = is("bug") || (is("once") && !runs) ? 3 : -1;
        Tensor scores = masked(mul(x, 1, 3, is("litter") ? NAN : 0), row);
        fetch(mul(fused(scores, COLUMNS), 2, 8));
    }
    if (is("sort"))
        fetch(sorted(x));
    if (is("overflow"))
        fetch(unfused(x));
    if (is("view")) {
        x.sizes[1] = 5;
        fetch(is("library") ? unfused(x) : fused(x, is("bug") ? 5 : COLUMNS));
    }
    if (is("dropped")) {
        for (int i = 0; i < 3; i++)
            pool_give((is("library") ? unfused(x) : fused(x, 5)).data());
        fetch(x);
    }
    if (is("steady")) {
        float factor = is("race") ? 1 + (float)(runs % 2) / 0x1p20f : 1;
        fetch(mul(mul(mul(x, 2, 3, is("litter") ? 1.f + (float)runs : 0), factor, 4), 3, 5));
    }
    if (is("turned")) {
        operator_begin("mul", 3, {x});
        Tensor out = is("bug") ? empty(COLUMNS, ROWS).transposed() : empty(ROWS, COLUMNS);
        elementwise<<<1, ROWS * COLUMNS>>>({{out.data(), x.data()}, 2});
        operator_end({out});
    }
    if (is("boxes")) {
        float host[ROWS * COLUMNS] = {};
        Tensor y = mul(x, is("nan") ? NAN : 2, 3);
        fetch_box(y, is("short") ? 1 : 2);
        pool_give(y.data());
        host[is("inside") ? 1 : 2] = is("inside") || is("outside");
        y = upload(host, ROWS, COLUMNS, 4);
        fetch_box(y, 2);
        pool_give(y.data());
        fetch(mul(x, 3, 5));
    }
    if (is("overrun")) {
        operator_begin("poke", 9, {x.named("", "X")}, "X,index,value");
        poke<<<1, 1>>>(x.data(), ROWS * COLUMNS, 0);
        operator_end();
    }
    return cudaDeviceSynchronize();
}
