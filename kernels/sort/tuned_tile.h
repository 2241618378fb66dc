/* One tile of a trip on the CPU. tuned_twin.c includes this once for each size of key. */

/* Values become integers in their order, as in keys.cuh but signed, or come back. */
ALWAYS_INLINE void SIZED(recode)(const SortData *data, Key *to, const Key *from, int count,
                                 bool back) {
    Key magnitude = data->floating ? (Key)((Bits)-1 >> 1) : 0, reversal = -(Key)data->reverse;
    Bits nans = (Bits)magnitude >> (sizeof(Key) == 4 ? 8 : 11);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        Key key = back ? (Key)((Bits)(from[i] ^ reversal) + nans) : from[i];
        key ^= key < 0 ? magnitude : 0;
        to[i] = back ? key : (Key)((Bits)key - nans) ^ reversal;
    }
}

/* Between the values and the tile, where wires that do not exist hold the greatest key. */
ALWAYS_INLINE void SIZED(move)(const SortData *data, const SortTrip *trip, uint32_t start,
                               Key *keys, bool back) {
    int stretch = 1 << min_int(trip->low, data->rounds), at = 0;
    do {
        SortPlace place = sort_place(data, start + sort_tile_offset(trip, at));
        int count =
            place.column < place.length ? min_int((int)(place.length - place.column), stretch) : 0;
        Key *values = (Key *)data->values + (count ? place.position : 0);
        SIZED(recode)(data, back ? values : keys + at, back ? keys + at : values, count, back);
        for (int i = count; !back && i < stretch; i++)
            keys[at + i] = (Key)((Bits)-1 >> 1);
    } while ((at += stretch) < 1 << trip->tile);
}

/* Keys are always sorted upwards, and those of a contrary run are held inverted. This inverts the
 * runs that are contrary in just one of the `rounds`, a mask of one or two. */
ALWAYS_INLINE void SIZED(turn)(const SortData *data, const SortTrip *trip, uint32_t start,
                               Key *keys, uint32_t rounds) {
    int run = 1 << min_int(__builtin_ctz(rounds), trip->tile - 1);
    for (int at = 0; at < 1 << trip->tile; at += run) {
        SortPlace place = sort_place(data, start + sort_tile_offset(trip, at));
        if (!__builtin_parity(sort_contrary_runs(place) & rounds))
            continue;
#pragma omp simd
        for (int i = 0; i < run; i++)
            keys[at + i] = ~keys[at + i];
    }
}

/* The passes of the first `rounds` rounds, each of which starts with mirror images, or else those
 * of the last of them, on 2^rounds keys that are `stride` apart. */
ALWAYS_INLINE void SIZED(group)(Key *keys, size_t stride, int rounds, bool first) {
    Key held[GROUP];
    int count = 1 << rounds, pairs = count / 2; /* gcc cannot unroll on a sanitized shift */
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        held[i] = keys[i * stride];
#pragma GCC unroll 3
    for (int round = first ? 1 : rounds; round <= rounds; round++)
#pragma GCC unroll 3
        for (int bit = round - 1; bit >= 0; bit--)
#pragma GCC unroll 4
            for (int pair = 0; pair < pairs; pair++) {
                uint32_t low = sort_pair_low(pair, 1 << bit);
                uint32_t high = low ^ (first && bit == round - 1 ? (2 << bit) - 1 : 1 << bit);
                Key a = held[low], b = held[high];
                held[low] = a < b ? a : b;
                held[high] = a < b ? b : a;
            }
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        keys[i * stride] = held[i];
}

ALWAYS_INLINE void SIZED(sweep_neighbours)(Key *keys, size_t size, int bits, bool first) {
#pragma omp simd
    for (size_t group = 0; group < size >> bits; group++)
        SIZED(group)(keys + (group << bits), 1, bits, first);
}

ALWAYS_INLINE void SIZED(sweep)(Key *keys, size_t size, int bottom, int bits) {
    size_t stride = (size_t)1 << bottom;
    for (size_t at = 0; at < size; at += stride << bits)
#pragma omp simd simdlen(8)
        for (size_t i = 0; i < stride; i++)
            SIZED(group)(keys + at + i, stride, bits, false);
}

/* The passes on the tile's bits from `top` down to `bottom`, which is 0 or at least GROUP_BITS. */
ALWAYS_INLINE void SIZED(merge)(Key *keys, size_t size, int top, int bottom) {
    int lowest = bottom ? bottom : GROUP_BITS;
    for (; top - lowest >= 2; top -= 3)
        SIZED(sweep)(keys, size, top - 2, 3);
    if (top - lowest == 1)
        SIZED(sweep)(keys, size, lowest, 2);
    else if (top == lowest)
        SIZED(sweep)(keys, size, lowest, 1);
    if (!bottom)
        SIZED(sweep_neighbours)(keys, size, GROUP_BITS, false);
}

VECTORISED static void SIZED(sort_tile)(SortData data, const SortTrip *trip, uint32_t start) {
    _Alignas(64) Key keys[(4 << SORT_MAX_TILE_BITS) / sizeof(Key)];
    size_t size = (size_t)1 << trip->tile;
    int round = trip->round == 1 ? GROUP_BITS : trip->round;
    SIZED(move)(&data, trip, start, keys, false);
    SIZED(turn)(&data, trip, start, keys, 1u << round);
    if (trip->round == 1 && data.rounds == 1)
        SIZED(sweep_neighbours)(keys, size, 1, true);
    else if (trip->round == 1 && data.rounds == 2)
        SIZED(sweep_neighbours)(keys, size, 2, true);
    else if (trip->round == 1)
        SIZED(sweep_neighbours)(keys, size, GROUP_BITS, true);
    for (int next = round + (trip->round == 1); next <= trip->last_round; round = next++) {
        if (next != round)
            SIZED(turn)(&data, trip, start, keys, 3u << round);
        SortSpan span = sort_trip_span(trip, next);
        SIZED(merge)(keys, size, span.top, span.bottom);
    }
    SIZED(turn)(&data, trip, start, keys, 1u << round);
    SIZED(move)(&data, trip, start, keys, true);
}
