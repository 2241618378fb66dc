/* What a reader assumed, and why it stopped. The texts may quote the file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { GRAPH_MAX_NOTES = 8 };

typedef struct {
    int note_count;
    char notes[GRAPH_MAX_NOTES][200];
    size_t line; /* of the error, from 1; 0 if it is about the whole file */
    char error[400];
    bool out_of_memory;
} ReadReport;

void report_note(ReadReport *report, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_set_error(ReadReport *report, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Expressions that are false, for `return report_error(...)`. */
#define report_error(...) (report_set_error(__VA_ARGS__), false)
#define report_no_memory(report)                                                                   \
    ((report)->out_of_memory = true, report_error(report, 0, "not enough memory to hold it"))
