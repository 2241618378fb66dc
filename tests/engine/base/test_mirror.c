/* What reaches the GPU through a mirror or the pinned buffers is what the host has. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/algorithms/mst/mst.h"
#include "engine/base/transfer.h"
#include "engine/input/input.h"
#include "kernels/base/gpu.h"
#include "tests/support/seeded.h"

enum { ROWS = MIRROR_MIN_ROWS + 999 };

/* Row r joins the vertices r / 2 and r / 2 + 1 + r % 2. */
typedef struct {
    const char *head;        /* takes the vertices and the rows */
    const char *row;         /* takes two ids and a weight */
    unsigned first_id, step; /* of the ids */
    const char *now_and_then, *tail;
    bool backwards;     /* the last row comes first */
    bool ends, weights; /* whether the mirror serves them */
} RowsFile;

static const RowsFile in_order = {"%u %u\n", "%u %u %u\n", 1, 1, "", "", false, true, true};

static const char *write_file(const RowsFile *file) {
    const char *path = suite_scratch("rows.txt");
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fprintf(stream, file->head, ROWS / 2 + 3, ROWS);
    for (unsigned i = 0; i < ROWS; i++) {
        unsigned row = file->backwards ? ROWS - 1 - i : i, low = row / 2;
        fprintf(stream, file->row, file->first_id + file->step * low,
                file->first_id + file->step * (low + 1 + row % 2), row * 7919 % 1000);
        if (i % 50000 == 77)
            fputs(file->now_and_then, stream);
    }
    fputs(file->tail, stream);
    assert_int_equal(fclose(stream), 0);
    return path;
}

typedef struct {
    DeviceOpening device;
    double ready_from; /* the share of the reading after which CUDA seems to have started */
    bool on_all_cores; /* and else on one, where it is certain which parts are sent */
    Mirror *mirror;
    Input input;
} Mirrored;

static void start_late(void *context, double fraction) {
    Mirrored *read = context;
    if (fraction >= read->ready_from)
        read->device.gpu_ready = true;
}

static void read_mirrored(const char *path, size_t budget, Mirrored *read) {
    Failure failure = {0};
    device_start(DEVICE_GPU, (DeviceHints){0}, &read->device);
    assert_succeeded(device_await(&read->device, &(Device){0}, &failure), &failure);
    assert_true(read->device.gpu_ready);
    read->device.gpu_ready = read->ready_from == 0;
    read->mirror = mirror_open(&read->device, budget);
    InputOptions options = {.device = &read->device,
                            .mirror = read->mirror,
                            .progress = &(Progress){.report = start_late, .context = read}};
    int threads = omp_get_max_threads();
    omp_set_num_threads(read->on_all_cores ? threads : 1);
    bool opened = input_open_graph(path, &options, &read->input, &failure);
    omp_set_num_threads(threads);
    assert_succeeded(opened, &failure);
}

static void close_mirrored(Mirrored *read) {
    mirror_close(read->mirror);
    input_free(&read->input);
}

/* Returns whether the last byte came from the mirror, by changing the host's behind its back. */
static bool assert_uploaded(const Mirror *mirror, void *array, size_t bytes) {
    char *host = array, *back = calloc(bytes, 1), *device = gpu_allocate(bytes);
    assert_true(back && device && gpu_fill(device, 0xee, bytes));
    host[bytes - 1] ^= 1;
    assert_true(mirror_upload(mirror, device, host, bytes) && gpu_copy(back, device, bytes));
    host[bytes - 1] ^= 1;
    assert_int_equal(memcmp(back, host, bytes - 1), 0);
    assert_in_range(back[bytes - 1] ^ host[bytes - 1], 0, 1);
    bool mirrored = back[bytes - 1] == host[bytes - 1];
    gpu_free(device);
    free(back);
    return mirrored;
}

static void assert_served(const Mirrored *read, bool ends, bool weights) {
    const Graph *graph = &read->input.graph;
    size_t count = graph->edge_count;
    assert_int_equal(assert_uploaded(read->mirror, graph->from, 4 * count), ends);
    assert_int_equal(assert_uploaded(read->mirror, graph->to, 4 * count), ends);
    assert_int_equal(assert_uploaded(read->mirror, graph->weight, 8 * count), weights);
}

/* The GPU has merged what the mirror gave it, so the host's graph is in question too. */
static void assert_same_as_alone(const char *path, const Graph *graph) {
    Input alone;
    Failure failure = {0};
    assert_succeeded(input_open_graph(path, &(InputOptions){0}, &alone, &failure), &failure);
    size_t count = graph->edge_count;
    assert_int_equal(alone.graph.edge_count, count);
    assert_true(!memcmp(alone.graph.from, graph->from, 4 * count) &&
                !memcmp(alone.graph.to, graph->to, 4 * count) &&
                !memcmp(alone.graph.weight, graph->weight, 8 * count));
    input_free(&alone);
}

