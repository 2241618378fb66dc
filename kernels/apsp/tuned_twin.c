/* The steps of tuned.cu on the CPU's threads, in the widest vectors that it has. */
#include <string.h>

#include "kernels/apsp/tuned.h"

/* A strip of each of the pivot's rows fits in the first cache. A vector of cells stays in a
 * register while a group of stops is tried on it. */
enum { STRIP_BYTES = 256, GROUP = 8, THREADS_FROM_VERTICES = 256 };
#define INLINE static inline __attribute__((always_inline))

/* Defines `name` to run `name##_body`, which is compiled for each kind of vector. VECTORISED cannot
 * ask for avx512bw, which 16-bit lengths need. */
#ifdef __x86_64__
#define WITH_VECTORS(name, parameters, ...) WITH_VECTORS_OF(name, parameters, __VA_ARGS__)
#define WITH_VECTORS_OF(name, parameters, ...)                                                     \
    __attribute__((target("avx512bw"))) static void name##_avx512 parameters {                     \
        name##_body(__VA_ARGS__);                                                                  \
    }                                                                                              \
    __attribute__((target("avx2"))) static void name##_avx2 parameters {                           \
        name##_body(__VA_ARGS__);                                                                  \
    }                                                                                              \
    static void name parameters {                                                                  \
        if (__builtin_cpu_supports("avx512bw"))                                                    \
            name##_avx512(__VA_ARGS__);                                                            \
        else if (__builtin_cpu_supports("avx2"))                                                   \
            name##_avx2(__VA_ARGS__);                                                              \
        else                                                                                       \
            name##_body(__VA_ARGS__);                                                              \
    }
#else
#define WITH_VECTORS(name, parameters, ...) WITH_VECTORS_OF(name, parameters, __VA_ARGS__)
#define WITH_VECTORS_OF(name, parameters, ...)                                                     \
    static void name parameters {                                                                  \
        name##_body(__VA_ARGS__);                                                                  \
    }
#endif

#define Length uint16_t
#define TYPED(name) bits16_##name
#include "kernels/apsp/tuned_lengths.h"

#define Length int32_t
#define TYPED(name) bits32_##name
#include "kernels/apsp/tuned_lengths.h"

#define Length int64_t
#define TYPED(name) bits64_##name
#include "kernels/apsp/tuned_lengths.h"

#define BY_WIDTH(band, name)                                                                       \
    ((band)->bits == 16 ? bits16_##name : (band)->bits == 32 ? bits32_##name : bits64_##name)

static void prepare(const ApspBand *band, const ApspEdges *edges, GpuStream *stream) {
    (void)stream;
    BY_WIDTH(band, prepare)(band, edges);
}

static void close_pivot(Shape shape, const ApspWork *work, GpuStream *stream) {
    (void)shape, (void)stream;
    BY_WIDTH(&work->band, close)(work);
}

static void relax(Shape shape, const ApspWork *work, GpuStream *stream) {
    (void)stream;
#pragma omp parallel for collapse(2) schedule(guided) if (work->band.n >= THREADS_FROM_VERTICES)
    for (uint32_t y = 0; y < shape.grid.y; y++)
        for (uint32_t x = 0; x < shape.grid.x; x++)
            BY_WIDTH(&work->band, relax)(work, apsp_work_row(work, y), x);
}

static void sum(const ApspBand *band, GpuStream *stream) {
    (void)stream;
    uint32_t count = apsp_band_vertices(band);
#pragma omp parallel for if (band->n >= THREADS_FROM_VERTICES)
    for (uint32_t i = 0; i < count; i++)
        BY_WIDTH(band, sum)(band, i);
}

const ApspTunedKernels *apsp_tuned_twin(void) {
    static const ApspTunedKernels kernels = {prepare, close_pivot, relax, sum};
    return &kernels;
}
