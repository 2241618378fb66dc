// Tensors in a pool. Usage: tensors.cu MODE [NUMBER]; main lists the modes.
#include <thread>

#include "tensors.h"

struct Pointers { // as PyTorch passes them
    char *data[2];
};

__global__ void elementwise(Pointers p, float factor, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        ((float *)p.data[0])[i] = ((float *)p.data[1])[i] * factor;
}

__global__ void to_index(Pointers p, int count) {
    if ((int)threadIdx.x < count)
        ((int64_t *)p.data[0])[threadIdx.x] = -(int64_t)((float *)p.data[1])[threadIdx.x];
}

__global__ void normalise(const float *x, float *p, int stride, int columns) {
    p[blockIdx.x * columns + threadIdx.x] =
        x[blockIdx.x * stride + threadIdx.x] / x[blockIdx.x * stride];
}

__global__ void past_the_tile(float *x) {
    __shared__ float tile[2];
    tile[0] = 1;
    x[threadIdx.x] = tile[0] + 0 * ((volatile float *)tile)[1];
}

__global__ void poke(float *x, int index, float value) {
    x[index] = value;
}

__global__ void poke_through(float **table, float value) {
    *table[0] = value;
}

__global__ void flag_byte(unsigned *word) {
    atomicOr(word, 1);
}

static int count(Tensor x) {
    return (int)(x.sizes[0] * x.sizes[1]);
}

static Tensor counting(int rows, int columns, float first) {
    Tensor x = empty(rows, columns);
    float *host = (float *)malloc(count(x) * sizeof *host);
    for (int i = 0; i < count(x); i++)
        host[i] = first + (float)i;
    cudaMemcpy(x.data(), host, count(x) * sizeof *host, cudaMemcpyHostToDevice);
    free(host);
    return x;
}

// Its result has the strides of its input.
static Tensor mul(Tensor x, float factor, int line) {
    operator_begin("mul", line, {x.named("", "self")});
    Tensor out = x.named("");
    out.address = (uint64_t)pool_take(count(x) * sizeof(float));
    elementwise<<<1, 32>>>({{out.data<char>(), x.data<char>()}}, factor, count(x));
    operator_end({out});
    return out;
}

static Tensor indices(Tensor x, int line) {
    operator_begin("to", line, {x});
    Tensor out = empty<int64_t>(x.sizes[0], x.sizes[1], WARPWALK_I64);
    to_index<<<1, 32>>>({{out.data<char>(), x.data<char>()}}, count(x));
    operator_end({out});
    return out;
}

// As a Triton kernel, of the first `columns` of each row.
static Tensor normalised(Tensor x, int columns, int line) {
    Tensor p = empty(x.sizes[0], columns);
    x.sizes[1] = columns;
    operator_begin("normalise", line, {x.named("normalise.X", "X"), p.named("normalise.P", "P")},
                   "X,P,stride,columns");
    normalise<<<(unsigned)x.sizes[0], columns>>>(x.data(), p.data(), (int)x.strides[0], columns);
    operator_end();
    return p;
}

// With a `first` of 0, launch 2 divides 0 by 0.
static void train(float first) {
    Tensor weight = counting(2, 4, first);
    describe(weight.named("layer.weight"));
    for (int step = 0; step < 2; step++) {
        Tensor h = mul(weight, 2, 10), p = normalised(h, 3, 11);
        pool_give(h.data());
        Tensor t = mul(p.transposed(), -1, 12), i = indices(weight, 13);
        for (Tensor done : {p, t, i})
            pool_give(done.data());
    }
}

static void many(int steps) {
    static Tensor live[1000];
    for (Tensor &tensor : live)
        tensor = counting(1, 4, 1);
    for (int i = 0; i < steps; i++) {
        Tensor old = live[i % 1000];
        live[i % 1000] = mul(old, 2, 20);
        pool_give(old.data());
    }
}

static void tuned(int trials) {
    Tensor x = empty(1, 4);
    hook("warpwalk_record_aside", 1);
    for (int i = 0; i < trials; i++) {
        char *scratch = pool_take(64);
        cudaMemset(scratch, 0, 64);
        auto trial = [&] { poke<<<1, 1>>>(x.data(), 1, 7); };
        if (i % 2)
            std::thread(trial).join(); // as XLA does
        else
            trial();
        pool_give(scratch);
    }
    hook("warpwalk_record_aside", -1);
    struct Place {
        char name[96], file[256];
        int32_t line;
    };
    void (*ask)(Place *) = [](Place *place) { *place = {"raw", "/tmp/tuned.py", 5}; };
    hook("warpwalk_record_caller", ask);
    poke<<<1, 1>>>(x.data(), 1, 7);
    hook("warpwalk_record_caller", (decltype(ask))nullptr);
    hook("warpwalk_record_caller", ask);
    counting(1, 1, 3);
}

