/* Fills in a reader's report. */
#include "graphs/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The tabs of a quoted line become spaces. */
static void write_text(char *text, size_t size, const char *format, va_list arguments) {
    vsnprintf(text, size, format, arguments);
    while ((text = strchr(text, '\t')))
        *text = ' ';
}

void report_note(ReadReport *report, const char *format, ...) {
    if (report->note_count == GRAPH_MAX_NOTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    write_text(report->notes[report->note_count++], sizeof *report->notes, format, arguments);
    va_end(arguments);
}

void report_set_error(ReadReport *report, size_t line, const char *format, ...) {
    report->line = line;
    va_list arguments;
    va_start(arguments, format);
    write_text(report->error, sizeof report->error, format, arguments);
    va_end(arguments);
}
