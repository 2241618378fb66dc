/* Bitonic sort in registers and shared memory: many passes for each trip to global memory. */
#include "kernels/sort/keys.cuh"

/* 1 and -1, as arguments so that the compiler cannot turn products with them into sums. */
struct Units {
    uint32_t plus, minus;
};

/* Whichever of two words is not `one`, as a + b - one. */
__device__ static uint32_t other_word(uint32_t one, uint32_t a, uint32_t b, Units units) {
    return one * units.minus + (a * units.plus + b);
}

/* min and max share one pipeline, which would be the limit. So two pairs in three get their greater
 * key from the multiplier, which would be idle. */
__device__ static void order(uint32_t &low, uint32_t &high, int pair, Units units) {
    uint32_t a = low, b = high;
    low = min(a, b);
    high = pair % 3 ? other_word(low, a, b, units) : max(a, b);
}

__device__ static void order(uint64_t &low, uint64_t &high, int, Units units) {
    uint64_t a = low, b = high;
    low = min(a, b);
    high = (uint64_t)other_word(low >> 32, a >> 32, b >> 32, units) << 32 |
           other_word(low, a, b, units);
}

__host__ __device__ constexpr int bits_of(int keys) {
    return keys > 1 ? 1 + bits_of(keys / 2) : 0;
}

/* Compares each register whose number lacks bit j with the one that differs from it by `flip`. */
template <typename Key, int KEYS>
__device__ void pass(Key (&keys)[KEYS], int j, int flip, Units units) {
#pragma unroll
    for (int pair = 0; pair < KEYS / 2; pair++) {
        int low = sort_pair_low(pair, j);
        order(keys[low], keys[low ^ flip], pair, units);
    }
}

template <typename Key, int KEYS>
__device__ void run_passes(Key (&keys)[KEYS], int mask, Units units) {
#pragma unroll
    for (int bit = bits_of(KEYS) - 1; bit >= 0; bit--)
        if (mask >> bit & 1)
            pass(keys, 1 << bit, 1 << bit, units);
}

/* A round that starts by comparing mirror images needs no falling runs. */
template <typename Key, int KEYS>
__device__ void first_rounds(Key (&keys)[KEYS], int rounds, Units units) {
#pragma unroll
    for (int round = 0; round < bits_of(KEYS); round++)
        if (round < rounds) {
            pass(keys, 1 << round, (2 << round) - 1, units);
            run_passes(keys, (1 << round) - 1, units);
        }
}

template <typename Key, int KEYS>
__device__ void invert(Key (&keys)[KEYS], bool wanted, Units units) {
    Key ones = wanted ? ~(Key)0 : 0;
    uint32_t factor = (uint32_t)ones | units.plus; /* a choice would cost units.minus a register */
#pragma unroll
    for (Key &key : keys)
        key = sizeof(Key) == 4 ? key * factor + ones : key ^ ones;
}

/* A pass between two threads of a warp: one keeps the lesser keys, and the other the greater. */
template <typename Key, int KEYS> __device__ void shuffle_pass(Key (&keys)[KEYS], int lane) {
    bool upper = threadIdx.x & lane;
#pragma unroll
    for (Key &key : keys) {
        Key other = __shfl_xor_sync(~0u, key, lane);
        key = (key < other) == upper ? other : key;
    }
}

/* The place in the tile of a thread's first key. Its others are 2^shift apart. */
template <int KEYS> __device__ uint32_t first_place(int shift) {
    uint32_t low = threadIdx.x & ((1u << shift) - 1);
    return low + (threadIdx.x - low) * KEYS;
}

/* Gaps keep the threads of a warp out of each other's banks: one of 16 bytes after every 128 or
 * more, and another where the two halves of a warp would be a whole number of rows apart. */
__host__ __device__ constexpr uint32_t shared_offset(uint32_t place, uint32_t size, uint32_t keys) {
    bool short_rows = size * keys < 128;
    return place * size + place / (short_rows ? 32 : keys) * 16 +
           (short_rows ? place / 256 * 64 : 0);
}

/* A shift that the compiler knows, and one that it does not. */
template <int SHIFT> using Known = std::integral_constant<int, SHIFT>;
struct Unknown {
    int value;
};

/* Gives each shift code of its own, in which the addresses are constants. */
template <int FROM, int TO, typename Shift, typename Action>
__device__ void with_shift(Shift shift, Action action) {
    if constexpr (!std::is_same_v<Shift, Unknown>)
        action(shift);
    else if constexpr (FROM == TO)
        action(Known<FROM>());
    else if (shift.value <= (FROM + TO) / 2)
        with_shift<FROM, (FROM + TO) / 2>(shift, action);
    else
        with_shift<(FROM + TO) / 2 + 1, TO>(shift, action);
}

