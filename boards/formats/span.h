/* Taking text apart without copying it. Functions named `take` move their span on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *data; /* need not end in a NUL */
    size_t size;
} Span;

Span span_of(const char *text);
Span span_trim(Span span);
bool span_is(Span span, const char *text);     /* in either case */
bool span_starts(Span span, const char *text); /* in either case */
bool span_is_number(Span span);

Span span_take(Span *span, size_t count);
/* Everything before the first of `stops`, which is dropped; or all of it. */
Span span_take_until(Span *span, const char *stops);
/* The next line, ended by LF, CR LF or CR. */
Span span_take_line(Span *span);
/* The next word, or an empty span. Blanks and any of `separators` lie between words. */
Span span_take_word(Span *span, const char *separators);

/* The signed decimal number that the span starts with, up to a billion, whatever the locale. */
bool span_number(Span span, double *number);
/* A board size as notation_parse_size reads it. */
bool span_size(Span span, int *width, int *height);
