/* A matrix of distances as text, as CSV or as a NumPy array. */
#include "tui/commands/distances.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#include "tui/cli/progress.h"

typedef void RowWriter(const Batch *batch, const Distances *distances, uint32_t from);

static void write_length(const Batch *batch, int64_t length) {
    fputs_unlocked(length == APSP_NO_PATH ? "INF"
                                          : weight_text(length, batch->input.graph.scale).text,
                   batch->output.stream);
}

static void write_text_row(const Batch *batch, const Distances *distances, uint32_t from) {
    for (uint32_t to = 0; to < distances->n; to++) {
        write_length(batch, distances_at(distances, from, to));
        putc_unlocked(' ', batch->output.stream);
    }
    putc_unlocked('\n', batch->output.stream);
}

static void write_csv_header(const Batch *batch, uint32_t n) {
    for (uint32_t to = 0; to < n; to++) {
        fputc(',', batch->output.stream);
        batch_write_name(batch, to);
    }
    fputc('\n', batch->output.stream);
}

static void write_csv_row(const Batch *batch, const Distances *distances, uint32_t from) {
    batch_write_name(batch, from);
    for (uint32_t to = 0; to < distances->n; to++) {
        putc_unlocked(',', batch->output.stream);
        write_length(batch, distances_at(distances, from, to));
    }
    putc_unlocked('\n', batch->output.stream);
}

/* Version 1.0: ten bytes, then a description padded so that the data starts at byte 128. */
static void write_npy_header(const Batch *batch, uint32_t n) {
    enum { DESCRIPTION_SIZE = 118 };
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, DESCRIPTION_SIZE, 0};
    FILE *stream = batch->output.stream;
    fwrite(start, 1, sizeof start, stream);
    int used =
        fprintf(stream, "{'descr': '<f8', 'fortran_order': False, 'shape': (%u, %u), }", n, n);
    fprintf(stream, "%*s", DESCRIPTION_SIZE - used, "\n");
}

static void write_npy_row(const Batch *batch, const Distances *distances, uint32_t from) {
    double units = weight_value(1, -batch->input.graph.scale);
    for (uint32_t to = 0; to < distances->n; to++) {
        int64_t length = distances_at(distances, from, to);
        double value = length == APSP_NO_PATH ? INFINITY : (double)length / units;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = htole64(bits);
        fwrite_unlocked(&bits, sizeof bits, 1, batch->output.stream);
    }
}

void distances_write(const Batch *batch, const Distances *distances) {
    RowWriter *write_row = write_text_row;
    if (batch_writes_csv(batch)) {
        write_csv_header(batch, distances->n);
        write_row = write_csv_row;
    } else if (files_has_extension(batch->options->output, ".npy")) {
        write_npy_header(batch, distances->n);
        write_row = write_npy_row;
    }
    progress_start("writing");
    for (uint32_t from = 0; from < distances->n && !ferror(batch->output.stream); from++) {
        write_row(batch, distances, from);
        if (batch->output.temporary)
            progress_update((from + 1.0) / distances->n);
    }
}