/* Between a thread's keys and their places in shared memory. Neighbours go 16 bytes at a time. */
template <bool WRITING, typename Key, int KEYS, typename Shift>
__device__ void share(Key (&keys)[KEYS], Shift shift) {
    extern __shared__ uint4 tile[];
    char *mine = (char *)tile + shared_offset(first_place<KEYS>(shift.value), sizeof(Key), KEYS);
    auto move = [&](auto known) {
        constexpr int COUNT = known.value ? 1 : 16 / sizeof(Key);
        struct alignas(COUNT * sizeof(Key)) Pack {
            Key keys[COUNT];
        };
#pragma unroll
        for (int i = 0; i < KEYS; i += COUNT) {
            Pack *place = (Pack *)(mine + shared_offset(i << known.value, sizeof(Key), KEYS));
            Pack pack = WRITING ? Pack() : *place;
#pragma unroll
            for (int k = 0; k < COUNT; k++)
                WRITING ? pack.keys[k] = keys[i + k] : keys[i + k] = pack.keys[k];
            if (WRITING)
                *place = pack;
        }
#ifdef __NVCC__
        asm volatile("// %0" ::"n"(known.value)); /* or the compiler merges the copies again */
#endif
    };
    if (shift.value)
        with_shift<bits_of(KEYS), bits_of(1024)>(shift, move);
    else
        move(Known<0>());
}

/* Deals the tile out again through shared memory. One barrier is enough, because a thread writes
 * only the places that it read last time. */
template <typename Key, int KEYS, typename From, typename To>
__device__ void regroup(Key (&keys)[KEYS], From from, To to) {
    share<true>(keys, from);
    if (sort_greater(from.value, to.value) <= bits_of(32)) /* keys stay in their warp */
        __syncwarp();
    else
        __syncthreads();
    share<false>(keys, to);
}

/* A block's tile, as the wires that it covers. */
struct Tile {
    const SortData &data;
    const SortTrip &plan; /* the trip, or its model */
    uint32_t start, spread;

    /* The part of a place that the gap does not move. */
    __device__ uint32_t near(uint32_t place) const {
        return place & ((1u << plan.low) - 1);
    }
    __device__ uint32_t wire(uint32_t place) const {
        return start + near(place) + (place - near(place)) * spread;
    }
};

/* Calls visit(i, value) for each of a thread's keys that exists, as all do in a `whole` tile. */
template <typename Key, int KEYS, bool MODELLED, typename Visit>
__device__ void for_each_value(const Tile &tile, int shift, bool whole, Visit visit) {
    constexpr int HELD = bits_of(KEYS);
    const SortData &data = tile.data;
    Key *values = (Key *)data.values;
    uint32_t wire = tile.wire(first_place<KEYS>(shift));
    bool short_rows = tile.plan.last_round < 2 * HELD;
    if (short_rows && data.columns & (data.columns - 1)) { /* with gaps between */
#pragma unroll
        for (int i = 0; i < KEYS; i++) {
            SortPlace place = sort_place(&data, wire + (i << HELD));
            if (place.column < data.columns && place.position < data.n)
                visit(i, values[place.position]);
        }
        return;
    }
    SortPlace place = sort_place(&data, wire);
    uint32_t end = short_rows ? data.n : place.position - place.column + place.length;
    /* With a known shift, an address is a constant and a known multiple of the spread. */
    auto walk = [&](int known, bool all) {
#pragma unroll
        for (int i = 0; i < KEYS; i++) {
            uint32_t near = MODELLED ? tile.near(i << known) : i << known;
            uint32_t far = (i << known) - near, bytes = far * sizeof(Key);
            char *stretch = (char *)(values + place.position) + (uint64_t)tile.spread * bytes;
            if (all || (int)(near + far * tile.spread) < (int)(end - place.position))
                visit(i, ((Key *)stretch)[near]);
        }
    };
    if (whole)
        return walk(shift, true);
    if (MODELLED || (shift == HELD && tile.plan.low >= 2 * HELD))
        return walk(MODELLED ? shift : HELD, false);
    uint32_t positions[KEYS] = {place.position};
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
        int rest = i & (i - 1);
        positions[i] = positions[rest] + sort_tile_offset(&tile.plan, (i - rest) << shift);
        if (positions[i] < end)
            visit(i, values[positions[i]]);
    }
}

__host__ __device__ constexpr SortTrip model_trip(int tile, int held, int low) {
    SortTrip trip = {};
    if (tile)
        sort_plan_model(&trip, tile, held, low);
    return trip;
}

