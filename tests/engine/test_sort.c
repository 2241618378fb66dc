/* The bitonic sort against qsort, and the explanations of its frames. */
#include <math.h>
#include <string.h>

#include "engine/sort/explain.h"
#include "engine/sort/sort.h"
#include "tests/support/seeded.h"

static SortResult verified(const Device *device, const Numbers *numbers, bool reverse) {
    Failure failure = {0};
    SortResult result;
    RunSetup setup = {.device = device, .kernel = KERNEL_TUNED};
    assert_succeeded(sort_compute(&setup, numbers, reverse, &result, &failure) &&
                         sort_verify(numbers, reverse, &result, &failure),
                     &failure);
    assert_int_equal(result.report.kernel, KERNEL_PLAIN);
    return result;
}

static void check_size(const Device *device, size_t count, int variant) {
    Numbers numbers = seeded_numbers(NUMBER_F32 + variant % 4, count, variant & 4, count + variant);
    SortResult result = verified(device, &numbers, variant & 8);
    numbers_free(&result.sorted);
    numbers_free(&numbers);
}

static void agrees_with_qsort_at_awkward_sizes(void **state) {
    static const size_t sizes[] = {0, 1, 2, 3, 31, 32, 33, 511, 513, 1000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int variant = 0; variant < 16; variant++)
            check_size(device_of(state), sizes[i], variant);
    for (size_t count = 4; count < 140; count++)
        check_size(device_of(state), count, (int)(count % 16));
    check_size(device_of(state), 40001, 0);
}

/* A network that sorts every list of zeros and ones sorts every list. */
static void sorts_every_short_list_of_zeros_and_ones(void **state) {
    for (size_t count = 1; count <= 11; count++)
        for (int bits = 0; bits < 1 << count; bits++) {
            int32_t values[11];
            for (size_t i = 0; i < count; i++)
                values[i] = bits >> i & 1;
            SortResult result =
                verified(device_of(state), &(Numbers){NUMBER_I32, count, values}, false);
            numbers_free(&result.sorted);
        }
}

static void special_values_have_their_order(void **state) {
    float values[] = {NAN, 0.0F, INFINITY, -0.0F, -2, -INFINITY, 3.5F};
    float expected[] = {-INFINITY, -2, -0.0F, 0.0F, 3.5F, INFINITY, NAN};
    Numbers numbers = {NUMBER_F32, 7, values};
    SortResult result = verified(device_of(state), &numbers, false);
    assert_memory_equal(result.sorted.values, expected, sizeof expected);
    ((float *)result.sorted.values)[2] = 0.0F;
    Failure failure = {0};
    assert_false(sort_verify(&numbers, false, &result, &failure));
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
    assert_int_equal(pair.block * SHAPE_BLOCK + pair.thread, changes->compared++);
    if (pair.swapped && !changes->swapped++)
        changes->first = position;
}

static void every_pair_of_every_frame_is_explained(void **state) {
    (void)state;
    Numbers numbers = seeded_numbers(NUMBER_I32, 600, false, 1);
    Timeline *timeline = started("sort", (Job){.numbers = &numbers, .reverse = true}, 0);
    assert_int_equal(settled(timeline).total, 55);
    for (int number = 0; number <= 55; number++) {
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

SUITE("engine/sort", ON_BOTH_DEVICES(agrees_with_qsort_at_awkward_sizes),
      ON_BOTH_DEVICES(special_values_have_their_order),
      cmocka_unit_test(sorts_every_short_list_of_zeros_and_ones),
      cmocka_unit_test(every_pair_of_every_frame_is_explained))
