/* The driver of the bitonic sort. */
#include "engine/sort/sort.h"

#include <stdlib.h>

#include "engine/driver.h"
#include "kernels/sort/sort.h"

extern const char embedded_kernels_sort_plain_cu[];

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

static bool load(Run *run, const Numbers *numbers, SortData *data, bool gpu, Failure *failure) {
    ElementType type = data->floating ? (data->wide ? ELEMENT_F64 : ELEMENT_F32)
                                      : (data->wide ? ELEMENT_I64 : ELEMENT_I32);
    size_t bytes = data->n * element_size(type);
    size_t witness = run_watched(run) ? data->n * sizeof *data->origin : 0;
    if (!run_reserve(run, (double)(bytes + witness), gpu ? (double)bytes : 0))
        return false;
    data->values = run_buffer(run, "values", type, 1, data->n);
    run_property(run, "reverse", data->reverse);
    return run_upload(run, data->values, numbers->values, bytes) &&
           (!run_watched(run) || number_origins(run, data, failure));
}

static void run_network(Run *run, const SortKernels *kernels, SortData *data) {
    int rounds = 0;
    while ((size_t)1 << rounds < data->n)
        rounds++;
    Shape shape = shape_for(((size_t)1 << rounds) / 2);
    run_expect(run, rounds * (rounds + 1) / 2, rounds);
    if (kernels->prepare)
        kernels->prepare();
    run_begin(run);
    for (int round = 1; round <= rounds; round++) {
        data->k = (uint32_t)1 << round;
        for (data->j = data->k / 2; data->j; data->j /= 2) {
            Launch launch = {
                "sort_pass", shape, {{"n", data->n}, {"k", data->k}, {"j", data->j}}, round, 1};
            if (!run_launch(run, &launch))
                return;
            kernels->pass(shape, data);
            run_launched(run);
        }
    }
}

bool sort_compute(const RunSetup *setup, const Numbers *numbers, bool reverse, SortResult *result,
                  Failure *failure) {
    Run *run =
        run_open(setup, &(RunKind){"sort", KERNEL_PLAIN, embedded_kernels_sort_plain_cu}, failure);
    if (!run)
        return false;
    SortData data = {.n = (uint32_t)numbers->count,
                     .wide = numbers->type == NUMBER_F64 || numbers->type == NUMBER_I64,
                     .floating = numbers->type == NUMBER_F32 || numbers->type == NUMBER_F64,
                     .reverse = reverse};
    if (load(run, numbers, &data, setup->device->gpu, failure))
        run_network(run, DRIVER_KERNELS(sort, setup), &data);
    if (!result)
        return run_close(run, NULL);
    result->sorted = (Numbers){numbers->type, numbers->count, run_take(run, data.values)};
    if (run_close(run, &result->report))
        return true;
    numbers_free(&result->sorted);
    return false;
}
