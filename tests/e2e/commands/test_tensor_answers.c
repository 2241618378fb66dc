/* diff, --repeat, nan and check on a program of tensors, recorded whole and as summaries. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "engine/record/compile.h"
#include "engine/trace/database.h"
#include "tests/support/program.h"

#define PROGRAM "--", compiled()
#define WHOLE "--inside"
#define SUMMARIES "--max-size", "200K"
#define TRACE(name) suite_scratch(name ".wwt")
#define OUT(status, ...) output_of(RUN(__VA_ARGS__), status, __LINE__)
#define RECORD(name, size, ...) OUT(0, "record", "-o", TRACE(name), size, PROGRAM, __VA_ARGS__)
#define REPEAT(status, variant, ...)                                                               \
    OUT(status, "record", "--repeat", "2", "-o", TRACE("repeat"), __VA_ARGS__, PROGRAM, "steady",  \
        variant, program_file("runs", ""))
#define FUSED "softmax(X=_to_copy#2 (f32 6x5 strides 8,1), P=softmax.P (f32 6x5), stride="

/* Once, for the CPU. */
static const char *compiled(void) {
    static char path[PATH_MAX];
    CompileSetup setup = {.device = DEVICE_CPU};
    if (*path)
        return path;
    assert_true(compile_program(&setup, "tests/programs/sources/answers.cu", &(Failure){0}));
    snprintf(path, sizeof path, "%s", suite_scratch("answers"));
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
    assert_true(sendfile(file, setup.executable, &(off_t){0}, INT_MAX) > 0);
    close(file);
    close(setup.executable);
    return path;
}

static const char *output_of(const Outcome *outcome, int status, int line) {
    if (outcome->status != status)
        print_error("%s", outcome->out);
    return program_assert_status(outcome, status, __FILE__, line)->out;
}

static void edit(const char *path, const char *sql) {
    sqlite3 *database;
    assert_true(database_open(path, SQLITE_OPEN_READWRITE, &database));
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    assert_true(sqlite3_total_changes(database) > 0);
    sqlite3_close(database);
}

static void follows_a_nan_from_summaries_to_its_thread(void **state) {
    (void)state;
    const char *out = OUT(1, "nan", "-o", TRACE("nan"), SUMMARIES, PROGRAM, "attention", "bug");
    assert_contains(out, "The first NaN comes from launch 3 (softmax), at softmax.P[3][0].");
    assert_contains(out, "  Called at model.py:5: softmax(X=masked_fill#1 (f32 6x8), P=");
    assert_contains(out, "Thread 0 of block 3, answers.cu:27:");
    assert_contains(out, "-inf in masked_fill#1[3][0] (31 of 48 cells), which is taken as meant");
    assert_null(strstr(out, "second run"));
    out = OUT(1, "nan", TRACE("nan"));
    assert_contains(out, "Launch 3 (softmax) puts NaN in softmax.P (8 of 48 cells).");
    assert_contains(out, "It was given the -inf in masked_fill#1, and may have read it.");
    assert_contains(out, "For the cell, and the kernel's line and thread, run this");
    out = OUT(1, "nan", TRACE("nan"), "--json");
    assert_contains(out, "\"buffer\": \"softmax.P\", \"index\": null, \"indices\": null");
    assert_contains(out, "\"operator\": \"softmax\", \"caller_file\": \"model.py\", "
                         "\"caller_line\": 5");
}

static void says_if_the_second_run_did_something_else(void **state) {
    (void)state;
    const char *out = OUT(1, "nan", SUMMARIES, PROGRAM, "attention", "once", program_file("n", ""));
    assert_contains(out, "The first NaN comes from launch 3 (softmax), in softmax.P.");
    assert_contains(out, "the launch did not do so: the program varies.");
    out = OUT(1, "nan", SUMMARIES, PROGRAM, "overflow", "", program_file("n", ""));
    assert_contains(out, "from an infinity in launch 1 (exponentiate), at exp#1[5][7].");
    assert_contains(out, "Launch 2 (share) puts NaN in div#1[5][7].");
    assert_contains(out, "second run, in which _to_copy#2 had other bytes than in the first.");
}

