/* Tries spans of words against a hub's row of bits, which stays in a core's own cache. */
#include "kernels/triangles/tuned_hubs.h"

#include <omp.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef TrianglesTunedData Data;

enum { GROUPS = TRIANGLES_MAX_HUBS / TRIANGLES_WORD_RANKS, SPANS_AHEAD = 6, LINE_WORDS = 16 };

/* How many ranks of `count` words are marked. It may read one mark past the last. */
typedef uint32_t Trial(const uint32_t *words, uint32_t count, const uint16_t *marks);

static uint32_t try_singly(const uint32_t *words, uint32_t count, const uint16_t *marks) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += (uint32_t)__builtin_popcount(words[i] & marks[word_group(words[i])]);
    return found;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static uint32_t try_avx2(const uint32_t *words, uint32_t count,
                                                         const uint16_t *marks) {
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i nibbles = _mm256_set1_epi32(0x0f0f), zero = _mm256_setzero_si256();
    const __m256i ones =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i sums = zero;
    for (uint32_t i = 0; i < count; i += 8) {
        __m256i real = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(count - i)), lanes);
        __m256i eight = _mm256_maskload_epi32((const int *)words + i, real);
        __m256i both =
            eight & _mm256_i32gather_epi32((const int *)marks, _mm256_srli_epi32(eight, 16), 2);
        __m256i low = _mm256_shuffle_epi8(ones, both & nibbles);
        __m256i high = _mm256_shuffle_epi8(ones, _mm256_srli_epi32(both, 4) & nibbles);
        sums += _mm256_sad_epu8(_mm256_add_epi8(low, high), zero);
    }
    return (uint32_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

__attribute__((target("avx512f,avx512vpopcntdq"))) static uint32_t
try_avx512(const uint32_t *words, uint32_t count, const uint16_t *marks) {
    __m512i sums = _mm512_setzero_si512();
    for (uint32_t i = 0; i < count; i += 16) {
        __mmask16 real = count - i < 16 ? (__mmask16)((1U << (count - i)) - 1) : 0xffff;
        __m512i sixteen = _mm512_maskz_loadu_epi32(real, words + i);
        __m512i marked = _mm512_i32gather_epi32(_mm512_srli_epi32(sixteen, 16), marks, 2);
        sums = _mm512_add_epi32(sums,
                                _mm512_popcnt_epi32(sixteen & marked & _mm512_set1_epi32(0xffff)));
    }
    return (uint32_t)_mm512_reduce_add_epi32(sums);
}
#endif

static Trial *best_trial(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vpopcntdq"))
        return try_avx512;
    if (__builtin_cpu_supports("avx2"))
        return try_avx2;
#endif
    return try_singly;
}

/* Slower, as it also counts each third corner. */
static uint32_t try_and_credit(const uint32_t *words, uint32_t count, const uint16_t *marks,
                               uint32_t *thirds) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t group = word_group(words[i]);
        for (uint32_t both = words[i] & marks[group]; both; both &= both - 1, found++)
            thirds[group * TRIANGLES_WORD_RANKS + (uint32_t)__builtin_ctz(both)]++;
    }
    return found;
}

static uint64_t run_task(const Data *data, TrianglesTask task, Trial *trial, uint16_t *marks,
                         uint32_t *thirds) {
    const TrianglesSpan *spans = data->spans;
    uint32_t hub = task_hub(task);
    TrianglesSpan list = data->lists[hub];
    const uint32_t *own = data->words + words_begin(data, hub, list.begin);
    for (uint32_t i = 0; i < span_length(list) && own[i]; i++)
        marks[word_group(own[i])] = (uint16_t)own[i];
    uint64_t found = 0;
    uint32_t end = task_end(data, task);
    for (uint32_t at = task.begin; at < end; at++) {
        TrianglesSpan soon = spans[at + SPANS_AHEAD < end ? at + SPANS_AHEAD : at];
        for (uint32_t i = 0; i < span_length(soon) + LINE_WORDS && i < 16 * LINE_WORDS;
             i += LINE_WORDS)
            __builtin_prefetch(data->words + soon.begin + i);
        const uint32_t *words = data->words + spans[at].begin;
        uint32_t count = span_length(spans[at]);
        uint32_t here = data->span_tails ? try_and_credit(words, count, marks, thirds)
                                         : trial(words, count, marks);
        if (data->span_tails)
            tuned_credit(data, data->span_tails[at], here);
        found += here;
    }
    credit_middle(data, hub, found);
    for (uint32_t arc = list.begin; arc < list.end; arc++) {
        uint32_t third = tuned_head(data, arc);
        marks[third / TRIANGLES_WORD_RANKS] = 0;
        if (data->span_tails) {
            tuned_credit(data, third, thirds[third]);
            thirds[third] = 0;
        }
    }
    return found;
}

void triangles_count_hubs(Shape shape, const Data *data) {
    (void)shape;
    Trial *trial = best_trial();
    uint64_t found = 0;
#pragma omp parallel reduction(+ : found) if (data->m >= TWIN_THREADS_FROM)
    {
        uint16_t marks[GROUPS + 1] = {0};
        uint32_t *thirds = (uint32_t *)data->workspace + (size_t)omp_get_thread_num() * data->hubs;
#pragma omp for schedule(dynamic, 4)
        for (uint32_t task = data->part.begin; task < data->part.end; task++)
            found += run_task(data, data->tasks[task], trial, marks, thirds);
    }
    *data->sums += found;
}
