/* Taking text apart without copying it. */
#include "boards/formats/span.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "boards/notation.h"

Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static bool is_blank(char character) {
    return (unsigned char)character <= ' ';
}

Span span_trim(Span span) {
    while (span.size && is_blank(span.data[0]))
        span_take(&span, 1);
    while (span.size && is_blank(span.data[span.size - 1]))
        span.size--;
    return span;
}

bool span_starts(Span span, const char *text) {
    size_t length = strlen(text);
    return span.size >= length && !strncasecmp(span.data, text, length);
}

bool span_is(Span span, const char *text) {
    return span.size == strlen(text) && span_starts(span, text);
}

bool span_is_number(Span span) {
    for (size_t i = 0; i < span.size; i++)
        if (!isdigit((unsigned char)span.data[i]))
            return false;
    return span.size > 0;
}

Span span_take(Span *span, size_t count) {
    Span taken = {span->data, count < span->size ? count : span->size};
    *span = (Span){span->data + taken.size, span->size - taken.size};
    return taken;
}

Span span_take_until(Span *span, const char *stops) {
    size_t length = 0;
    while (length < span->size && !(span->data[length] && strchr(stops, span->data[length])))
        length++;
    Span taken = span_take(span, length);
    span_take(span, 1);
    return taken;
}

Span span_take_line(Span *span) {
    size_t length = 0;
    while (length < span->size && span->data[length] != '\n' && span->data[length] != '\r')
        length++;
    Span line = span_take(span, length);
    span_take(span, span_starts(*span, "\r\n") ? 2 : 1);
    return line;
}

/* The length of the separator at `text`, or 0. Text from web pages brings no-break spaces. */
static size_t separator_length(const char *text, size_t size, const char *separators) {
    if (is_blank(*text))
        return 1;
    if (*text == '\xc2')
        return size > 1 && text[1] == '\xa0' ? 2 : 0;
    for (; *separators; separators++)
        if (*separators == *text)
            return 1;
    return 0;
}

Span span_take_word(Span *span, const char *separators) {
    size_t length = 0;
    while (span->size && (length = separator_length(span->data, span->size, separators)))
        span_take(span, length);
    for (length = 0; length < span->size; length++)
        if (separator_length(span->data + length, span->size - length, separators))
            break;
    return span_take(span, length);
}

bool span_number(Span span, double *number) {
    span = span_trim(span);
    double sign = span_starts(span, "-") ? -1 : 1, digits = 0, divisor = 1;
    span_take(&span, sign < 0 || span_starts(span, "+"));
    bool found = false, fraction = false;
    for (size_t i = 0; i < span.size && divisor < 1e9; i++) {
        if (span.data[i] == '.' && !fraction) {
            fraction = true;
        } else if (isdigit((unsigned char)span.data[i])) {
            digits = digits * 10 + (span.data[i] - '0');
            divisor *= fraction ? 10 : 1;
            found = true;
        } else {
            break;
        }
    }
    if (!found || digits / divisor > 1e9)
        return false;
    *number = sign * digits / divisor;
    return true;
}

bool span_size(Span span, int *width, int *height) {
    char text[8] = "";
    span = span_trim(span);
    if (span.size >= sizeof text)
        return false;
    memcpy(text, span.data, span.size);
    return notation_parse_size(text, width, height);
}
