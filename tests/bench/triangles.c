/* Times triangle counting with the graph already on the device: bench/triangles gpu|cpu GRAPH...
 *
 * A graph is any input, or star:N, or band:N,REACH, in which each vertex is joined to most of the
 * next REACH. Each time is the best of a few runs, and all counts must agree with the plain one. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/input.h"
#include "engine/triangles/triangles.h"
#include "tests/support/bands.h"

enum { RUNS = 3 };

typedef struct {
    double preparing, counting, bytes;
} Times;

static bool open_graph(const char *name, Input *input, Failure *failure) {
    bool star = !strncmp(name, "star:", 5);
    if (!star && strncmp(name, "band:", 5) != 0)
        return input_open_graph(name, &(InputOptions){.no_coordinates = true}, input, failure);
    char *rest;
    Band band = {.vertices = (uint32_t)strtoul(name + 5, &rest, 10), .centers = star};
    band.reach = *rest == ',' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    *input = (Input){.graph = band_graph(band, 1)};
    return true;
}

static bool time_tuned(const Device *device, const Graph *graph, bool each_vertex,
                       uint64_t expected, Times *best, Failure *failure) {
    *best = (Times){INFINITY, INFINITY, 0};
    for (int run = 0; run < RUNS; run++) {
        TrianglesResult result;
        RunSetup setup = {.device = device, .kernel = KERNEL_TUNED};
        if (!triangles_compute(&setup, graph, each_vertex, &result, failure))
            return false;
        uint64_t found = result.triangles;
        if (result.preparing_seconds + result.counting_seconds < best->preparing + best->counting)
            *best = (Times){result.preparing_seconds, result.counting_seconds, result.bytes};
        triangles_free(&result);
        if (found != expected)
            return fail(failure, STATUS_NEGATIVE, "tuned counts %" PRIu64 ", and plain %" PRIu64,
                        found, expected);
    }
    return true;
}

static bool measure(const Device *device, const char *name, Failure *failure) {
    Input input;
    if (!open_graph(name, &input, failure))
        return false;
    const Graph *graph = &input.graph;
    TrianglesResult plain;
    Times bare, each;
    bool ok = triangles_compute(&(RunSetup){.device = device}, graph, false, &plain, failure) &&
              time_tuned(device, graph, false, plain.triangles, &bare, failure) &&
              time_tuned(device, graph, true, plain.triangles, &each, failure);
    if (ok)
        printf("%-20s %11zu %13" PRIu64 " %9.2f %9.2f %9.2f %9.2f %9.2f %11s\n", basename(name),
               graph->edge_count, plain.triangles, bare.preparing * 1e3, bare.counting * 1e3,
               (bare.preparing + bare.counting) * 1e3, (each.preparing + each.counting) * 1e3,
               plain.report.compute_seconds * 1e3, memory_text(bare.bytes).text);
    input_free(&input);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 3 || (strcmp(argv[1], "gpu") != 0 && strcmp(argv[1], "cpu") != 0)) {
        fprintf(stderr, "usage: %s gpu|cpu GRAPH...\n", argv[0]);
        return STATUS_INPUT;
    }
    Failure failure = {0};
    Device device;
    bool ok = device_open(*argv[1] == 'g' ? DEVICE_GPU : DEVICE_CPU, &device, &failure);
    if (ok)
        printf("Milliseconds on %s\n%-20s %11s %13s %9s %9s %9s %9s %9s %11s\n", device.name,
               "graph", "edges", "triangles", "prepare", "count", "both", "with -o", "plain",
               "memory");
    for (int i = 2; ok && i < argc; i++)
        ok = measure(&device, argv[i], &failure);
    if (!ok)
        fprintf(stderr, "%s\n", failure.message);
    return (int)failure.status;
}