/* Calls run(step, shift before, its shift) for a model's steps from the I-th on. */
template <int TILE, int HELD, int LOW, int I, int SHIFT, typename Run>
__device__ void for_each_step(Run run) {
    constexpr SortTrip MODEL = model_trip(TILE, HELD, LOW);
    constexpr SortStep STEP = MODEL.steps[I];
    run(STEP, Known<SHIFT>(), Known<STEP.shift>());
    if constexpr (I < MODEL.step_count)
        for_each_step<TILE, HELD, LOW, I + 1, STEP.shift>(run);
}

/* Models are built only for Hopper and later, as they take long to compile. */
#if __CUDA_ARCH__ >= 900
constexpr bool HAS_MODELS = true;
#else
constexpr bool HAS_MODELS = false;
#endif

/* A model needs only 48 registers a thread. With 0 blocks, the compiler chooses. */
template <typename Key, int KEYS, int TILE> struct Bounds {
    static constexpr int MOST = sizeof(Key) * KEYS > 128 ? 512 : 1024;
    static constexpr int THREADS = TILE ? (1 << TILE) / KEYS : MOST;
    static constexpr int BLOCKS = HAS_MODELS && TILE ? 65536 / 48 / THREADS : 0;
};

/* Needs:   every pass before the trip's first.
 * Threads: a block for each tile, and in it a thread for each 16 or 32 keys, held in registers.
 * Leaves:  what the plain kernel leaves after the trip's last pass, but as keys if `coded`.
 * With a TILE, it follows the model for LOW as straight code. */
