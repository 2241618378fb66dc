/* The tuned Borůvka, with the graph already on the device: bench/mst [--weights] [--kruskal]
 * GRAPH...
 *
 * A GRAPH is a file, a generator, or one of roads:SIDE, star:N, path:N and clique:N. --weights also
 * times the graphs after it with other weights. The GPU's forest must equal the CPU's edge for
 * edge, and after --kruskal the verifier's, which takes minutes on the largest. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/algorithms/mst/drivers.h"
#include "engine/input/input.h"
#include "engine/run/driver.h"
#include "graphs/random.h"
#include "kernels/base/gpu.h"

enum { GPU_REPEATS = 5, CPU_REPEATS = 2, MAX_WEIGHT = 1 << 20 };

static Failure failure;

static void require(bool ok) {
    if (ok)
        return;
    fprintf(stderr, "%s\n", failure.status ? failure.message : "out of memory");
    exit(1);
}

static void add_edge(Graph *graph, uint32_t from, uint32_t to, uint64_t *seed) {
    graph->from[graph->edge_count] = from;
    graph->to[graph->edge_count] = to;
    graph->weight[graph->edge_count++] = 1 + random_below(seed, MAX_WEIGHT);
}

static void make_room(Graph *graph, uint32_t vertices, size_t edges) {
    *graph = (Graph){.vertex_count = vertices,
                     .from = calloc(edges + 1, sizeof *graph->from),
                     .to = calloc(edges + 1, sizeof *graph->to),
                     .weight = calloc(edges + 1, sizeof *graph->weight)};
    require(graph->from && graph->to && graph->weight);
}

static uint32_t size_of(const char *name, const char *kind) {
    return strncmp(name, kind, strlen(kind)) ? 0 : (uint32_t)strtoul(name + strlen(kind), NULL, 10);
}

static bool make_shape(const char *name, Graph *graph) {
    uint64_t seed = 1;
    uint32_t side = size_of(name, "roads:"), star = size_of(name, "star:");
    uint32_t path = size_of(name, "path:"), clique = size_of(name, "clique:");
    if (side) { /* three fifths of a grid: 2.4 edges at a vertex, as on a road map */
        make_room(graph, side * side, 2 * (size_t)side * side);
        for (uint32_t v = 0; v < side * side; v++) {
            if ((v + 1) % side && random_below(&seed, 5) < 3)
                add_edge(graph, v, v + 1, &seed);
            if (v + side < side * side && random_below(&seed, 5) < 3)
                add_edge(graph, v, v + side, &seed);
        }
    } else if (star || path) {
        make_room(graph, star + path, star + path);
        for (uint32_t v = 1; v < star + path; v++)
            add_edge(graph, star ? 0 : v - 1, v, &seed);
        for (uint32_t e = 0; e + 1 < path; e++) /* so that all hook into one chain */
            graph->weight[e] = path - e;
    } else if (clique) {
        make_room(graph, clique, (size_t)clique * clique / 2);
        for (uint32_t from = 0; from < clique; from++)
            for (uint32_t to = from + 1; to < clique; to++)
                add_edge(graph, from, to, &seed);
    }
    return side || star || path || clique;
}

typedef struct {
    double seconds, copy_seconds; /* the best of several */
    MstResult result;
} Timing;

