/* `record` on programs that launch through libraries. Each needs a GPU, and some a Python package.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/support/recorded.h"
#include "tests/support/seeded.h"

/* Whether any buffer of the last frame holds the value. */
static bool ends_with_value(double value) {
    Timeline *timeline = recorded_open();
    const Frame *frame = frame_at(timeline, TIMELINE_END);
    bool found = false;
    for (const Buffer *buffer = frame->buffers; buffer < frame->buffers + frame->buffer_count;
         buffer++)
        for (size_t i = 0; !found && i < buffer_count(buffer); i++)
            found = buffer_value(buffer, i) == value;
    timeline_close(timeline);
    return found;
}

static void assert_launched(const char *kernel) {
    assert_contains(recorded_query("SELECT group_concat(DISTINCT name) FROM steps"), kernel);
}

static void thrust_is_recorded(void **state) {
    (void)state;
    recorded_need_gpu();
    assert_string_equal(assert_status(RECORD(recorded_program("thrust")), 0)->out, "500500\n");
    assert_launched("DeviceScanKernel");
    assert_true(ends_with_value(500500));
}

static void warpwalk_is_recorded(void **state) {
    (void)state;
    recorded_need_gpu();
    char *alone = strdup(assert_status(RUN("apsp", "grid:20", "--device", "gpu"), 0)->out);
    const Outcome *outcome = RECORD(suite_program(), "apsp", "grid:20", "--device", "gpu");
    assert_string_equal(assert_status(outcome, 0)->out, alone);
    assert_launched("apsp_");
    free(alone);
}

/* The script is run as it is and then recorded, and must print the same. */
static void assert_script_recorded(const char *name, const char *kernel) {
    const char *twice = "env -u CUDA_INJECTION64_PATH python3 \"$0\" >\"$1\" &&"
                        " python3 \"$0\" | cmp - \"$1\"";
    char script[64];
    recorded_need_gpu();
    snprintf(script, sizeof script, "tests/programs/with_%s.py", name);
    const Outcome *outcome = RECORD("sh", "-c", twice, script, suite_scratch("alone.txt"));
    if (outcome->status == 127 || strstr(outcome->err, "ModuleNotFoundError"))
        skip();
    assert_status(outcome, 0);
    assert_launched(kernel);
    assert_true(ends_with_value(998001));
}

static void cupy_is_recorded(void **state) {
    (void)state;
    assert_script_recorded("cupy", "cupy_arange");
    assert_contains(recorded_query("SELECT group_concat(name || ' ' || type) FROM buffers"),
                    "with_cupy.py:5 f32");
}

static void jax_is_recorded_without_its_trials(void **state) {
    (void)state;
    assert_script_recorded("jax", "multiply");
    assert_contains(recorded_query("SELECT group_concat(name || ' ' || type) FROM buffers"),
                    "jit(square).out0 f32");
    assert_string_equal(
        recorded_query("SELECT count(*) FROM steps WHERE kind = 'launch' AND operator IS NULL"),
        "0");
}

static void pytorch_is_recorded(void **state) {
    (void)state;
    assert_script_recorded("torch", "reduce_kernel");
}

static void triton_is_recorded(void **state) {
    (void)state;
    assert_script_recorded("triton", "square_kernel");
}

SUITE(cmocka_unit_test(thrust_is_recorded), cmocka_unit_test(warpwalk_is_recorded),
      cmocka_unit_test(cupy_is_recorded), cmocka_unit_test(pytorch_is_recorded),
      cmocka_unit_test(triton_is_recorded), cmocka_unit_test(jax_is_recorded_without_its_trials))