// Nothing here is a mistake.
static void habits() {
    Tensor x = counting(1, 4, 1);
    char *flags = pool_take(1);
    cudaMemset(flags, 0, 1);
    flag_byte<<<1, 1>>>((unsigned *)flags);
    operator_begin("mm", 30, {x});
    char *workspace = pool_take(64);
    elementwise<<<1, 32>>>({{x.data<char>(), workspace}}, 0, 4);
    past_the_tile<<<1, 1>>>((float *)workspace);
    operator_end({x});
    train(1);
}

static void table() {
    Tensor x = counting(1, 4, 1), pointers = empty<float *>(1, 1, WARPWALK_I64);
    describe(x.named("x"));
    cudaMemcpy(pointers.data(), &x.address, sizeof x.address, cudaMemcpyHostToDevice);
    poke_through<<<1, 1>>>(pointers.data<float *>(), 9);
    operator_begin("hidden", 70, {pointers});
    poke_through<<<1, 1>>>(pointers.data<float *>(), 8);
    operator_end();
    float host;
    cudaMemcpy(&host, x.data(), sizeof host, cudaMemcpyDeviceToHost);
}

static void mistakes() {
    Tensor x = counting(1, 4, 1), gone = counting(1, 4, 1), fresh = empty(1, 4);
    describe(x.named("x"));
    describe(gone.named("gone"));
    describe(fresh.named("fresh"));
    poke<<<1, 1>>>(x.data(), 4, 5);
    pool_give(gone.data());
    poke<<<1, 1>>>(x.data(), 128, 5);
    poke<<<1, 1>>>(gone.data(), 0, 6);
    hook("warpwalk_record_aside", 1);
    poke<<<1, 1>>>(x.data(), 0, 5);
    hook("warpwalk_record_aside", -1);
    mul(fresh, 2, 40);
}

// A tensor in a graph's pool is used after it was freed, first in part and then whole.
static void revived() {
    Tensor x = {0, WARPWALK_F32, 2, {1, 2}, {4, 1}, "", ""};
    cudaMalloc((void **)&x.address, 1024);
    hook("warpwalk_record_graph_allocated", x.data(), (size_t)16);
    hook("warpwalk_record_freed", x.data());
    for (int columns : {2, 4, 2}) {
        x.sizes[1] = columns;
        operator_begin("fill_", 60, {x});
        poke<<<1, 1>>>(x.data(), columns - 1, (float)columns);
        operator_end({x});
    }
}

static void boxes() {
    Tensor x = counting(4, 4, 1);
    float host[2][3];
    describe(x.named("x"));
    counting(1, 1, 0);
    cudaMemcpy2D(host, sizeof *host, x.data() + 1, 16, 8, 2, cudaMemcpyDeviceToHost);
    cudaMemcpy3DParms box = {};
    box.srcPtr = {host, sizeof *host, 3, 1};
    box.dstPtr = {x.data(), 16, 4, 2};
    box.dstPos = {4, 1, 0};
    box.extent = {8, 1, 2};
    box.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&box);
}

// Launches on small tensors beside a large one, with a checkpoint between.
static void large() {
    Tensor x = counting(1, 4, 1);
    hook("warpwalk_record_aside", 1);
    pool_give(pool_take((256 << 20) + 1));
    hook("warpwalk_record_aside", -1);
    poke<<<1, 1>>>(x.data(), 0, 1);
    pool_take((128 << 20) + 1);
    warpwalk_buffer("x", x.data(), WARPWALK_F32, 1, 4);
    Tensor y = mul(x, 2, 50);
    warpwalk_checkpoint("between");
    mul(y, 2, 51);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "train";
    int number = argc > 2 ? atoi(argv[2]) : 0;
    auto is = [=](const char *name) { return !strcmp(mode, name); };
    pool_create(is("large") ? 257 << 20 : 1 << 20);
    if (is("train") || is("nan")) {
        pool_take(512 * number + 1); // which moves all the others
        train(is("train"));
    }
    if (is("many"))
        many(number);
    if (is("tuned"))
        tuned(number);
    if (is("habits"))
        habits();
    if (is("table"))
        table();
    if (is("mistakes"))
        mistakes();
    if (is("revived"))
        revived();
    if (is("boxes"))
        boxes();
    if (is("large"))
        large();
    return cudaDeviceSynchronize();
}