static void passes_over_masks_and_workspaces_but_not_what_has_no_count(void **state) {
    (void)state;
    const char *out = OUT(0, "nan", "-o", TRACE("nan"), SUMMARIES, PROGRAM, "attention", "litter");
    assert_contains(out, "put -inf in masked_fill#1, which is taken as meant.");
    assert_contains(out, "put NaN in mul#1.1, an operator's workspace");
    edit(TRACE("nan"), "UPDATE summaries SET type = NULL WHERE buffer ="
                       " (SELECT buffer FROM buffers WHERE name = 'softmax.P')");
    assert_contains(OUT(2, "nan", TRACE("nan")), "softmax.P has no count of NaNs");
    OUT(0, "nan", "-o", TRACE("nan"), SUMMARIES, PROGRAM, "sort");
    edit(TRACE("nan"), "UPDATE summaries SET type = NULL WHERE buffer ="
                       " (SELECT buffer FROM buffers WHERE name = 'sort#1')");
    OUT(0, "nan", TRACE("nan"));
}

static void follows_a_stride_to_its_argument(void **state) {
    (void)state;
    RECORD("bug", WHOLE, "view", "bug");
    RECORD("fixed", WHOLE, "view", "fixed");
    RECORD("library", WHOLE, "view", "library");
    const char *out = OUT(1, "diff", TRACE("bug"), TRACE("fixed"));
    assert_contains(out, "First difference in launch 1 (softmax), at softmax.P[1][0]");
    assert_contains(out, "bug.wwt the launch is called at model.py:5: " FUSED "5,");
    assert_contains(out, "fixed.wwt the launch is called at model.py:5: " FUSED "8,");
    out = OUT(1, "diff", TRACE("bug"), TRACE("library"), "--end", "--rtol", "1e-5");
    assert_contains(out, "    called at model.py:5: " FUSED "5,");
    assert_contains(out, "(share) by thread 0 of block 1 at answers.cu:41");
    assert_contains(OUT(0, "diff", TRACE("fixed"), TRACE("library"), "--end", "--rtol", "1e-5"),
                    "No part of the end: 1 tensor that");
    edit(TRACE("library"), "UPDATE buffers SET last_step = NULL WHERE name = 'exp#1'");
    assert_contains(OUT(2, "diff", TRACE("fixed"), TRACE("library"), "--end", "--rtol", "1e-5"),
                    "exp#1 has no partner");

    RECORD("brief", SUMMARIES, "view", "fixed");
    assert_refused(RUN("export", TRACE("brief"), "--step", "1", "--buffer", "softmax.P", "-o",
                       suite_scratch("p.npy")),
                   "not stored at launch 1. To record them: warpwalk record");
    OUT(0, "diff", TRACE("brief"), TRACE("fixed"));
    OUT(0, "diff", TRACE("fixed"), TRACE("brief"), "--end");
    out = OUT(1, "diff", TRACE("bug"), TRACE("brief"), "--rtol", "1e-5", "--json");
    assert_contains(out, "\"launch\": 1, \"kernel\": \"softmax\", \"buffer\": \"softmax.P\"");
    assert_contains(out, "\"kind\": \"summary\", \"when\": \"in\", \"operator\": \"softmax\"");
    assert_contains(out, "[null, \"warpwalk record -o cells-b.wwt --inside --launches 1 -- ");
    assert_contains(OUT(2, "diff", TRACE("bug"), TRACE("brief"), "--rtol", "0.5"),
                    "softmax.P has other bytes in launch 1, and its summaries cannot tell");
    assert_contains(OUT(2, "diff", TRACE("brief"), TRACE("library"), "--end"),
                    "softmax.P has other bytes at the end");
    OUT(0, "export", TRACE("fixed"), "--buffer", "softmax.P", "--step", "1", "-o",
        suite_scratch("p.npy"));
    OUT(0, "diff", TRACE("brief"), suite_scratch("p.npy"));
    edit(TRACE("brief"), "UPDATE summaries SET digest = digest + 1 WHERE buffer ="
                         " (SELECT buffer FROM buffers WHERE name = 'softmax.P')");
    assert_contains(OUT(1, "diff", TRACE("brief"), suite_scratch("p.npy")),
                    "agree within rounding");
    edit(TRACE("brief"), "UPDATE summaries SET digest = NULL, type = NULL WHERE buffer ="
                         " (SELECT buffer FROM buffers WHERE name = 'softmax.P')");
    assert_contains(OUT(2, "diff", TRACE("brief"), TRACE("brief")), "known of what softmax.P");
    assert_contains(OUT(2, "diff", TRACE("brief"), TRACE("brief"), "--end"), "what softmax.P");
}

static void does_not_pass_over_a_result_that_was_dropped(void **state) {
    (void)state;
    RECORD("one", WHOLE, "dropped", "bug");
    RECORD("other", WHOLE, "dropped", "library");
    const char *out = OUT(2, "diff", TRACE("one"), TRACE("other"), "--end");
    assert_contains(out, "softmax.P#3 has no partner");
    assert_int_equal(program_count(out, "has no partner"), 2);
}

