/* The loops of the CPU twin for one type of length. twin.c includes this once for each, having
 * defined Length, NO_PATH, and TYPED to give names a suffix. */

static void TYPED(prepare)(const ApspData *data, const ApspEdges *edges) {
    Length *dist = data->dist;
    size_t n = data->n;
#pragma omp parallel for if (n >= THREADS_FROM_VERTICES)
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            dist[row * n + column] = row == column ? 0 : NO_PATH;
    for (size_t e = 0; e < edges->count; e++) {
        dist[edges->from[e] * n + edges->to[e]] = (Length)edges->weight[e];
        if (!edges->directed)
            dist[edges->to[e] * n + edges->from[e]] = (Length)edges->weight[e];
    }
}

static void TYPED(pivot)(const ApspData *data) {
    Length *dist = data->dist;
    Span pivot = pivot_span(data);
    size_t n = data->n;
    for (size_t k = pivot.first; k < pivot.end; k++)
        for (size_t i = pivot.first; i < pivot.end; i++)
            for (size_t j = pivot.first; j < pivot.end; j++) {
                Length first = dist[i * n + k], second = dist[k * n + j];
                Length through = first + second < -NO_PATH ? -NO_PATH : first + second;
                if (i == k || j == k || first == NO_PATH || second == NO_PATH ||
                    through >= dist[i * n + j])
                    continue;
                dist[i * n + j] = through;
                if (data->via)
                    data->via[i * n + j] = (uint16_t)(k + 1);
            }
}

/* The stops of the pivot that one row has a path to. */
typedef struct {
    uint32_t count;
    bool negative; /* some length is */
    uint8_t stop[APSP_MAX_TILE];
    Length length[APSP_MAX_TILE];
} TYPED(Legs);

static inline void TYPED(find_legs)(const Length *to_pivot, uint32_t count, TYPED(Legs) * legs) {
    legs->count = 0;
    legs->negative = false;
    for (uint32_t k = 0; k < count; k++) {
        legs->stop[legs->count] = (uint8_t)k;
        legs->length[legs->count] = to_pivot[k];
        legs->negative |= to_pivot[k] < 0;
        legs->count += to_pivot[k] != NO_PATH;
    }
}

/* The fast case, in registers: a whole chunk, no witness, and no negative first leg, which would
 * make a second leg that is no path look like one. */
INLINE void TYPED(relax_chunk)(Length *cells, const TYPED(Legs) * legs, const Length *panel,
                               size_t stride) {
    Length best[CHUNK];
#pragma GCC unroll 64
    for (int j = 0; j < CHUNK; j++)
        best[j] = cells[j];
    for (uint32_t leg = 0; leg < legs->count; leg++) {
        const Length first = legs->length[leg], *second = panel + legs->stop[leg] * stride;
#pragma GCC unroll 64
        for (int j = 0; j < CHUNK; j++)
            best[j] = first + second[j] < best[j] ? first + second[j] : best[j];
    }
#pragma GCC unroll 64
    for (int j = 0; j < CHUNK; j++)
        cells[j] = best[j];
}

/* Any case. `via` may be NULL. */
INLINE void TYPED(relax_cells)(Length *cells, uint16_t *via, uint32_t width,
                               const TYPED(Legs) * legs, const Length *panel, size_t stride,
                               uint32_t first_stop) {
    Length stops[CHUNK] = {0};
    for (uint32_t leg = 0; leg < legs->count; leg++) {
        const Length first = legs->length[leg], *second = panel + legs->stop[leg] * stride;
        Length stop = (Length)first_stop + legs->stop[leg] + 1;
#pragma omp simd
        for (uint32_t j = 0; j < width; j++) {
            Length through = first + second[j];
            Length shorter = -(Length)((second[j] != NO_PATH) & (through < cells[j]));
            cells[j] = (through & shorter) | (cells[j] & ~shorter);
            stops[j] = (stop & shorter) | (stops[j] & ~shorter);
        }
    }
    if (!via)
        return;
#pragma omp simd
    for (uint32_t j = 0; j < width; j++)
        via[j] = (uint16_t)(stops[j] | (via[j] & -(Length)(stops[j] == 0)));
}

/* Tries the pivot's stops on some columns of up to BAND rows. The rows take each chunk of the panel
 * in turn, while it is in the cache. */
VECTORISED static void TYPED(relax_band)(const ApspData *data, Span rows, Span columns) {
    Length *dist = data->dist;
    Span pivot = pivot_span(data);
    size_t n = data->n, stride = apsp_panel_stride(data->n);
    TYPED(Legs) band[BAND];
    for (uint32_t i = rows.first; i < rows.end; i++)
        TYPED(find_legs)
        (dist + i * n + pivot.first, pivot.end - pivot.first, &band[i - rows.first]);
    for (uint32_t j = columns.first; j < columns.end; j += CHUNK) {
        uint32_t width = columns.end - j < CHUNK ? columns.end - j : CHUNK;
        const Length *panel = (const Length *)data->panel + j;
        for (uint32_t i = rows.first; i < rows.end; i++) {
            const TYPED(Legs) *legs = &band[i - rows.first];
            uint16_t *via = data->via ? data->via + i * n + j : NULL;
            if (!legs->count)
                continue;
            if (width == CHUNK && !via && !legs->negative)
                TYPED(relax_chunk)(dist + i * n + j, legs, panel, stride);
            else
                TYPED(relax_cells)(dist + i * n + j, via, width, legs, panel, stride, pivot.first);
        }
    }
}

#undef Length
#undef NO_PATH
#undef TYPED
