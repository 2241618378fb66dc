/* `check` and `costs` on the programs of tests/cases/kernels, on both devices. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/snippet.h"
#include "tests/support/recorded.h"

#define CASE(name) ("tests/cases/kernels/" name)

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "-";
}

static int number_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static bool is_marked(const char *path, int line) {
    const char *text = program_read(path);
    for (; line > 1; line--)
        text = strchr(text, '\n') + 1;
    return line && memmem(text, strcspn(text, "\n"), "// here", 7);
}

static void assert_finds(const char *device, const char *path, const char *kind,
                         const char *space) {
    const Outcome *outcome = RUN("check", "--json", "--device", device, "--", path);
    int count = program_count(outcome->out, "\n"), matches = 0;
    for (int i = 0; i < count; i++) {
        json_t *line = program_json(i);
        if (!is_marked(path, number_at(line, "line")))
            fail_msg("%s has a finding at no marked line: %s", path, outcome->out);
        matches += !strcmp(text_at(line, "kind"), kind) && !strcmp(text_at(line, "space"), space);
    }
    if (outcome->status != 1 || !matches)
        fail_msg("%s gave %d: %s%s", path, outcome->status, outcome->out, outcome->err);
}

/* Of every `shares` cases, the one numbered `share`. */
static void check_cases(const char *device, int share, int shares) {
    char file[64], kind[32], space[32], prints[32];
    FILE *index = fopen(CASE("index.tsv"), "r");
    int place = 0;
    assert_non_null(index);
    for (; fscanf(index, "%63s %31s %31s %31s", file, kind, space, prints) == 4; place++) {
        Snippet path = snippet_of(CASE("%s"), file);
        if (!place || place % shares != share)
            continue;
        if (strcmp(kind, "none") != 0)
            assert_finds(device, path.text, kind, space);
        const Outcome *mended =
            RUN("check", "--json", "--device", device, "-DFIXED=1", "--", path.text);
        if (mended->status || *mended->out ||
            strcmp(mended->err, snippet_of("%s\n", prints).text) != 0)
            fail_msg("%s, mended, gave %d: %s%s", file, mended->status, mended->out, mended->err);
    }
    fclose(index);
    assert_true(place > 25);
    if (!share)
        assert_refused(RUN("check", "--device", device, CASE("volatile_flag.cu")), "by fences");
}

static void check_costs(const char *device) {
    static const char *const columns[] = {"global load", "global store", "shared load",
                                          "shared store"};
    int sums[4][4] = {{0}};
    const Outcome *outcome =
        assert_status(RUN("costs", "--json", "--device", device, "--", CASE("transposes.cu")), 0);
    assert_string_equal(outcome->err, "20473\n");
    for (int i = 0, count = program_count(outcome->out, "\n"); i < count; i++) {
        json_t *line = program_json(i);
        assert_int_equal(number_at(line, "lanes"), 32 * number_at(line, "requests"));
        assert_in_range(number_at(line, "launch"), 1, 3);
        for (int j = 0; j < 4; j++)
            if (!strcmp(snippet_of("%s %s", text_at(line, "space"), text_at(line, "access")).text,
                        columns[j]))
                sums[number_at(line, "launch")][j] +=
                    number_at(line, j < 2 ? "sectors" : "wavefronts");
    }
    for (int launch = 1; launch <= 3; launch++)
        assert_contains(program_read(CASE("costs.tsv")),
                        snippet_of("transposes.cu\t%d\t%d\t%d\t%d\t%d\n", launch, sums[launch][0],
                                   sums[launch][1], sums[launch][2], sums[launch][3])
                            .text);
}

static void check_warning(const char *device) {
    static const char *const racy[] = {CASE("wrong_stream.cu"), CASE("early_copy.cu"),
                                       CASE("late_memset.cu")};
    for (int i = 0; i < 3; i++) {
        assert_contains(assert_status(RECORD("--device", device, racy[i]), 0)->err, "stream race");
        assert_null(strstr(RECORD("--device", device, "-DFIXED=1", racy[i])->err, "stream race"));
    }
    assert_null(strstr(RECORD("--device", device, CASE("pipeline.cu"))->err, "stream race"));
}

