/* The loops of the tuned twin for one type of length. tuned_twin.c includes this once for each,
 * having defined Length, and TYPED to give names a prefix. */

#define STRIP ((int)(STRIP_BYTES / sizeof(Length)))

/* The stops of the pivot that one row has a path to. Leaving out the others saves most of the work
 * in the early rounds of a sparse graph. The last is repeated to make whole groups. */
typedef struct {
    Length length[APSP_SIDE];
    uint8_t stop[APSP_SIDE];
    uint32_t count;
} TYPED(Legs);

INLINE Length *TYPED(tile)(const ApspBand *band, uint32_t row, uint32_t column) {
    return (Length *)band->cells + (row * apsp_pitch(band) + column) * APSP_SIDE;
}

INLINE TYPED(Legs) * TYPED(legs)(const ApspBand *band, uint32_t round, uint32_t row) {
    return (TYPED(Legs) *)band->legs[round % 2] + (size_t)row * APSP_SIDE;
}

static void TYPED(put_legs)(const ApspBand *band, uint32_t round, uint32_t row) {
    const Length *cells = TYPED(tile)(band, row, round), longest = (Length)band->longest;
    TYPED(Legs) *legs = TYPED(legs)(band, round, row);
    for (uint32_t i = 0, side = band->tile; i < side; i++, cells += apsp_pitch(band)) {
        uint32_t count = 0;
        for (uint32_t k = 0; k < side; k++) {
            legs[i].stop[count] = (uint8_t)k;
            legs[i].length[count] = cells[k];
            count += cells[k] <= longest;
        }
        for (; count % GROUP; count++) {
            legs[i].stop[count] = legs[i].stop[count - 1];
            legs[i].length[count] = legs[i].length[count - 1];
        }
        legs[i].count = count;
    }
}

INLINE void TYPED(place)(const ApspBand *band, uint32_t from, uint32_t to, int64_t weight) {
    int64_t none = apsp_infinity(band->bits);
    if (apsp_band_holds(band, from))
        ((Length *)band->cells)[apsp_cell(band, from, to)] =
            (Length)(weight < none ? weight : none);
}

static void TYPED(prepare)(const ApspBand *band, const ApspEdges *edges) {
    Length *cells = band->cells, none = (Length)apsp_infinity(band->bits);
    uint32_t rows = band->end - band->first;
    size_t count = apsp_pitch(band) * APSP_SIDE * rows;
#pragma omp parallel if (band->n >= THREADS_FROM_VERTICES)
    {
#pragma omp for simd
        for (size_t i = 0; i < count; i++)
            cells[i] = none;
#pragma omp for nowait
        for (uint32_t v = 0; v < band->n; v++)
            TYPED(place)(band, v, v, 0);
#pragma omp for
        for (size_t e = 0; e < edges->count; e++) {
            TYPED(place)(band, edges->from[e], edges->to[e], edges->weight[e]);
            if (!edges->directed)
                TYPED(place)(band, edges->to[e], edges->from[e], edges->weight[e]);
        }
#pragma omp for
        for (uint32_t row = 0; row < rows; row++)
            TYPED(put_legs)(band, 0, row);
    }
}

INLINE Length TYPED(shorter)(Length best, Length first, Length second) {
    Length through = (Length)(first + second);
    return through < best ? through : best;
}

INLINE void TYPED(try_stop)(Length *cells, Length first, const Length *second) {
#pragma omp simd
    for (int j = 0; j < APSP_SIDE; j++)
        cells[j] = TYPED(shorter)(cells[j], first, second[j]);
}

INLINE void TYPED(try_group)(Length *cells, const Length *legs, const uint8_t *stops,
                             Length (*strips)[STRIP]) {
    Length first[GROUP];
    const Length *second[GROUP];
#pragma GCC unroll GROUP
    for (int k = 0; k < GROUP; k++) {
        first[k] = legs[k];
        second[k] = strips[stops[k]];
    }
#pragma omp simd
    for (int j = 0; j < STRIP; j++) {
        Length best = cells[j];
#pragma GCC unroll GROUP
        for (int k = 0; k < GROUP; k++)
            best = TYPED(shorter)(best, first[k], second[k][j]);
        cells[j] = best;
    }
}