static void pairs_tensors_by_their_part_whatever_their_counts(void **state) {
    (void)state;
    RECORD("one", WHOLE, "steady");
    RECORD("other", SUMMARIES, "steady");
    edit(TRACE("one"), "UPDATE buffers SET name = 'mul#' || (substr(name, 5) + 1)"
                       " WHERE name IN ('mul#1', 'mul#2', 'mul#3');"
                       "DELETE FROM arguments WHERE value LIKE '{%'");
    assert_contains(OUT(0, "diff", TRACE("one"), TRACE("other")), "No difference in 3 launches.");
}

static void repeats_alike_though_tensors_move_and_workspaces_vary(void **state) {
    (void)state;
    assert_contains(REPEAT(0, "litter", WHOLE), "same.\nmul#1.1 differs in launch 1. It is an");
    assert_contains(REPEAT(0, "litter", SUMMARIES), "All 2 runs are the same.");
}

static void runs_again_for_the_cells_that_vary(void **state) {
    (void)state;
    const char *out = REPEAT(1, "race", SUMMARIES);
    assert_contains(out, "First difference in launch 2 (elementwise), at mul#2[0][1]");
    assert_contains(out,
                    "  run 2  0.28571457\n    written by thread 1 of block 0 at answers.cu:15");
    assert_contains(out, "which gave the digests of run 1 and run 2.");
    assert_contains(out, "  launch 2 (elementwise) of mul at model.py:4: mul#2, in 1 run\n");
    assert_contains(REPEAT(2, "race", SUMMARIES, "--rtol", "1e-5"), "those did not differ.");
    out = REPEAT(1, "upload", SUMMARIES);
    assert_contains(out, "  run 3  2\n    written by a copy to device\n    called at model.py:2");
    assert_contains(out, "which did not give the digests");
}

static void does_not_pass_equal_bytes_with_other_strides(void **state) {
    (void)state;
    RECORD("one", WHOLE, "turned");
    RECORD("other", WHOLE, "turned", "bug");
    assert_contains(OUT(2, "diff", TRACE("one"), TRACE("other")), "mul#1 has other strides");
    OUT(1, "diff", TRACE("one"), TRACE("other"), "--end");
    OUT(0, "diff", TRACE("other"), TRACE("other"));
}

static void follows_2d_and_3d_copies_to_the_host(void **state) {
    (void)state;
    RECORD("one", WHOLE, "boxes");
    RECORD("other", WHOLE, "boxes", "short");
    const char *out = OUT(1, "diff", TRACE("one"), TRACE("other"));
    assert_contains(out, "32 bytes in 4 parts, between offsets 0 and 136");
    assert_contains(out, "16 bytes in 2 parts, between offsets 0 and 40");
    RECORD("other", WHOLE, "boxes", "outside");
    OUT(0, "diff", TRACE("one"), TRACE("other"));
    RECORD("other", WHOLE, "boxes", "inside");
    assert_contains(OUT(2, "diff", TRACE("one"), TRACE("other")), "runs copied different bytes");
    RECORD("other", SUMMARIES, "boxes", "inside");
    assert_contains(OUT(2, "diff", TRACE("one"), TRACE("other")), "runs may have copied");
    assert_contains(OUT(1, "nan", PROGRAM, "boxes", "nan"), "comes from launch 1 (elementwise)");
}

static void names_the_call_behind_a_finding(void **state) {
    (void)state;
    assert_contains(OUT(1, "check", PROGRAM, "overrun"),
                    "  Called at model.py:9: poke(X=_to_copy#2 (f32 6x8), index=48, value=0)\n");
    assert_contains(OUT(1, "check", "--json", PROGRAM, "overrun"), "\"caller_line\": 9");
}

SUITE(cmocka_unit_test(follows_a_nan_from_summaries_to_its_thread),
      cmocka_unit_test(says_if_the_second_run_did_something_else),
      cmocka_unit_test(passes_over_masks_and_workspaces_but_not_what_has_no_count),
      cmocka_unit_test(follows_a_stride_to_its_argument),
      cmocka_unit_test(does_not_pass_over_a_result_that_was_dropped),
      cmocka_unit_test(pairs_tensors_by_their_part_whatever_their_counts),
      cmocka_unit_test(repeats_alike_though_tensors_move_and_workspaces_vary),
      cmocka_unit_test(runs_again_for_the_cells_that_vary),
      cmocka_unit_test(does_not_pass_equal_bytes_with_other_strides),
      cmocka_unit_test(follows_2d_and_3d_copies_to_the_host),
      cmocka_unit_test(names_the_call_behind_a_finding))