static void finds_each_mistake_and_none_when_mended(void **state) {
    (void)state;
    check_cases("cpu", 0, 1);
}

static void counts_the_transposes(void **state) {
    (void)state;
    check_costs("cpu");
}

static void record_says_when_it_may_have_cured_a_stream_race(void **state) {
    (void)state;
    check_warning("cpu");
}

/* nvcc takes seconds for each case, so they are cut into tests that `--only` can run side by side.
 */
#define GPU_SHARE(n)                                                                               \
    { "finds_them_on_the_gpu_" #n, finds_them_on_the_gpu, .initial_state = #n }

static void finds_them_on_the_gpu(void **state) {
    recorded_need_gpu();
    check_cases("gpu", *(const char *)*state - '0', 6);
}

static void counts_and_warns_on_the_gpu(void **state) {
    (void)state;
    recorded_need_gpu();
    check_costs("gpu");
    check_warning("gpu");
}

static void names_the_culprits(void **state) {
    (void)state;
    assert_contains(RUN("check", "--device", "cpu", CASE("wild_index.cu"))->out,
                    "Thread 9 of block 3 reads address 0x");
    const char *out = RUN("check", "--device", "cpu", CASE("tile_reuse.cu"))->out;
    assert_contains(out, "tile_reuse.cu:9: Race in product, launch 1");
    assert_contains(out, "      9 | left[threadIdx.y][threadIdx.x] =");
    assert_contains(out, "     12 | for (int k = 0;");
    assert_contains(out, "2 findings in 1 launch, on CPU.");
    out = RUN("check", "--json", "--device", "cpu", CASE("wrong_stream.cu"))->out;
    assert_contains(out, "\"launch\": 2, \"kernel\": \"consume\"");
    assert_contains(out, "\"other\": {\"launch\": 1, \"kernel\": \"produce\"");
    assert_contains(RUN("check", "--device", "cpu", CASE("barrier_in_branch.cu"))->out,
                    "1 finding");
    assert_contains(RUN("check", "--device", "cpu", CASE("use_after_free.cu"))->out, "was freed");
    assert_contains(RUN("check", "--device", "cpu", CASE("no_halo.cu"))->out,
                    "Thread 0 of block 0 reads tile[0] on line 10, which nothing has written.");
}

static void is_not_content_with_a_part(void **state) {
    (void)state;
    assert_refused(RUN("check", "--", "true"), "no launch was checked");
    assert_refused(RUN("check", "--device", "cpu", "--launches", "2", CASE("transposes.cu")),
                   "only 1 of 3 launches were checked");
    const char *path = program_file("fails.cu", "__global__ void idle() {}\n"
                                                "int main() { idle<<<1, 1>>>(); return 1; }\n");
    assert_refused(RUN("check", "--device", "cpu", path), "ended with status 1");
    path = program_file("heap.cu", "__device__ int *cell;\n"
                                   "__global__ void make() { cell = (int *)malloc(4); }\n"
                                   "__global__ void race() { *cell = threadIdx.x; }\n"
                                   "int main() { make<<<1, 1>>>(); race<<<2, 64>>>(); }\n");
    assert_contains(assert_status(RUN("check", "--device", "cpu", path), 2)->err,
                    "device's malloc");
}

static void saves_a_run_that_costs_reads(void **state) {
    (void)state;
    assert_status(RUN("check", "--device", "cpu", "-o", recorded_path(), CASE("transposes.cu")), 0);
    const char *out = assert_status(RUN("costs", recorded_path()), 0)->out;
    assert_contains(out, "Launch 1, direct, on CPU");
    assert_contains(out, "4,096 sectors, 8.0x the fewest");
    assert_contains(out, "4,096 wavefronts, 32.0x by bank conflicts");
    assert_refused(RUN("costs", "tests/fixtures/program-1.wwt"), "has no costs");
}

static void only_a_return_that_is_taken_excuses_a_barrier(void **state) {
    (void)state;
    const char *path =
        program_file("round.cu", "__device__ void wait() { __syncthreads(); }\n"
                                 "__global__ void k(int left, int waiting) {\n"
                                 "    if (threadIdx.x >= left) return;\n"
                                 "    if (threadIdx.x < waiting) wait();\n"
                                 "    return;\n"
                                 "}\n"
                                 "int main() { k<<<2, 64>>>(40, 40); k<<<2, 64>>>(40, 8); }\n");
    const char *out = assert_status(RUN("check", "--device", "cpu", path), 1)->out;
    assert_contains(out, "round.cu:1: Barrier in k, launch 2, 64 times");
    assert_contains(out, "but thread 8 never reaches it");
}

static void names_the_line_at_which_a_launch_failed(void **state) {
    (void)state;
    const char *path = program_file("odd.cu", "extern __shared__ int words[];\n"
                                              "__global__ void k() {\n"
                                              "    *(double *)&words[blockDim.x] = 1;\n"
                                              "}\n"
                                              "int main() { k<<<1, 1, 16>>>(); }\n");
    const char *err = assert_status(RUN("check", "--device", "cpu", path), 2)->err;
    assert_contains(err, "used a misaligned address, at odd.cu:3\n");
    assert_contains(err, "no launch was checked");
}

static void lists_findings_in_the_order_of_the_code(void **state) {
    (void)state;
    const char *path = program_file("bare.cu", "extern __shared__ int s[];\n"
                                               "__global__ void k() {\n"
                                               "    s[0] = 1;\n"
                                               "    s[1] = 1;\n"
                                               "    s[2] = 1;\n"
                                               "    s[3] = 1;\n"
                                               "    s[4] = 1;\n"
                                               "}\n"
                                               "int main() { k<<<1, 1>>>(); }\n");
    const char *out = RUN("check", "--device", "cpu", path)->out;
    assert_contains(out, "come third in <<< >>>");
    for (int line = 3; line <= 7; line++)
        assert_non_null(out = strstr(out, snippet_of("bare.cu:%d:", line).text));
}

static void a_guard_may_be_a_macro_and_a_second_free_is_noted(void **state) {
    (void)state;
    const char *path =
        program_file("macro.cu", "#define GUARD(n) \\\n    if (threadIdx.x >= n) return\n"
                                 "__global__ void k(int left) {\n"
                                 "    GUARD(left);\n"
                                 "    __syncthreads();\n"
                                 "}\n"
                                 "int main() {\n"
                                 "    int *p;\n"
                                 "    k<<<1, 64>>>(40);\n"
                                 "    cudaMalloc(&p, 4), cudaFree(p), cudaFree(p);\n"
                                 "}\n");
    assert_contains(assert_status(RUN("check", "--device", "cpu", path), 0)->err, "freed before");
}

SUITE(cmocka_unit_test(finds_each_mistake_and_none_when_mended),
      cmocka_unit_test(a_guard_may_be_a_macro_and_a_second_free_is_noted),
      cmocka_unit_test(counts_the_transposes),
      cmocka_unit_test(record_says_when_it_may_have_cured_a_stream_race), GPU_SHARE(0),
      GPU_SHARE(1), GPU_SHARE(2), GPU_SHARE(3), GPU_SHARE(4), GPU_SHARE(5),
      cmocka_unit_test(counts_and_warns_on_the_gpu), cmocka_unit_test(names_the_culprits),
      cmocka_unit_test(is_not_content_with_a_part), cmocka_unit_test(saves_a_run_that_costs_reads),
      cmocka_unit_test(only_a_return_that_is_taken_excuses_a_barrier),
      cmocka_unit_test(names_the_line_at_which_a_launch_failed),
      cmocka_unit_test(lists_findings_in_the_order_of_the_code))
