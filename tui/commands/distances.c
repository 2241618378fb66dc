/* A matrix of distances as text, as CSV or as a NumPy array. Threads make the rows' bytes, and take
 * turns to write them. */
#include "tui/commands/distances.h"

#include <endian.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/cli/progress.h"
#include "tui/export/npy.h"

enum { EIGHT_DIGITS = 100000000, THREADS_FROM_VERTICES = 256, BYTES_BETWEEN_FLUSHES = 8 << 20 };

typedef struct {
    const Distances *distances;
    int scale;
    double units; /* in a length of 1 */
} Matrix;

/* Returns the end of what it wrote, and may use 8 bytes more. */
typedef char *RowMaker(char *out, const Matrix *matrix, uint32_t from);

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

/* Each length is followed by `separator`. */
static char *make_fields(char *out, const Matrix *shared, uint32_t from, char separator) {
    Matrix matrix = *shared; /* copies, which the compiler knows that `out` cannot change */
    Distances distances = *matrix.distances;
    for (uint32_t to = 0; to < distances.n; to++) {
        out = put_length(out, &matrix, distances_at(&distances, from, to));
        *out++ = separator;
    }
    return out;
}

static char *make_text_row(char *out, const Matrix *matrix, uint32_t from) {
    return stpcpy(make_fields(out, matrix, from, ' '), "\n");
}

/* All but the name. */
static char *make_csv_row(char *out, const Matrix *matrix, uint32_t from) {
    *out = ',';
    return stpcpy(make_fields(out + 1, matrix, from, ',') - 1, "\n");
}

static char *make_npy_row(char *out, const Matrix *matrix, uint32_t from) {
    for (uint32_t to = 0; to < matrix->distances->n; to++) {
        int64_t length = distances_at(matrix->distances, from, to);
        double value = length == APSP_NO_PATH ? INFINITY : (double)length / matrix->units;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        out = put_bytes(out, bits, sizeof bits);
    }
    return out;
}

static void write_csv_header(const Batch *batch, uint32_t n) {
    for (uint32_t to = 0; to < n; to++) {
        fputc(',', batch->output.stream);
        batch_write_name(batch, to);
    }
    fputc('\n', batch->output.stream);
}

/* The disk starts on the file at once, so that little is left for the final sync. */
static void keep_disk_busy(const Batch *batch, size_t *unflushed, double fraction) {
    progress_update(fraction);
    if (*unflushed < BYTES_BETWEEN_FLUSHES)
        return;
    sync_file_range(fileno(batch->output.stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    *unflushed = 0;
}

static bool write_rows(const Batch *batch, const Matrix *matrix, RowMaker *make_row) {
    FILE *stream = batch->output.stream;
    uint32_t n = matrix->distances->n;
    size_t unflushed = 0;
    bool enough_memory = true;
    atomic_bool refused = false;
#pragma omp parallel if (n >= THREADS_FROM_VERTICES) reduction(&& : enough_memory)
    {
        char *row = malloc(((size_t)n + 1) * sizeof(WeightText));
        enough_memory = row;
#pragma omp for ordered schedule(dynamic)
        for (uint32_t from = 0; from < n; from++) {
            if (!row || refused)
                continue;
            size_t size = (size_t)(make_row(row, matrix, from) - row);
#pragma omp ordered
            {
                if (make_row == make_csv_row)
                    batch_write_name(batch, from);
                unflushed += fwrite(row, 1, size, stream);
                refused = ferror(stream);
                if (batch->output.temporary)
                    keep_disk_busy(batch, &unflushed, (from + 1.0) / n);
            }
        }
        free(row);
    }
    return enough_memory || fail(batch->failure, STATUS_SYSTEM, "out of memory");
}

bool distances_write(const Batch *batch, const Distances *distances) {
    RowMaker *make_row = make_text_row;
    if (batch_writes_csv(batch)) {
        write_csv_header(batch, distances->n);
        make_row = make_csv_row;
    } else if (files_has_extension(batch->options->output, ".npy")) {
        npy_write_header(batch->output.stream, ELEMENT_F64, &(size_t){distances->n}, distances->n);
        make_row = make_npy_row;
    }
    int scale = batch->input.graph.scale;
    progress_start("writing");
    return write_rows(batch, &(Matrix){distances, scale, weight_value(1, -scale)}, make_row);
}
