/* The bitonic sort against qsort, and the explanations of its frames. */
#include <math.h>
#include <string.h>

#include "engine/algorithms/sort/explain.h"
#include "engine/algorithms/sort/network.h"
#include "engine/algorithms/sort/schedule.h"
#include "tests/support/seeded.h"

static SortResult verified(const Device *device, KernelKind kernel, const Numbers *numbers,
                           SortOrder order) {
    Failure failure = {0};
    SortResult result;
    RunSetup setup = {.device = device, .kernel = kernel};
    if (!sort_compute(&setup, numbers, order, &result, &failure) ||
        !sort_verify(numbers, order, &result, &failure))
        fail_msg("%s, %zu %s in rows of %u: %s", kernel_kind_name(kernel), numbers->count,
                 number_type_name(numbers->type), order.row_length, failure.message);
    assert_int_equal(result.report.kernel, kernel);
    return result;
}

static void check(const Device *device, KernelKind kernel, size_t count, uint32_t row_length,
                  int variant) {
    Numbers numbers = seeded_numbers(NUMBER_F32 + variant % 4, count, variant & 4, count + variant);
    SortResult result = verified(device, kernel, &numbers, (SortOrder){variant & 8, row_length});
    numbers_free(&result.sorted);
    numbers_free(&numbers);
}

static void check_both(const Device *device, size_t count, uint32_t row_length, int variant) {
    check(device, KERNEL_PLAIN, count, row_length, variant);
    check(device, KERNEL_TUNED, count, row_length, variant);
}

static void agrees_with_qsort_at_awkward_sizes(void **state) {
    static const size_t sizes[] = {0, 1, 2, 3, 31, 32, 33, 511, 513, 1000, 1024, 1025};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int variant = 0; variant < 16; variant++)
            check_both(device_of(state), sizes[i], 0, variant);
    for (size_t count = 4; count < 140; count++)
        check_both(device_of(state), count, 0, (int)(count % 16));
    check_both(device_of(state), 40001, 0, 0);
}

static void sorts_each_row_on_its_own(void **state) {
    static const uint32_t lengths[] = {1,   2,   3,    4,    7,    16,   31,   32,   33,   64,
                                       100, 256, 1000, 1024, 2048, 4096, 4097, 8192, 9000, 50000};
    for (int i = 0; i < (int)(sizeof lengths / sizeof *lengths); i++) {
        check_both(device_of(state), 20000 + i, lengths[i], i);
        check(device_of(state), KERNEL_TUNED, 16384, lengths[i], i + 9);
    }
}

static void tuned_agrees_with_qsort_on_seeded_shapes(void **state) {
    check(device_of(state), KERNEL_TUNED, 1600001, 77, 0); /* enough for 32 keys a thread */
    uint64_t seed = 4;
    for (int i = 0; i < 64; i++) {
        size_t count = 1 + suite_random(&seed) % ((size_t)2048 << i % 7);
        uint32_t row_length = i % 3 ? 0 : 1 + suite_random(&seed) % count;
        check(device_of(state), KERNEL_TUNED, count, row_length, i);
    }
}

/* Only long lists get large tiles and parts, so this chooses them by hand. */
static void check_cut(const Device *device, const Numbers *numbers, SortOrder order,
                      SortTiling tiling, int part_bits, bool coded) {
    Failure failure = {0};
    SortResult result;
    RunSetup setup = {.device = device, .kernel = KERNEL_TUNED};
    SortNetwork network = sort_network_open(&setup, numbers, order, 0, &failure);
    assert_succeeded(network.run && run_begin(network.run), &failure);
    sort_network_tile(&network, tiling);
    sort_network_part(&network, part_bits);
    network.data.coded &= coded;
    sort_network_run(&network);
    assert_succeeded(sort_network_close(&network, numbers, &result) &&
                         sort_verify(numbers, order, &result, &failure),
                     &failure);
    assert_int_equal(result.report.launches,
                     sort_count_launches(&network.data, network.tiling, part_bits));
    numbers_free(&result.sorted);
}