static Timing measure(const Device *device, const Graph *graph) {
    RunSetup setup = {.device = device, .kernel = KERNEL_TUNED};
    Run *run = run_open(&setup, &(RunKind){.algorithm = "mst", .kernel = KERNEL_TUNED}, &failure);
    MstTuned driver;
    require(run && mst_tuned_load(&driver, run, &setup, graph));
    Timing timing = {INFINITY, INFINITY, {.edges = NULL}};
    for (int i = 0; i < (device->gpu ? GPU_REPEATS : CPU_REPEATS); i++) {
        double start = omp_get_wtime();
        /* A copy of the weights moves 16 bytes an edge, as reading the graph once would. */
        require(!device->gpu || (run_upload(run, driver.data.edges, driver.data.weight,
                                            graph->edge_count * sizeof *graph->weight) &&
                                 run_gpu_did(run, gpu_wait())));
        double copied = omp_get_wtime();
        require(mst_tuned_solve(&driver)); /* which ends by waiting for the device */
        timing.seconds = fmin(timing.seconds, omp_get_wtime() - copied);
        timing.copy_seconds = fmin(timing.copy_seconds, copied - start);
    }
    require(mst_tuned_collect(&driver, true, &timing.result, &failure) && run_close(run, NULL));
    timing.result.components = graph->vertex_count - (uint32_t)timing.result.edge_count;
    return timing;
}

typedef struct {
    const Device *gpu, *cpu; /* without a card, both are the CPU */
    bool weights, kruskal;
} Bench;

static void report(const Bench *bench, const char *name, const Graph *graph) {
    Timing cpu = measure(bench->cpu, graph);
    MstResult *result = &cpu.result;
    printf("%-18s %9u %9zu %6d %20lld %7.0f %8.1f", name, graph->vertex_count, graph->edge_count,
           result->rounds, (long long)result->weight, mst_tuned_bytes(graph) / 1e6,
           cpu.seconds * 1e3);
    if (bench->gpu->gpu) {
        Timing gpu = measure(bench->gpu, graph);
        printf(" %7.3f %7.3f", gpu.seconds * 1e3, gpu.copy_seconds * 1e3);
        require((gpu.result.edge_count == result->edge_count &&
                 !memcmp(gpu.result.edges, result->edges,
                         result->edge_count * sizeof *result->edges)) ||
                fail(&failure, STATUS_NEGATIVE, "the GPU's forest differs from the CPU's"));
        mst_free(&gpu.result);
    }
    require(!bench->kruskal || mst_verify(graph, result, &failure));
    printf("\n");
    fflush(stdout);
    mst_free(result);
}

/* Each changes the weights that the one before left. A decimal is a whole number of units. */
static void report_other_weights(const Bench *bench, const Graph *graph) {
    static const struct {
        const char *name;
        int64_t factor, shift;
    } changes[] = {{"  plus 2^35", 1, (int64_t)1 << 35},
                   {"  negative", -1, (int64_t)1 << 35},
                   {"  three decimals", -997, 1},
                   {"  36 bits", 61, 0},
                   {"  equal", 0, 1}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
#pragma omp parallel for
        for (size_t e = 0; e < graph->edge_count; e++)
            graph->weight[e] = graph->weight[e] * changes[i].factor + changes[i].shift;
        report(bench, changes[i].name, graph);
    }
}

static void report_input(const Bench *bench, const char *name) {
    Input input = {0};
    Graph room = {0};
    require(make_shape(name, &input.graph) ||
            input_open_graph(name, &(InputOptions){.no_coordinates = true}, &input, &failure));
    const Graph *graph = driver_undirected(&input.graph, &room, &failure);
    require(graph);
    report(bench, *input.title ? input.title : name, graph);
    if (bench->weights)
        report_other_weights(bench, graph);
    graph_free(&room);
    input_free(&input);
}

int main(int argc, char **argv) {
    Device gpu, cpu;
    require(device_open(DEVICE_AUTO, &gpu, &failure) && device_open(DEVICE_CPU, &cpu, &failure));
    Bench bench = {&gpu, &cpu, false, false};
    printf("%s, %d threads\n%-18s %9s %9s %6s %20s %7s %8s %7s %7s\n", gpu.name,
           omp_get_max_threads(), "graph", "vertices", "edges", "rounds", "weight", "GPU MB",
           "CPU ms", "GPU ms", "copy ms");
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--weights"))
            bench.weights = true;
        else if (!strcmp(argv[i], "--kruskal"))
            bench.kruskal = true;
        else
            report_input(&bench, argv[i]);
    return 0;
}
