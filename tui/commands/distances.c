/* A matrix of distances as text, as CSV or as a NumPy array. */
#include "tui/commands/distances.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/export/npy.h"

enum { EIGHT_DIGITS = 100000000, CELLS_AT_ONCE = 1024 };

typedef struct {
    Distances distances;
    int scale;
    double units; /* in a length of 1 */
} Matrix;

/* Each put_ returns the end of what it wrote, and may use 8 bytes more. */
static char *put_bytes(char *out, uint64_t bytes, int count) {
    bytes = htole64(bytes);
    memcpy(out, &bytes, sizeof bytes);
    return out + count;
}

/* A digit in each byte, the first lowest. Each step divides all its parts with one product. */
static uint64_t eight_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

static char *put_digits(char *out, uint64_t digits, int count) {
    return put_bytes(out, digits | 0x3030303030303030, count);
}

static inline char *put_whole(char *out, uint64_t value) {
    uint32_t groups[2];
    int count = 0;
    for (; value >= EIGHT_DIGITS; value /= EIGHT_DIGITS)
        groups[count++] = value % EIGHT_DIGITS;
    uint64_t digits = eight_digits((uint32_t)value);
    int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    out = put_digits(out, digits >> 8 * zeros, 8 - zeros);
    while (count)
        out = put_digits(out, eight_digits(groups[--count]), 8);
    return out;
}

/* The same text as weight_text, several times as fast for up to eight decimals. */
static inline char *put_length(char *out, const Matrix *matrix, int64_t length) {
    if (length == APSP_NO_PATH)
        return stpcpy(out, "INF");
    if (matrix->scale > 8)
        return stpcpy(out, weight_text(length, matrix->scale).text);
    *out = '-';
    out += length < 0;
    uint64_t size = (uint64_t)llabs(length);
    if (!matrix->scale)
        return put_whole(out, size);
    uint32_t units = (uint32_t)matrix->units;
    uint64_t decimals = eight_digits(size % units * (EIGHT_DIGITS / units));
    out = put_whole(out, size / units);
    *out = '.';
    return decimals ? put_digits(out + 1, decimals, 8 - __builtin_clzll(decimals) / 8) : out;
}

static inline char *put_text_cell(char *out, const Matrix *matrix, int64_t length) {
    out = put_length(out, matrix, length);
    *out = ' ';
    return out + 1;
}

static inline char *put_csv_cell(char *out, const Matrix *matrix, int64_t length) {
    *out = ',';
    return put_length(out + 1, matrix, length);
}

static inline char *put_npy_cell(char *out, const Matrix *matrix, int64_t length) {
    double value = length == APSP_NO_PATH ? INFINITY : (double)length / matrix->units;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_bytes(out, bits, sizeof bits);
}

/* `matrix` is a copy, which the compiler knows that the bytes cannot change. */
__attribute__((always_inline)) static inline void
write_cells(FILE *stream, Matrix matrix, uint32_t from,
            char *put_cell(char *out, const Matrix *matrix, int64_t length)) {
    char bytes[(CELLS_AT_ONCE + 1) * sizeof(WeightText)];
    for (uint32_t to = 0, n = matrix.distances.n; to < n;) {
        char *out = bytes;
        for (uint32_t end = n - to < CELLS_AT_ONCE ? n : to + CELLS_AT_ONCE; to < end; to++)
            out = put_cell(out, &matrix, distances_at(&matrix.distances, from, to));
        fwrite(bytes, 1, (size_t)(out - bytes), stream);
    }
}

static void write_text_row(const Batch *batch, const void *matrix, size_t from) {
    write_cells(batch->output.stream, *(const Matrix *)matrix, (uint32_t)from, put_text_cell);
    fputc('\n', batch->output.stream);
}

static void write_csv_row(const Batch *batch, const void *matrix, size_t from) {
    batch_write_name(batch, (uint32_t)from);
    write_cells(batch->output.stream, *(const Matrix *)matrix, (uint32_t)from, put_csv_cell);
    fputc('\n', batch->output.stream);
}

static void write_npy_row(const Batch *batch, const void *matrix, size_t from) {
    write_cells(batch->output.stream, *(const Matrix *)matrix, (uint32_t)from, put_npy_cell);
}

static void write_csv_header(const Batch *batch, uint32_t n) {
    for (uint32_t to = 0; to < n; to++) {
        fputc(',', batch->output.stream);
        batch_write_name(batch, to);
    }
    fputc('\n', batch->output.stream);
}

bool distances_write(const Batch *batch, const Distances *distances) {
    BatchLine *write_row = write_text_row;
    if (batch_writes_csv(batch)) {
        write_csv_header(batch, distances->n);
        write_row = write_csv_row;
    } else if (files_has_extension(batch->options->output, ".npy")) {
        npy_write_header(batch->output.stream, ELEMENT_F64, &(size_t){distances->n}, distances->n);
        write_row = write_npy_row;
    }
    int scale = batch->input.graph.scale;
    Matrix matrix = {*distances, scale, weight_value(1, -scale)};
    return batch_write_lines(batch, write_row, &matrix, distances->n, distances->n);
}