static void every_tile_sorts(void **state) {
    for (int tile = SORT_MIN_TILE_BITS + 1; tile <= SORT_MAX_TILE_BITS; tile++)
        for (int variant = 0; variant < 4; variant++) {
            int held = SORT_MIN_HELD_BITS + variant / 2;
            size_t count = (tile + held) % 2 ? 1 << 17 : 100003;
            if (tile == SORT_MAX_TILE_BITS && variant != 2) /* too many threads or bytes */
                continue;
            Numbers numbers =
                seeded_numbers(variant % 2 ? NUMBER_F64 : NUMBER_F32, count, false, 1);
            check_cut(device_of(state), &numbers, (SortOrder){0}, (SortTiling){tile, held}, 0,
                      true);
            numbers_free(&numbers);
        }
}

static void any_parts_sort(void **state) {
    static const size_t counts[] = {1 << 16, (1 << 16) + 1, 100003, 49152};
    for (int i = 0; i < 16; i++) {
        Numbers numbers = seeded_numbers(NUMBER_F32 + i / 4, counts[i % 4], i & 1, i);
        SortOrder order = {i & 2, i % 3 ? 0 : 5000 + 2000 * i};
        check_cut(device_of(state), &numbers, order, (SortTiling){11, 4}, 12 + i % 5, true);
        numbers_free(&numbers);
    }
}

/* On Hopper these run the kernels of the models, on whole and ragged tiles. */
static void long_lists_sort_as_keys_and_as_values(void **state) {
    static const struct {
        size_t count;
        int part_bits;
        bool coded;
    } cases[] = {{(1 << 22) + 1, 19, true}, {602065, 0, false}, {602065, 0, true}};
    for (int i = 0; i < 3; i++) {
        Numbers numbers =
            seeded_numbers(i % 2 ? NUMBER_I32 : NUMBER_F32, cases[i].count, i == 2, i);
        for (int tile = 13; tile <= 14; tile++)
            check_cut(device_of(state), &numbers, (SortOrder){.reverse = i == 2},
                      (SortTiling){tile, 5}, cases[i].part_bits, cases[i].coded);
        numbers_free(&numbers);
    }
}

static void a_trip_has_the_steps_of_its_model(void **state) {
    (void)state;
    for (int variant = 0; variant < 60; variant++) {
        int rounds = 1 + variant / 2, tile = 13 + variant % 2, without = 0;
        for (SortTrip trip = {0}; sort_next_trip(&trip, rounds, (SortTiling){tile, 5});) {
            if (sort_model_of(&trip) < 0) {
                without++;
                continue;
            }
            SortTrip model = {0};
            sort_plan_model(&model, tile, 5, sort_model_of(&trip));
            for (int i = 0; i <= model.step_count; i++)
                model.steps[i].round += trip.round - model.round;
            assert_memory_equal(model.steps, trip.steps, sizeof trip.steps);
            assert_true(model.low == trip.low && model.load == trip.load);
        }
        assert_in_range(without, 0, 1);
    }
}

static bool check_blocks(void *data, const SortLaunch *launch) {
    uint32_t end = launch->first_tile + launch->shape.grid.x;
    assert_true(sort_wire_exists(data, sort_tile_start(&launch->trip, end - 1)));
    assert_false(sort_wire_exists(data, sort_tile_start(&launch->trip, end)));
    return true;
}

static void launches_end_with_the_values_and_parts_fit_the_cache(void **state) {
    (void)state;
    SortTiling tiling = {13, 5};
    SortData data = {.n = (1 << 20) + 1, .columns = (1 << 20) + 1, .rounds = 21};
    sort_schedule(&data, tiling, 0, check_blocks, &data);
    assert_int_equal(sort_count_launches(&data, tiling, 0), sort_count_trips(21, tiling));
    assert_int_equal(sort_part_bits(&data, tiling, 50 << 20), 0);
    data = (SortData){.n = 1 << 24, .columns = 1 << 24, .rounds = 24};
    assert_int_equal(sort_part_bits(&data, tiling, 50 << 20), 23);
    assert_int_equal(sort_part_bits(&data, tiling, 6 << 20), 0);
    data.wide = true;
    assert_int_equal(sort_part_bits(&data, tiling, 50 << 20), 22);
}

