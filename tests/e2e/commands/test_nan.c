/* warpwalk nan, on .cu files, whose launches have logs, and on scripted traces, which have none. */
#include <math.h>
#include <string.h>

#include "tests/support/made_trace.h"
#include "tests/support/program.h"
#include "tests/support/pty.h"

#define TRACE suite_scratch("run.wwt")
#define REPORT(status, ...) report_of(RUN("nan", __VA_ARGS__), status, __LINE__)
#define SCENE(status, name, ...)                                                                   \
    REPORT(status, "--device", "cpu", ##__VA_ARGS__, "tests/programs/sources/nans.cu", name)
#define SCRIPT for (made = made_begin(TRACE, "train"); made; made_end(made), made = NULL)

enum { CELLS = 24, BYTES = CELLS * sizeof(float) };

static Made *made;

static const char *report_of(const Outcome *outcome, int status, int line) {
    if (outcome->status != status)
        print_error("%s", outcome->out);
    return program_assert_status(outcome, status, __FILE__, line)->out;
}

static void follows_an_overflow_back_past_a_mask(void **state) {
    (void)state;
    const char *out =
        REPORT(1, "--device", "cpu", "-o", TRACE, "tests/programs/planted/attention.cu");
    assert_contains(
        out,
        "The first NaN comes from an infinity in launch 8 (exponentiate), at weights[25][12].");
    assert_contains(out, "Thread 12 of block 25, attention.cu:24: weights[");
    assert_contains(out, "It read scores[25][12] = 107.172");
    assert_contains(out, "Launch 9 (normalize) puts NaN in p[25][12]");
    assert_contains(
        REPORT(1, TRACE, "--json"),
        "\"file\": \"attention.cu\", \"line\": 24, \"block\": [25, 0, 0], \"thread\": [12, 0, 0]");
    assert_int_equal(json_array_size(json_object_get(program_json(0), "chain")), 2);
    out = REPORT(0, "--device", "cpu", "-DFIXED", "--json", "tests/programs/planted/attention.cu");
    assert_true(json_is_false(json_object_get(program_json(0), "found")));
    assert_contains(out, "put -inf in scores[0][1], which is taken as meant");
}

static void blames_the_softmax_of_a_row_that_is_all_masked(void **state) {
    (void)state;
    const char *out = SCENE(1, "masked");
    assert_contains(out, "The first NaN comes from launch 2 (softmax), at z[0][0].");
    assert_contains(
        out, "Launch 1 (mask) puts -inf in y[0][0] (63 of 19,200 cells), which is taken as meant");
}

static void passes_over_what_nothing_loaded(void **state) {
    (void)state;
    const char *out = SCENE(1, "logarithm");
    assert_contains(out, "The first infinity comes from launch 3 (logarithm), at z[0][20].");
    assert_contains(out, "Launch 1 (divide) put NaN in y[0][20], which nothing used.");
    assert_contains(out, "put NaN in x[1][8], which is taken as meant.");
}

static void runs_again_for_a_block_that_has_no_log(void **state) {
    (void)state;
    const char *out = SCENE(1, "far", "-o", TRACE);
    assert_contains(out, "from an infinity in launch 1 (square), at tile[3].");
    assert_contains(out, "Thread 3 of block 500, nans.cu:32:");
    assert_contains(out, "It read x[500][3] = 1e+30.");
    out = REPORT(1, TRACE);
    assert_contains(out, "comes from launch 1 (square), at z[500][28].");
    assert_contains(out, ": warpwalk nan -- nans.cu\n");
}

static float *ones(const char *name) {
    float *cells = made_buffer(made, name, ELEMENT_F32, 1, CELLS);
    for (int i = 0; i < CELLS; i++)
        cells[i] = 1;
    made_copy(made, cells, NULL, BYTES);
    return cells;
}

static void launch(const char *kernel, float *to, int index, float value, const void *from) {
    to[index] = value;
    made_step(made, STEP_LAUNCH, kernel, "", to, from);
}

static void an_infinity_that_is_meant_hides_nothing(void **state) {
    (void)state;
    for (int overflows = 0; overflows < 2; overflows++) {
        SCRIPT {
            float *bias = ones("bias"), *scores = ones("scores"), *least = ones("least"),
                  *p = ones("p");
            bias[3] = -INFINITY;
            made_copy(made, bias, NULL, BYTES);
            launch("fill", least, 0, INFINITY, NULL);
            launch("add", scores, 3, -INFINITY, bias);
            launch("causal", scores, 4, -INFINITY, NULL);
            launch("relax", least, 1, INFINITY, NULL);
            launch("exponentiate", p, 9, overflows ? INFINITY : 0, scores);
            made_copy(made, NULL, p, BYTES);
            made_copy(made, NULL, least, BYTES);
        }
        assert_contains(REPORT(overflows, TRACE),
                        overflows
                            ? "The first infinity comes from launch 5 (exponentiate), at p[9]."
                            : "No NaN or infinity that counts in 5 launches.");
    }
}

static void follows_arguments_and_copies_without_a_log(void **state) {
    (void)state;
    SCRIPT {
        float *padded = ones("padded"), *sums = ones("sums"), *moved = ones("moved"),
              *p = ones("p");
        made_shape(made, "1,24");
        padded[23] = NAN;
        made_copy(made, padded, NULL, BYTES);
        launch("sum", sums, 7, INFINITY, padded);
        made_sql(made, "UPDATE steps SET file = 'train.py', line = 17 WHERE name = 'sum'");
        moved[5] = INFINITY;
        made_copy(made, moved, sums + 2, BYTES / 2);
        launch("divide", p, 5, NAN, moved);
    }
    const char *out = REPORT(1, TRACE);
    assert_contains(out,
                    "The first NaN probably comes from an infinity in launch 1 (sum), at sums[7].");
    assert_contains(out, "  Called at train.py:17.\n");
    assert_contains(out, "A copy on device after launch 1 puts inf in moved[5].");
    assert_contains(out, "Launch 2 (divide) puts NaN in p[0][5].");
    assert_contains(REPORT(1, TRACE, "--json"), "\"command\": \"warpwalk nan -- train\"");
}

static void a_nan_from_the_host_counts_once_it_spreads(void **state) {
    (void)state;
    for (int spreads = 0; spreads < 2; spreads++) {
        SCRIPT {
            float *in = ones("in"), *out = ones("out");
            in[6] = NAN;
            made_copy(made, in, NULL, BYTES);
            launch("scale", out, 6, spreads ? NAN : 2, in);
        }
        assert_contains(REPORT(spreads, TRACE),
                        spreads ? "from a copy to device before launch 1, at in[6]."
                                : "put NaN in in[6], which is taken as meant");
    }
}

/* The viewer passes over the same ones. */
static void poison_counts_only_if_it_comes_out(void **state) {
    (void)state;
    for (int missed = 0; missed < 2; missed++) {
        SCRIPT {
            float *out = ones("out"), *scratch = ones("scratch");
            launch("divide", scratch, 0, NAN, NULL);
            out[3] = NAN;
            launch("fill", out, 2, NAN, NULL);
            out[3] = missed ? NAN : 4;
            launch("work", out, 2, 4, NULL);
            made_copy(made, NULL, out, BYTES);
        }
        assert_contains(REPORT(missed, TRACE), missed
                                                   ? "comes from launch 2 (fill), at out[3]."
                                                   : "put NaN in scratch[0], which nothing used");
        Pty *pty = PTY(100, 30, "replay", TRACE);
        pty_wait(pty, "launch 0 of");
        pty_ask(pty, "u" SEND_DOWN "\r", missed ? "out[3] = NaN, and was 1" : "no later step");
        assert_int_equal(pty_finish(pty, "q"), 0);
    }
}

static void poison_neither_hides_a_nan_nor_takes_its_blame(void **state) {
    (void)state;
    static const char *const answers[] = {"No NaN or infinity that counts",
                                          "comes from launch 1 (divide), at out[2].",
                                          "comes from a memset before launch 1, at out[2]."};
    for (int i = 0; i < 3; i++) {
        SCRIPT {
            float *out = ones("out");
            memset(out + 2, 0xff, sizeof *out);
            made_step(made, STEP_MEMSET, "memset", "", out, NULL);
            made_checkpoint(made, "early", (const void *[]){out, NULL});
            launch("divide", out, i == 2 ? 1 : 2, i == 1 ? NAN : 4, NULL);
            made_copy(made, NULL, out, BYTES);
        }
        assert_contains(REPORT(i > 0, TRACE), answers[i]);
    }
}

static void a_guess_at_a_type_is_no_answer(void **state) {
    (void)state;
    static const struct {
        ElementType type;
        uint32_t bits;
        int status;
    } cases[] = {{ELEMENT_F32, UINT32_MAX, 2},
                 {ELEMENT_F32, 0x7fc00000, 1},
                 {ELEMENT_I64, INT32_MAX, 2},
                 {ELEMENT_I32, UINT32_MAX, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        SCRIPT {
            uint32_t *pool = made_buffer(made, NULL, cases[i].type, 1, CELLS);
            pool[4] = cases[i].bits;
            made_step(made, STEP_LAUNCH, "work", "", pool, NULL);
            made_sql(made, "UPDATE arguments SET type = ''");
        }
        const char *out = REPORT(cases[i].status, TRACE);
        if (cases[i].status == 2)
            assert_contains(out, "if that holds floats, which is not known");
    }
}

static void halves_that_pass_for_floats_hide_no_nan(void **state) {
    (void)state;
    for (uint32_t halves = 0; halves < 2; halves++) {
        SCRIPT {
            uint32_t *pool = made_buffer(made, NULL, ELEMENT_F32, 1, CELLS);
            for (uint32_t i = 0; i < CELLS; i++)
                pool[i] = 0x3f800000 | (halves ? 0x3c00 + i : i * 40503 % 0x7000);
            pool[4] = 0x3f807e00;
            made_step(made, STEP_LAUNCH, "work", "", pool, NULL);
            made_sql(made, "UPDATE arguments SET type = ''");
        }
        assert_contains(REPORT(halves ? 2 : 0, TRACE),
                        halves ? "if that holds floats" : "No NaN or infinity");
    }
}

static void a_checkpoint_shows_what_no_launch_did(void **state) {
    (void)state;
    SCRIPT {
        float *p = made_zeros(made, "p", ELEMENT_F32, 6, 4);
        made_shape(made, "2,3,4");
        p[13] = NAN;
        made_checkpoint(made, "attention", (const void *[]){p, NULL});
    }
    assert_contains(REPORT(1, TRACE),
                    "The first NaN shows in checkpoint attention, at p[1][0][1].");
    assert_contains(REPORT(1, TRACE, "--json"),
                    "\"caller_file\": \"model.py\", \"caller_line\": 7");
}

static void minus_infinity_at_a_checkpoint_is_no_pass(void **state) {
    (void)state;
    SCRIPT {
        float *loss = made_zeros(made, "loss", ELEMENT_F32, 1, 1);
        *loss = -INFINITY;
        made_checkpoint(made, "end", (const void *[]){loss, NULL});
    }
    const char *out = REPORT(2, TRACE);
    assert_contains(out, "had -inf in loss[0], which may be a mask's, or a fault");
    assert_null(strstr(out, "warpwalk nan --"));
}

static void a_fill_is_known_by_a_whole_word_and_has_no_input(void **state) {
    (void)state;
    static const char *const kernels[] = {"FillFunctor", "prefill", "init_scale"};
    for (int i = 0; i < 3; i++) {
        SCRIPT {
            float *in = ones("in"), *out = ones("out");
            launch(kernels[i], out, 2, NAN, i == 2 ? in : NULL);
            launch("relu", out, 2, 0, NULL);
        }
        REPORT(i > 0, TRACE);
    }
}

static void passes_only_what_it_saw(void **state) {
    (void)state;
    assert_string_equal(REPORT(0, "tests/cases/traces/relu-gpu.wwt"),
                        "No NaN or infinity in 1 launch.\n");
    assert_contains(REPORT(2, "tests/cases/traces/jax-1.wwt"), "Not seen: alloc5");
    assert_contains(REPORT(2, "tests/cases/traces/died-1.wwt", "--json"), "{\"found\": null");
    SCRIPT {
        launch("work", ones("x"), 0, 2, NULL);
        made_step(made, STEP_GAP, "left out", "launches 2 to 13", NULL, NULL);
    }
    assert_contains(REPORT(2, TRACE), "12 of 13 launches left out");
    assert_refused(RUN("nan", TRACE, "--no-fill"), "only --json applies");
    assert_refused(RUN("nan", program_file("junk.wwt", "junk")), "junk.wwt");
}

static void floats_among_shared_integers_are_shown_as_both(void **state) {
    (void)state;
    const char *path = program_file(
        "words.cu", "__global__ void k(float *out) {\n"
                    "    __shared__ int words[32];\n"
                    "    words[threadIdx.x] = threadIdx.x ? 7 : (int)0xff800000;\n"
                    "    __syncthreads();\n"
                    "    out[threadIdx.x] = __int_as_float(words[0]) * (words[1] - 7);\n"
                    "}\n"
                    "int main() {\n"
                    "    float *out, seen[32];\n"
                    "    cudaMalloc(&out, sizeof seen), k<<<1, 32>>>(out);\n"
                    "    cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);\n"
                    "}\n");
    assert_contains(assert_status(RUN("nan", "--device", "cpu", "--", path), 1)->out,
                    "words[1] = 7, words[0] = -8388608 (-inf as a float).");
}

SUITE(cmocka_unit_test(floats_among_shared_integers_are_shown_as_both),
      cmocka_unit_test(follows_an_overflow_back_past_a_mask),
      cmocka_unit_test(blames_the_softmax_of_a_row_that_is_all_masked),
      cmocka_unit_test(passes_over_what_nothing_loaded),
      cmocka_unit_test(runs_again_for_a_block_that_has_no_log),
      cmocka_unit_test(an_infinity_that_is_meant_hides_nothing),
      cmocka_unit_test(follows_arguments_and_copies_without_a_log),
      cmocka_unit_test(a_nan_from_the_host_counts_once_it_spreads),
      cmocka_unit_test(poison_counts_only_if_it_comes_out),
      cmocka_unit_test(poison_neither_hides_a_nan_nor_takes_its_blame),
      cmocka_unit_test(a_guess_at_a_type_is_no_answer),
      cmocka_unit_test(halves_that_pass_for_floats_hide_no_nan),
      cmocka_unit_test(a_checkpoint_shows_what_no_launch_did),
      cmocka_unit_test(minus_infinity_at_a_checkpoint_is_no_pass),
      cmocka_unit_test(a_fill_is_known_by_a_whole_word_and_has_no_input),
      cmocka_unit_test(passes_only_what_it_saw))