/* Rows of the matrix may lie a power of two apart and so share a set of the cache. A copy does not.
 */
INLINE void TYPED(copy_rows)(Length *to, size_t to_pitch, const Length *from, size_t from_pitch,
                             uint32_t rows, size_t count) {
    for (uint32_t i = 0; i < rows; i++)
        memcpy(to + i * to_pitch, from + i * from_pitch, count * sizeof *to);
}

INLINE void TYPED(close_body)(const ApspWork *work) {
    const ApspBand *band = &work->band;
    uint32_t row = work->pivot - band->first, side = band->tile, k = 0;
    Length *tile = TYPED(tile)(band, row, work->pivot), longest = (Length)band->longest;
    _Alignas(64) Length cells[APSP_SIDE][APSP_SIDE];
    TYPED(copy_rows)(*cells, APSP_SIDE, tile, apsp_pitch(band), side, APSP_SIDE);
    for (; k < side && !cells[k][k]; k++)
        for (uint32_t i = 0; i < side; i++)
            if (i != k && cells[i][k] <= longest)
                TYPED(try_stop)(cells[i], cells[i][k], cells[k]);
    /* The cells that fill up a ragged tile have no path even to themselves. */
    *band->negative |= k < side && cells[k][k] <= longest;
    TYPED(copy_rows)(tile, apsp_pitch(band), *cells, APSP_SIDE, side, APSP_SIDE);
    TYPED(put_legs)(band, work->pivot, row);
}

INLINE void TYPED(relax_body)(const ApspWork *work, uint32_t row, uint32_t column) {
    const ApspBand *band = &work->band;
    const TYPED(Legs) *legs = TYPED(legs)(band, work->pivot, row);
    const Length *pivot_rows = (const Length *)work->pivot_rows + (size_t)column * APSP_SIDE;
    size_t pitch = apsp_pitch(band);
    _Alignas(64) Length second[APSP_SIDE][STRIP];
    for (uint32_t left = 0; left < band->tile; left += STRIP) {
        Length *cells = TYPED(tile)(band, row, column) + left;
        TYPED(copy_rows)(*second, STRIP, pivot_rows + left, pitch, band->tile, STRIP);
        for (uint32_t i = 0; i < band->tile; i++, cells += pitch) {
            for (int line = 0; line < STRIP && i + 2 < band->tile; line += STRIP / 4)
                __builtin_prefetch(cells + 2 * pitch + line, 1);
            for (uint32_t leg = 0; leg < legs[i].count; leg += GROUP)
                TYPED(try_group)(cells, legs[i].length + leg, legs[i].stop + leg, second);
        }
    }
    if (column == work->pivot + 1)
        TYPED(put_legs)(band, column, row);
}

INLINE void TYPED(sum_body)(const ApspBand *band, uint32_t index) {
    uint32_t vertex = band->first * band->tile + index, own = apsp_slot(band, vertex);
    const Length *cells = (const Length *)band->cells + apsp_cell(band, vertex, 0);
    int64_t count = 0, low = 0, high = 0, longest = INT64_MIN, limit = band->longest;
    size_t pitch = apsp_pitch(band);
#pragma omp simd reduction(+ : count, low, high) reduction(max : longest)
    for (size_t j = 0; j < pitch; j++) {
        int64_t length = cells[j], path = -(int64_t)((length <= limit) & (j != own));
        count -= path;
        low += length & path & UINT32_MAX;
        high += (length & path) >> 32;
        length = (length & path) | (INT64_MIN & ~path);
        longest = length > longest ? length : longest;
    }
    band->sums[index] = (ApspRowSum){count, low, high, longest};
}

WITH_VECTORS(TYPED(close), (const ApspWork *work), work)
WITH_VECTORS(TYPED(relax), (const ApspWork *work, uint32_t row, uint32_t column), work, row, column)
WITH_VECTORS(TYPED(sum), (const ApspBand *band, uint32_t index), band, index)

#undef STRIP
#undef Length
#undef TYPED