static void trips_cover_every_pass_once_at_any_size(void **state) {
    (void)state;
    for (int tile = SORT_MIN_TILE_BITS + 1; tile <= SORT_MAX_TILE_BITS; tile++)
        for (int variant = 0; variant < 60; variant++) {
            int rounds = 1 + variant / 2, passes = 0;
            SortTiling tiling = {tile, SORT_MIN_HELD_BITS + variant % 2};
            for (SortTrip trip = {0}; sort_next_trip(&trip, rounds, tiling);
                 passes += trip.passes) {
                assert_int_equal(sort_pass_number(1u << trip.round, 1u << trip.bit), passes);
                assert_in_range(trip.step_count, 0, SORT_MAX_STEPS);
                assert_in_range(trip.tile + trip.gap, 0, rounds > tile ? rounds : tile);
            }
            assert_int_equal(passes, rounds * (rounds + 1) / 2);
        }
}

/* Integers, since the two kernels may put NaNs with different bits in different orders. */
static void a_trip_leaves_what_its_passes_would(void **state) {
    Numbers numbers = seeded_numbers(NUMBER_I32, 30001, false, 2);
    Job job = {.numbers = &numbers, .row_length = 20000, .reverse = true};
    Timeline *plain = started("sort", job, 0);
    job.kernel = KERNEL_TUNED;
    job.device = device_of(state)->gpu ? DEVICE_GPU : DEVICE_CPU;
    Timeline *tuned = started("sort", job, 0);
    assert_in_range(settled(tuned).total, 3, 9);
    for (int number = 1, passes = 0; number <= settled(tuned).total; number++) {
        SortFrame trip = sort_frame(frame_at(tuned, number));
        SortFrame pass = sort_frame(frame_at(plain, passes += trip.passes));
        assert_true(sort_check(trip.frame) && trip.k == pass.k && trip.j == pass.j);
        assert_memory_equal(trip.values->data, pass.values->data, buffer_bytes(pass.values));
    }
    timeline_close(plain);
    timeline_close(tuned);
    numbers_free(&numbers);
}

static void a_block_holds_the_positions_that_name_it(void **state) {
    (void)state;
    Numbers numbers = seeded_numbers(NUMBER_I32, 30001, false, 2);
    Timeline *timeline =
        started("sort", (Job){.kernel = KERNEL_TUNED, .numbers = &numbers, .row_length = 20000}, 0);
    for (int number = 1; number <= settled(timeline).total; number++) {
        SortFrame frame = sort_frame(frame_at(timeline, number));
        SortHolder holder = sort_holder(&frame, 25000);
        uint32_t named = 0, held = 0, in_thread = 0;
        for (uint32_t position = 0; position < frame.n; position++)
            named += sort_holder(&frame, position).block == holder.block;
        for (uint32_t place = 0; place < 1u << frame.trip.tile; place++) {
            uint32_t position = sort_held_position(&frame, holder, place);
            SortHolder other =
                position < frame.n ? sort_holder(&frame, position) : (SortHolder){~0u, 0, 0};
            held += other.block == holder.block;
            in_thread += other.block == holder.block && other.thread == holder.thread;
        }
        assert_int_equal(held, named);
        assert_in_range(in_thread, 1, 1 << frame.trip.held);
        assert_in_range(holder.block, 0, frame.frame->launch.shape.grid.x - 1);
        assert_in_range(holder.thread, 0, frame.frame->launch.shape.block.x - 1);
    }
    timeline_close(timeline);
    numbers_free(&numbers);
}

/* A network that sorts every list of zeros and ones sorts every list. */
static void sorts_every_short_list_of_zeros_and_ones(void **state) {
    for (size_t count = 1; count <= 11; count++)
        for (int bits = 0; bits < 1 << count; bits++) {
            int32_t values[11];
            for (size_t i = 0; i < count; i++)
                values[i] = bits >> i & 1;
            SortResult result = verified(device_of(state), KERNEL_PLAIN,
                                         &(Numbers){NUMBER_I32, count, values}, (SortOrder){0});
            numbers_free(&result.sorted);
        }
}