template <typename Key, int KEYS, int TILE = 0, int LOW = 0>
__global__ void __launch_bounds__(Bounds<Key, KEYS, TILE>::THREADS, Bounds<Key, KEYS, TILE>::BLOCKS)
    sort_trip(const SortData data, const __grid_constant__ SortTrip trip, uint32_t first_tile,
              Units units) {
    constexpr int HELD = bits_of(KEYS);
    constexpr SortTrip MODEL = model_trip(TILE, HELD, LOW);
    const SortTrip &plan = TILE ? MODEL : trip;
    uint32_t number = first_tile + (trip.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    Tile tile = {data, plan, sort_tile_start(&trip, number), trip.spread};
    if ((TILE && !HAS_MODELS) || !sort_wire_exists(&data, tile.start))
        return;
    /* blockIdx.y is 0. In code this long, plain arguments would be fetched again for each use. */
    if (TILE && !LOW)
        units = {units.plus ^ blockIdx.y, units.minus ^ blockIdx.y};
    /* Bit r is for the plan's round r. */
    auto contrary = [&](int shift) {
        return sort_contrary_runs(sort_place(&data, tile.wire(first_place<KEYS>(shift)))) >>
               (trip.round - plan.round);
    };
    uint32_t falling = contrary(0);
    auto falls = [&](int round) { return (bool)(falling >> round & 1); };
    bool first = plan.round == 1, coded = data.coded && !first;
    int shift = first ? 0 : plan.load, round = first ? HELD : plan.round;
    bool inverted = contrary(shift) >> round & 1;
    bool whole = TILE && sort_wire_exists(&data, tile.wire((1 << TILE) - 1));

    Key keys[KEYS];
    if (!whole) { /* wires that do not exist hold what comes last */
        Key padding =
            coded ? (Key)inverted - 1 : Coding<Key>(data.floating, data.reverse).decode(~(Key)0);
#pragma unroll
        for (Key &key : keys)
            key = padding;
    }
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize(); /* up to here, the launch before may still be running */
#endif
    for_each_value<Key, KEYS, !!TILE>(tile, plan.load, whole,
                                      [&](int i, Key &value) { keys[i] = value; });
    if (first && plan.last_round < 2 * HELD) /* unsorted keys may go to any thread of their row */
        regroup(keys, Known<HELD>(), Known<0>());
    if (!coded) {
        Coding<Key> in(data.floating, inverted != data.reverse);
#pragma unroll
        for (Key &key : keys)
            key = in.encode(key);
    }
    if (first)
        first_rounds(keys, plan.last_round, units);

    auto run = [&](SortStep step, auto from, auto to) {
        if (step.round != round)
            invert(keys, falls(round) != falls(step.round), units);
        if (from.value != to.value)
            regroup(keys, from, to);
        shift = step.shift;
        round = step.round;
#pragma unroll(TILE ? 2 : 1)
        for (int lane = step.lanes & ~(step.lanes >> 1); lane & step.lanes; lane /= 2)
            shuffle_pass(keys, lane);
        if (step.passes == KEYS - 1)
            run_passes(keys, KEYS - 1, units);
        else if (step.passes)
            run_passes(keys, step.passes, units);
    };
    if constexpr (TILE != 0) {
        for_each_step<TILE, HELD, LOW, 0, LOW ? MODEL.load : 0>(run);
    } else {
#pragma unroll 1
        for (int i = 0; i <= trip.step_count; i++)
            run(trip.steps[i], Unknown{shift}, Unknown{trip.steps[i].shift});
    }

    bool ends_round = plan.low == plan.tile;
    if (!data.coded || (ends_round && trip.last_round == data.rounds)) {
        Coding<Key> out(data.floating, falls(round) != data.reverse);
#pragma unroll
        for (Key &key : keys)
            key = out.decode(key);
    } else if (ends_round) {
        invert(keys, falls(round) != falls(round + 1), units);
    }
    for_each_value<Key, KEYS, !!TILE>(tile, shift, whole,
                                      [&](int i, Key &value) { value = keys[i]; });
}

static auto general_kernel(bool wide, int held) {
    return wide ? (held == 4 ? sort_trip<uint64_t, 16> : sort_trip<uint64_t, 32>)
                : (held == 4 ? sort_trip<uint32_t, 16> : sort_trip<uint32_t, 32>);
}

static size_t shared_bytes(int tile, int held, bool wide) {
    return shared_offset(1 << tile, wide ? 8 : 4, 1 << held);
}

#ifdef __NVCC__
/* The card's code has models, and a launch may start before the one before it has ended. */
static thread_local bool from_hopper;

template <int TILE, int... LOWS> static auto modelled_kernel(int low) {
    auto kernel = general_kernel(false, 5);
    ((kernel = low == LOWS ? sort_trip<uint32_t, 32, TILE, LOWS> : kernel), ...);
    return kernel;
}

/* The two tilings for long lists of 32-bit keys have a kernel for each model that they meet. */
static auto kernel_for(const SortTrip *trip, bool wide) {
    bool modelled = from_hopper && !wide && trip->held == 5;
    if (modelled && trip->tile == 13)
        return modelled_kernel<13, 0, 4, 5, 7, 10, 13>(sort_model_of(trip));
    if (modelled && trip->tile == 14)
        return modelled_kernel<14, 0, 4, 5, 7, 9, 10, 12, 14>(sort_model_of(trip));
    return general_kernel(wide, trip->held);
}

static size_t card_attribute(cudaDeviceAttr attribute) {
    int card = 0, value = 0;
    cudaGetDevice(&card);
    cudaDeviceGetAttribute(&value, attribute, card);
    return value;
}

static size_t cache_bytes(void) {
    return card_attribute(cudaDevAttrL2CacheSize);
}

static SortTiling prepare(SortTiling wanted, const SortData *data) {
    size_t room = card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    while (wanted.tile > SORT_MIN_TILE_BITS + 1 &&
           shared_bytes(wanted.tile, wanted.held, data->wide) > room)
        wanted.tile--;
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, general_kernel(data->wide, wanted.held));
    from_hopper = attributes.ptxVersion >= 90;
    for (SortTrip trip = {}; sort_next_trip(&trip, data->rounds, wanted);) {
        auto kernel = kernel_for(&trip, data->wide);
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)room);
        load_kernels(kernel);
    }
    return wanted;
}

static void run_trip(const SortLaunch *launch, const SortData *data, GpuStream *stream) {
    const SortTrip *trip = &launch->trip;
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = dimensions(launch->shape.grid);
    config.blockDim = dimensions(launch->shape.block);
    config.dynamicSmemBytes = shared_bytes(trip->tile, trip->held, data->wide);
    config.stream = (cudaStream_t)stream;
    config.attrs = &overlap;
    config.numAttrs = from_hopper && trip->round > 1;
    cudaLaunchKernelEx(&config, kernel_for(trip, data->wide), *data, *trip, launch->first_tile,
                       Units{1, UINT32_MAX});
}
#else
static constexpr auto prepare = nullptr, cache_bytes = nullptr;

static void run_trip(const SortLaunch *launch, const SortData *data, GpuStream *) {
    const SortTrip *trip = &launch->trip;
    auto kernel = general_kernel(data->wide, trip->held);
    kernel<<<dimensions(launch->shape.grid), dimensions(launch->shape.block),
             shared_bytes(trip->tile, trip->held, data->wide)>>>(*data, *trip, launch->first_tile,
                                                                 Units{1, UINT32_MAX});
}
#endif

const SortTunedKernels *sort_tuned(void) {
    static const SortTunedKernels kernels = {prepare, cache_bytes, run_trip};
    return &kernels;
}
