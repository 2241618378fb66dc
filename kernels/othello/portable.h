/* Arithmetic and atomics that a kernel and its CPU twin spell differently. */
#pragma once

#include <math.h>

#include "boards/rules.h"

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#define READ_ONLY(pointer) __ldg(pointer)
#define portable_exp __expf
#define portable_log __logf
#else
#ifdef __CUDACC__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif
#define READ_ONLY(pointer) (*(pointer))
#define portable_exp expf
#define portable_log logf
#endif

/* Compiles a function for plain x86-64 and again for processors with BMI2 and POPCNT. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define BIT_HEAVY __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define BIT_HEAVY
#endif

PORTABLE int smaller(int a, int b) {
    return a < b ? a : b;
}

PORTABLE int larger(int a, int b) {
    return a > b ? a : b;
}

PORTABLE int clamped(int value, int low, int high) {
    return smaller(larger(value, low), high);
}

/* The finalizer of SplitMix64. */
PORTABLE uint64_t scrambled(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

/* The next number below `limit` of a seeded sequence. */
PORTABLE uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state += 0x9e3779b97f4a7c15u;
    return (uint32_t)((scrambled(*state) >> 32) * limit >> 32);
}

/* NOLINTBEGIN(readability-non-const-parameter): the built-in atomics write through them */

/* Each of these returns what was there before. */
PORTABLE int shared_add(int *place, int amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(place, amount);
#else
    return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
#endif
}

/* For amounts below 128, where a whole launch adds to one place: a warp makes one addition. */
PORTABLE int shared_add_together(int *place, int amount) {
#ifdef __CUDA_ARCH__
    unsigned warp = __activemask(), earlier = warp & ((1u << threadIdx.x % 32) - 1);
    int before = 0, total = 0, base = 0;
    for (int bit = 0; bit < 7; bit++) {
        unsigned votes = __ballot_sync(warp, amount >> bit & 1);
        before += __popc(votes & earlier) << bit, total += __popc(votes) << bit;
    }
    if (!earlier)
        base = atomicAdd(place, total);
    return __shfl_sync(warp, base, __ffs((int)warp) - 1) + before;
#else
    return shared_add(place, amount);
#endif
}

PORTABLE uint64_t shared_add_word(uint64_t *place, uint64_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd((unsigned long long *)place, amount);
#else
    return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
#endif
}

PORTABLE uint32_t shared_replace(uint32_t *place, uint32_t expected, uint32_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(place, expected, value);
#else
    __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
#endif
}

PORTABLE void shared_raise_word(uint64_t *place, uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMax((unsigned long long *)place, value);
#else
    uint64_t held = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (held < value && !__atomic_compare_exchange_n(place, &held, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
#endif
}

/* NOLINTEND(readability-non-const-parameter) */

/* Reads a value that other threads may be writing. */
#ifdef __CUDA_ARCH__
#define shared_read(place) __ldcg(place)
#else
#define shared_read(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#endif

/* True if it is for any thread of the warp, all of which must ask. A loop on this keeps them in
 * step, where the compiler might let those that leave an inner loop wait for the rest. */
PORTABLE bool warp_any(bool condition) {
#ifdef __CUDA_ARCH__
    return __any_sync(0xffffffff, condition);
#else
    return condition;
#endif
}

/* What this thread wrote before is seen by all before it reads on. */
PORTABLE void shared_fence(void) {
#ifdef __CUDA_ARCH__
    __threadfence();
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}
