/* Lists of numbers to sort: their types, and reading and writing them as text. */
#pragma once

#include <stdint.h>

#include "graphs/host.h"
#include "graphs/report.h"

typedef enum { NUMBER_AUTO, NUMBER_F32, NUMBER_F64, NUMBER_I32, NUMBER_I64 } NumberType;

enum { NUMBERS_MAX_COUNT = 1 << 30 };

typedef struct {
    NumberType type; /* never NUMBER_AUTO */
    size_t count;
    void *values; /* float, double, int32_t or int64_t */
} Numbers;

size_t number_size(NumberType type);
const char *number_type_name(NumberType type); /* "f32" */
void numbers_free(Numbers *numbers);

/* Reads numbers separated by white space, commas or semicolons; `text` is as for graph_read.
 * NUMBER_AUTO picks the first of i32, i64, f32 and f64 that keeps every value as it was written. */
bool numbers_read(const char *text, size_t size, NumberType type, const ReadHost *host,
                  Numbers *numbers, ReadReport *report);

/* What the person said about a file. Zero leaves everything to the file. */
typedef struct {
    NumberType type;
    const char *column; /* of a table, by name or by number from 1; or "all" */
    const ReadHost *host;
} NumberOptions;

/* Reads a .npy file, a column of a table, or else a list as numbers_read does. */
bool numbers_read_file(const char *bytes, size_t size, const NumberOptions *options,
                       Numbers *numbers, ReadReport *report);
/* Whether a file that starts so is a .npy file. A NUL follows `start`. */
bool numbers_is_npy(const char *start);

typedef struct {
    char text[32];
} NumberText;

/* The shortest text that reads back as values[index]: "3.5", "-0", "inf", "nan". */
NumberText number_text(NumberType type, const void *values, size_t index);
