/* Fills in a reader's report. */
#include "graphs/report.h"

#include <stdarg.h>
#include <stdio.h>

void report_note(ReadReport *report, const char *format, ...) {
    if (report->note_count == GRAPH_MAX_NOTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->notes[report->note_count++], sizeof *report->notes, format, arguments);
    va_end(arguments);
}

void report_set_error(ReadReport *report, size_t line, const char *format, ...) {
    report->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->error, sizeof report->error, format, arguments);
    va_end(arguments);
}