static void special_values_have_their_order(void **state) {
    float values[] = {NAN, 0.0F, INFINITY, -0.0F, -2, -INFINITY, 3.5F};
    float expected[] = {-INFINITY, -2, -0.0F, 0.0F, 3.5F, INFINITY, NAN};
    Numbers numbers = {NUMBER_F32, 7, values};
    SortResult result = verified(device_of(state), KERNEL_TUNED, &numbers, (SortOrder){0});
    assert_memory_equal(result.sorted.values, expected, sizeof expected);
    ((float *)result.sorted.values)[2] = 0.0F;
    Failure failure = {0};
    assert_false(sort_verify(&numbers, (SortOrder){0}, &result, &failure));
    assert_string_equal(failure.message, "value 3 of the result is 0, and qsort has -0");
    numbers_free(&result.sorted);
}

static void check_pair(const SortFrame *frame, const int32_t *input, uint32_t position,
                       SortChanges *changes) {
    const int32_t *now = frame->values->data, *before = frame->values_before->data;
    SortPair pair = sort_explain(frame, position);
    assert_int_equal(now[position], input[frame->origin[position]]);
    assert_int_equal(pair.swapped, now[position] != before[position]);
    if (!pair.compared || position != pair.low)
        return;
    assert_true(pair.ascending ? now[pair.low] <= now[pair.high] : now[pair.low] >= now[pair.high]);
    assert_int_equal(sort_pair_low(pair.block * SHAPE_BLOCK + pair.thread, frame->j),
                     position / frame->columns * frame->width + position % frame->columns);
    changes->compared++;
    changes->moved += 2 * pair.swapped;
    if (pair.swapped && !changes->swapped++)
        changes->first = position;
}

static void explain_every_pair(uint32_t row_length, int launches) {
    Numbers numbers = seeded_numbers(NUMBER_I32, 600, false, 1);
    Timeline *timeline =
        started("sort", (Job){.numbers = &numbers, .reverse = true, .row_length = row_length}, 0);
    assert_int_equal(settled(timeline).total, launches);
    for (int number = 0; number <= launches; number++) {
        SortFrame frame = sort_frame(frame_at(timeline, number));
        SortChanges counted = {0}, changes = sort_changes(&frame);
        for (uint32_t position = 0; position < frame.n; position++)
            check_pair(&frame, numbers.values, position, &counted);
        assert_memory_equal(&changes, &counted, sizeof changes);
        assert_true(sort_check(frame.frame));
    }
    timeline_close(timeline);
    numbers_free(&numbers);
}

static void every_pair_of_every_frame_is_explained(void **state) {
    (void)state;
    explain_every_pair(0, 55);
    explain_every_pair(37, 21);
}

SUITE(ON_BOTH_DEVICES(agrees_with_qsort_at_awkward_sizes),
      ON_BOTH_DEVICES(sorts_each_row_on_its_own),
      ON_BOTH_DEVICES(tuned_agrees_with_qsort_on_seeded_shapes), ON_BOTH_DEVICES(every_tile_sorts),
      ON_BOTH_DEVICES(any_parts_sort), ON_BOTH_DEVICES(long_lists_sort_as_keys_and_as_values),
      cmocka_unit_test(a_trip_has_the_steps_of_its_model),
      cmocka_unit_test(launches_end_with_the_values_and_parts_fit_the_cache),
      ON_BOTH_DEVICES(a_trip_leaves_what_its_passes_would),
      cmocka_unit_test(trips_cover_every_pass_once_at_any_size),
      cmocka_unit_test(a_block_holds_the_positions_that_name_it),
      ON_BOTH_DEVICES(special_values_have_their_order),
      cmocka_unit_test(sorts_every_short_list_of_zeros_and_ones),
      cmocka_unit_test(every_pair_of_every_frame_is_explained))
