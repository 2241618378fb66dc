/* Tensors and operators of real PyTorch and Triton. Each test needs those and a GPU. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/recorded.h"

#define SCRIPT "tests/programs/with_tensors.py"

static void need_pytorch(void) {
    recorded_need_gpu();
    const char *find = "python3 -c 'from importlib.util import find_spec as find;"
                       " exit(not (find(\"torch\") and find(\"triton\")))'";
    if (system(find)) // NOLINT(cert-env33-c)
        skip();
}

/* The scene runs with no recorder and then recorded, and must print the same. */
static void record_unchanged(const char *scene, const char *mode) {
    const char *twice = "env -u CUDA_INJECTION64_PATH -u WARPWALK_LIBRARY python3 \"$@\" >\"$0\" &&"
                        " python3 \"$@\" | cmp - \"$0\"";
    need_pytorch();
    const Outcome *outcome =
        RECORD("sh", "-c", twice, suite_scratch("alone.txt"), SCRIPT, scene, mode);
    assert_null(strstr(assert_status(outcome, 0)->err, "hook failed"));
}

static const char *operators(void) {
    return recorded_query("SELECT group_concat(DISTINCT operator || ':' || line) FROM steps");
}

static void buffers_are_tensors_and_launches_have_lines(void **state) {
    (void)state;
    record_unchanged("model", NULL);
    const char *buffers = recorded_query("SELECT group_concat(name || ' ' || type || ' ' || rows ||"
                                         " 'x' || columns) FROM buffers");
    assert_contains(buffers, "0.weight f32 32x8");
    assert_contains(buffers, "0.weight.grad f32 32x8");
    assert_contains(buffers, "normalize.shares f32 4x16");
    assert_null(strstr(buffers, "alloc"));
    assert_contains(operators(), "addmm:23");
    assert_contains(operators(), "AddmmBackward0.mm:23");
    assert_contains(operators(), "normalize:28");
    assert_string_equal(recorded_query("SELECT strides FROM operands WHERE name = 'rows'"), "32,1");
}

static void the_first_nan_is_tritons(void **state) {
    (void)state;
    need_pytorch();
    const Outcome *outcome = assert_status(RUN("nan", "--", "python3", SCRIPT, "model"), 1);
    assert_contains(outcome->out, "normalize.shares[2][0]");
    assert_contains(outcome->out, "with_tensors.py:28");
}

static void check_knows_where_a_tensor_ends(void **state) {
    (void)state;
    need_pytorch();
    const Outcome *outcome = assert_status(RUN("check", "--", "python3", SCRIPT, "overrun"), 1);
    assert_contains(outcome->out, "past the end of ones#1, which has 60 cells");
}

static void a_script_repeats(void **state) {
    (void)state;
    need_pytorch();
    assert_status(RECORD("--repeat", "2", "python3", SCRIPT, "model"), 0);
}

static void an_autotuners_trials_are_not_launches(void **state) {
    (void)state;
    need_pytorch();
    assert_status(RECORD("python3", SCRIPT, "tuned"), 0);
    assert_string_equal(recorded_query("SELECT max(launch) FROM steps"), "2");
}

static void compiled_kernels_have_names_and_graphs_replay(void **state) {
    (void)state;
    record_unchanged("compiled", NULL);
    assert_contains(recorded_query("SELECT group_concat(name) FROM arguments"), "in_ptr0");
    record_unchanged("compiled", "reduce-overhead");
}

static void results_and_exceptions_are_unchanged(void **state) {
    (void)state;
    record_unchanged("delicate", NULL);
    assert_contains(operators(), "pow:61");
}

SUITE(cmocka_unit_test(buffers_are_tensors_and_launches_have_lines),
      cmocka_unit_test(the_first_nan_is_tritons), cmocka_unit_test(a_script_repeats),
      cmocka_unit_test(check_knows_where_a_tensor_ends),
      cmocka_unit_test(an_autotuners_trials_are_not_launches),
      cmocka_unit_test(compiled_kernels_have_names_and_graphs_replay),
      cmocka_unit_test(results_and_exceptions_are_unchanged))