static void every_kind_of_file_arrives_whole(void **state) {
    (void)state;
    const RowsFile files[] = {
        in_order,
        {"", "%2$u %1$u %3$u\n", 0, 1, "# note\n\n", "\n", false, true, true},
        {"", "%u %u\n", 1, 1, "", "", false, true, true},
        {"", "%u %u %u\n", 5, 3, "", "", false, false, true},
        {"", "%u %u 0.%u\n", 1, 1, "", "", false, true, false},
        {"", "%2$u %1$u %3$u\n", 1, 1, "9 8 -4\n", "", true, true, true},
        {"", "%u %u %u\n", 1, 1, "", "524788 524788 1\n", false, false, false},
        {"", "%u %u %u\n", 1, 1, "", "524788 524789 -1\n", false, false, false},
        {"", "%u %u %u\n", 1, 1, "", "524788 word 1\n", false, false, false},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *path = write_file(&files[i]);
        Mirrored read = {0};
        read_mirrored(path, 0, &read);
        assert_served(&read, files[i].ends, files[i].weights);
        assert_same_as_alone(path, &read.input.graph);
        close_mirrored(&read);
    }
}

static void what_was_read_before_cuda_started_comes_from_the_host(void **state) {
    (void)state;
    RowsFile file = in_order;
    file.now_and_then = "\n";
    const char *path = write_file(&file);
    const double shares[] = {0, 0.5, 0.9, 2};
    for (size_t i = 0; i < 2 * sizeof shares / sizeof *shares; i++) {
        Mirrored read = {.ready_from = shares[i / 2], .on_all_cores = i % 2};
        read_mirrored(path, 0, &read);
        const Graph *graph = &read.input.graph;
        assert_uploaded(read.mirror, graph->to, 4 * graph->edge_count);
        assert_uploaded(read.mirror, graph->weight, 8 * graph->edge_count);
        assert_true(read.on_all_cores || !mirror_bytes(read.mirror) == (read.ready_from > 1));
        close_mirrored(&read);
    }
}

static void the_mirror_gives_way_where_memory_is_short(void **state) {
    const char *path = write_file(&in_order);
    Mirrored read = {0};
    read_mirrored(path, 15 * (size_t)ROWS, &read);
    assert_int_equal(mirror_bytes(read.mirror), 0);
    assert_served(&read, false, false);
    close_mirrored(&read);

    for (size_t budget = 30; budget <= 40; budget += 10) {
        Failure failure = {0};
        read_mirrored(path, 0, &read);
        RunSetup setup = {device_of(state), .memory = budget * ROWS, .mirror = read.mirror};
        Run *run = run_open(&setup, &(RunKind){.algorithm = "mst"}, &failure);
        assert_true(run && run_reserve(run, 20.0 * ROWS, 0));
        assert_served(&read, budget == 40, budget == 40);
        assert_true(run_close(run, NULL) && !mirror_bytes(read.mirror));
        close_mirrored(&read);
    }
}

static void a_directed_graph_is_made_undirected_from_its_mirror(void **state) {
    RowsFile file = in_order;
    file.row = "%2$u %1$u %3$u\n";
    Mirrored read = {0};
    read_mirrored(write_file(&file), 0, &read);
    const Graph *graph = &read.input.graph;
    assert_true(graph->directed && !graph->forward && mirror_bytes(read.mirror));
    RunSetup setup = {device_of(state), KERNEL_TUNED, .mirror = read.mirror};
    MstResult result;
    Failure failure = {0};
    assert_succeeded(mst_compute(&setup, graph, true, &result, &failure) &&
                         mst_verify(graph, &result, &failure),
                     &failure);
    mst_free(&result);
    close_mirrored(&read);
}

static void the_cpu_has_no_mirror(void **state) {
    (void)state;
    DeviceOpening device;
    device_start(DEVICE_CPU, (DeviceHints){0}, &device);
    assert_false(device.gpu_ready);
    assert_null(mirror_open(&device, 0));
}

static void large_copies_arrive_both_ways(void **state) {
    (void)state;
    enum { WORDS = 5 * TRANSFER_SHARED_FROM / 8 };
    uint64_t *words = malloc(8 * (size_t)WORDS), seed = 1;
    char *back = calloc(WORDS, 8), *device = gpu_allocate(8 * (size_t)WORDS);
    assert_true(words && back && device);
    const size_t sizes[] = {0, 1, TRANSFER_SHARED_FROM, TRANSFER_SHARED_FROM + 1, 8 * WORDS - 5};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (size_t word = 0; word <= sizes[i] / 8; word++)
            words[word] = suite_random(&seed);
        back[sizes[i]] = 42;
        assert_true(transfer_copy(device + 3, words, sizes[i]) &&
                    transfer_copy(back, device + 3, sizes[i]));
        assert_true(!memcmp(back, words, sizes[i]) && back[sizes[i]] == 42);
    }
    gpu_free(device);
    free(back);
    free(words);
}

SUITE(ON_GPU(every_kind_of_file_arrives_whole),
      ON_GPU(what_was_read_before_cuda_started_comes_from_the_host),
      ON_GPU(the_mirror_gives_way_where_memory_is_short),
      ON_GPU(a_directed_graph_is_made_undirected_from_its_mirror),
      ON_GPU(large_copies_arrive_both_ways), cmocka_unit_test(the_cpu_has_no_mirror))
