/* The Python hooks, on stand-ins for the GPU libraries and for the recording library. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/python.h"
#include "tests/support/recorded.h"

/* What the scene prints, among the calls that its hooks make. */
static const char *played(const char *scene, const char *argument) {
    char library[PATH_MAX];
    snprintf(library, sizeof library, "WARPWALK_LIBRARY=%s", recorded_program("hook_log.so"));
    const Outcome *outcome = RECORD("env", library, python_with_numpy(), "-u",
                                    "tests/programs/hooks.py", scene, suite_scratch(""), argument);
    assert_null(strstr(outcome->err, "Error"));
    return outcome->out;
}

static void the_users_sitecustomize_runs_and_nothing_is_loaded_early(void **state) {
    (void)state;
    const char *printed = played("startup", NULL);
    assert_contains(printed, "own\nFalse False []\nFalse\n");
    assert_contains(printed, "\nSourceFileLoader SourceFileLoader\n");
}

static void pools_leaves_the_hooks_out(void **state) {
    (void)state;
    setenv("PYTHONPATH", "/own", 1);
    const char *path = RECORD("--pools", "sh", "-c", "echo \"<$PYTHONPATH\"")->out;
    unsetenv("PYTHONPATH");
    assert_contains(path, "</own:/");
}

static void tritons_launches_have_names_and_its_trials_go_aside(void **state) {
    (void)state;
    const char *printed = played("triton", NULL);
    assert_contains(printed, "begin scale(X,p.0,p.2,n) /");
    assert_contains(printed, "hooks.py:99\nend\n1\naside 1\naside -1\n1\nbegin");
    assert_contains(printed, "\nend\nits own error\nnote ");
    assert_contains(printed, "Python lines of Triton's kernels (");
    assert_contains(printed, ").\n1 1\n");
    assert_int_equal(program_count(printed, "note "), 1);
}

static void cupys_arrays_are_described_in_every_thread(void **state) {
    (void)state;
    assert_string_equal(played("cupy", NULL),
                        "allocated 512 5\ndescribe =hooks.py:118@512:1,5/1\nfreed 512\n"
                        "allocated 1024 48\ndescribe =hooks.py:115@1024:8,2/2,3/4,2/1\n"
                        "freed 1024\nlaunch hooks.py:116\n");
}

static void jax_is_watched_on_a_gpu_only(void **state) {
    (void)state;
    unsetenv("XLA_PYTHON_CLIENT_ALLOCATOR");
    const char *printed = played("jax", NULL);
    assert_contains(printed, "platform\naside 1\naside -1\nfast fast\nNone None\n"
                             "describe =jit(f).in0@256:11,1048576/1\ndescribe "
                             "=jit(f).in1@512:11,524288/2,2/1\nbegin jit(f)() ");
    assert_contains(printed, ":145 =@256:11,2/3,3/1 =@512:11,2/1,3/2\ndescribe =jit(f).out0@512");
    assert_contains(printed, "\nend =@512:11,2/1,3/2\n");
    setenv("XLA_PYTHON_CLIENT_ALLOCATOR", "bfc", 1);
    printed = played("jax", NULL);
    assert_contains(printed, "bfc\n");
    assert_contains(printed, "None None\nnote JAX's arrays");
}

static void pytorchs_allocator_is_followed_if_its_events_are_as_known(void **state) {
    (void)state;
    const char *printed = played("torch", NULL);
    assert_contains(printed, "note Not known, since a hook failed: PyTorch's operators");
    assert_contains(printed, "\nallocated 512 12\ngraph 1024 4\nfreed 512\nwent on\n");
    assert_contains(played("torch", "int more_;"), "hook of a known kind).\nwent on\n");
}

static void pytorchs_operators_are_left_alone_unless_its_dispatcher_is_as_known(void **state) {
    (void)state;
    static const char *const flaws[] = {"taken", "_ExcludeDispatchKeyGuard",
                                        "_DispatchOperatorHandle", "carrier"};
    assert_contains(played("dispatcher", "nothing"), "kernels 1\n");
    for (size_t i = 0; i < sizeof flaws / sizeof *flaws; i++) {
        const char *printed = played("dispatcher", flaws[i]);
        assert_contains(printed, "a hook failed: PyTorch's operators");
        assert_contains(printed, "kernels 0\n");
    }
}

SUITE(cmocka_unit_test(the_users_sitecustomize_runs_and_nothing_is_loaded_early),
      cmocka_unit_test(pools_leaves_the_hooks_out),
      cmocka_unit_test(tritons_launches_have_names_and_its_trials_go_aside),
      cmocka_unit_test(cupys_arrays_are_described_in_every_thread),
      cmocka_unit_test(jax_is_watched_on_a_gpu_only),
      cmocka_unit_test(pytorchs_allocator_is_followed_if_its_events_are_as_known),
      cmocka_unit_test(pytorchs_operators_are_left_alone_unless_its_dispatcher_is_as_known))
