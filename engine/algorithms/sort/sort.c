/* The driver of the bitonic sort. */
#include <stdlib.h>

#include "engine/algorithms/sort/network.h"
#include "engine/algorithms/sort/schedule.h"
#include "engine/run/driver.h"

extern const KernelImage image_sort_plain, image_sort_tuned;

static bool number_origins(Run *run, SortData *data, Failure *failure) {
    data->origin = run_buffer(run, "origin", ELEMENT_U32, 1, data->n);
    uint32_t *positions = calloc((size_t)data->n + 1, sizeof *positions);
    if (!positions)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    for (uint32_t i = 0; i < data->n; i++)
        positions[i] = i;
    run_upload(run, data->origin, positions, data->n * sizeof *positions);
    free(positions);
    return run_ok(run);
}

static void load(SortNetwork *network, const Numbers *numbers, size_t spare, Failure *failure) {
    Run *run = network->run;
    SortData *data = &network->data;
    ElementType type = data->floating ? (data->wide ? ELEMENT_F64 : ELEMENT_F32)
                                      : (data->wide ? ELEMENT_I64 : ELEMENT_I32);
    bool witnessed = run_watched(run) && network->setup->kernel == KERNEL_PLAIN;
    size_t bytes = data->n * element_size(type);
    size_t witness = witnessed ? data->n * sizeof *data->origin : 0;
    if (!run_reserve(run, (double)(bytes + witness + spare),
                     network->setup->device->gpu ? (double)bytes : 0))
        return;
    data->values = run_buffer(run, "values", type, 1, data->n);
    run_property(run, "reverse", data->reverse);
    if (data->columns < data->n)
        run_property(run, "row_length", data->columns);
    if (run_upload(run, data->values, numbers->values, bytes) && witnessed)
        number_origins(run, data, failure);
}

static void prepare_plain(SortNetwork *network) {
    int rounds = network->data.rounds;
    const SortKernels *kernels = DRIVER_KERNELS(sort, network->setup);
    if (kernels->prepare)
        kernels->prepare();
    run_expect(network->run, rounds * (rounds + 1) / 2, rounds);
}

void sort_network_tile(SortNetwork *network, SortTiling wanted) {
    const SortTunedKernels *kernels = DRIVER_TUNED_KERNELS(sort, network->setup);
    network->tiling = kernels->prepare ? kernels->prepare(wanted, &network->data) : wanted;
}

void sort_network_part(SortNetwork *network, int part_bits) {
    network->part_bits = part_bits;
    for (int queue = 1; part_bits && network->setup->device->gpu && queue <= 2; queue++)
        if (!network->streams[queue])
            run_gpu_did(network->run, (network->streams[queue] = gpu_stream_create(false)));
}

/* A frame shows values, after a whole trip. Nobody sees what lies between unwatched launches. */
static void prepare_tuned(SortNetwork *network) {
    const SortTunedKernels *kernels = DRIVER_TUNED_KERNELS(sort, network->setup);
    SortData *data = &network->data;
    sort_network_tile(network, sort_tiling(data->rounds, data->n, data->wide));
    if (network->setup->device->gpu && !run_watched(network->run)) {
        data->coded = true;
        sort_network_part(network, sort_part_bits(data, network->tiling, kernels->cache_bytes()));
    }
    run_property(network->run, "tile_bits", network->tiling.tile);
    run_property(network->run, "held_bits", network->tiling.held);
    run_expect(network->run, sort_count_launches(data, network->tiling, network->part_bits),
               data->rounds);
}

SortNetwork sort_network_open(const RunSetup *setup, const Numbers *numbers, SortOrder order,
                              size_t spare, Failure *failure) {
    bool tuned = setup->kernel == KERNEL_TUNED;
    RunKind kind = {"sort", setup->kernel, .image = tuned ? &image_sort_tuned : &image_sort_plain};
    uint32_t n = (uint32_t)numbers->count;
    uint32_t columns = order.row_length && order.row_length < n ? order.row_length : n ? n : 1;
    SortNetwork network = {
        .run = run_open(setup, &kind, failure),
        .setup = setup,
        .data = {.n = n,
                 .columns = columns,
                 .rounds = sort_rounds(columns),
                 .wide = numbers->type == NUMBER_F64 || numbers->type == NUMBER_I64,
                 .floating = numbers->type == NUMBER_F32 || numbers->type == NUMBER_F64,
                 .reverse = order.reverse}};
    if (network.run) {
        load(&network, numbers, spare, failure);
        (tuned ? prepare_tuned : prepare_plain)(&network);
    }
    return network;
}

static void run_passes(SortNetwork *network) {
    const SortKernels *own = DRIVER_KERNELS(sort, network->setup);
    SortData *data = &network->data;
    Shape shape = shape_for(sort_wires(data) / 2);
    for (int round = 1; round <= data->rounds; round++) {
        data->k = (uint32_t)1 << round;
        for (data->j = data->k / 2; data->j; data->j /= 2) {
            Launch launch = {
                "sort_pass", shape, {{"n", data->n}, {"k", data->k}, {"j", data->j}}, round, 1};
            if (!run_launch(network->run, &launch))
                return;
            for (const SortKernels *kernels; (kernels = run_kernels(network->run, own));)
                kernels->pass(shape, data);
            run_launched(network->run);
        }
    }
}

static bool run_trip(void *context, const SortLaunch *own) {
    const SortNetwork *network = context;
    const SortTrip *trip = &own->trip;
    Launch launch = {"sort_trip",
                     own->shape,
                     {{"n", network->data.n},
                      {"k", (int64_t)1 << trip->round},
                      {"j", (int64_t)1 << trip->bit},
                      {"passes", trip->passes}},
                     trip->last_round,
                     1};
    if (!run_launch(network->run, &launch))
        return false;
    for (const SortTunedKernels *kernels;
         (kernels = run_kernels(network->run, DRIVER_TUNED_KERNELS(sort, network->setup)));)
        kernels->trip(own, &network->data, network->streams[own->queue]);
    return run_launched(network->run);
}

static void run_trips(SortNetwork *network) {
    sort_schedule(&network->data, network->tiling, network->part_bits, run_trip, network);
}

void sort_network_run(SortNetwork *network) {
    (network->setup->kernel == KERNEL_TUNED ? run_trips : run_passes)(network);
}

bool sort_network_close(SortNetwork *network, const Numbers *numbers, SortResult *result) {
    gpu_stream_destroy(network->streams[1]);
    gpu_stream_destroy(network->streams[2]);
    if (!result)
        return run_close(network->run, NULL);
    result->sorted =
        (Numbers){numbers->type, numbers->count, run_take(network->run, network->data.values)};
    if (run_close(network->run, &result->report))
        return true;
    numbers_free(&result->sorted);
    return false;
}

bool sort_compute(const RunSetup *setup, const Numbers *numbers, SortOrder order,
                  SortResult *result, Failure *failure) {
    SortNetwork network = sort_network_open(setup, numbers, order, 0, failure);
    if (!network.run)
        return false;
    if (run_begin(network.run))
        sort_network_run(&network);
    return sort_network_close(&network, numbers, result);
}
