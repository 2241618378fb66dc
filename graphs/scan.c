/* Lines, words and whole numbers. */
#include "graphs/scan.h"

#include <string.h>

enum { LINES_BETWEEN_REPORTS = 1 << 16 };

Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

Slice slice_trim(Slice slice) {
    while (slice.start < slice.end && scan_is_blank(*slice.start))
        slice.start++;
    while (slice.start < slice.end && scan_is_blank(slice.end[-1]))
        slice.end--;
    return slice;
}

bool slice_equal(Slice a, Slice b) {
    return slice_length(a) == slice_length(b) && !memcmp(a.start, b.start, slice_length(a));
}

bool slice_has(Slice slice, char c) {
    return memchr(slice.start, c, slice_length(slice)) != NULL;
}

bool slice_is(Slice slice, const char *words) {
    size_t length = slice_length(slice);
    for (Slice rest = slice_of(words), word; slice_word(&rest, &word);)
        if (slice_length(word) == length && !strncasecmp(slice.start, word.start, length))
            return true;
    return false;
}

bool slice_starts(Slice slice, const char *prefix) {
    return slice_length(slice) >= strlen(prefix) &&
           !strncasecmp(slice.start, prefix, strlen(prefix));
}

bool slice_is_utf8(Slice text) {
    for (const char *at = text.start; at < text.end;) {
        int length = __builtin_clz(~((unsigned)(unsigned char)*at++ << 24)); /* its leading ones */
        if (length == 1 || length > 4)
            return false;
        while (--length > 0)
            if (at == text.end || (*at++ & 0xc0) != 0x80)
                return false;
    }
    return true;
}

bool slice_whole(Slice slice, uint64_t *value) {
    uint64_t number = 0;
    for (const char *at = slice.start; at < slice.end; at++) {
        if (!scan_is_digit(*at))
            return false;
        number = number < UINT64_MAX / 10 ? number * 10 + (uint64_t)(*at - '0') : UINT64_MAX;
    }
    *value = number;
    return slice.start < slice.end;
}

bool slice_word(Slice *rest, Slice *word) {
    const char *at = rest->start;
    while (at < rest->end && scan_is_blank(*at))
        at++;
    word->start = at;
    while (at < rest->end && !scan_is_blank(*at))
        at++;
    word->end = rest->start = at;
    return word->start < at;
}

bool slice_phrase(Slice *rest, Slice *word) {
    if (!slice_word(rest, word))
        return false;
    const char *inside = word->start + 1;
    const char *quote = *word->start == '"' ? memchr(inside, '"', rest->end - inside) : NULL;
    if (quote) {
        *word = (Slice){inside, quote};
        rest->start = quote + 1;
    }
    return true;
}

size_t slice_words(Slice line, Slice *words, size_t room) {
    size_t count = 0;
    for (Slice word; slice_word(&line, &word); count++)
        if (count < room)
            words[count] = word;
    return count;
}

bool scan_open(const char *text, size_t size, Scanner *scanner, ReadReport *report) {
    Slice all = {text, text + size};
    if (slice_starts(all, "\xff\xfe") || slice_starts(all, "\xfe\xff"))
        return report_error(report, 0, "it is saved as UTF-16; save it as UTF-8");
    if (slice_starts(all, "PK\3\4"))
        return report_error(report, 0, "it is a zip archive or a workbook, not plain text");
    if (slice_has(all, '\0'))
        return report_error(report, 0, "it is binary data, not text");
    if (slice_starts(all, "\xef\xbb\xbf"))
        all.start += 3;
    *scanner = (Scanner){.rest = all};
    return true;
}

bool scan_line(Scanner *scanner, Slice *line) {
    const char *at = scanner->rest.start, *end = scanner->rest.end;
    if (at == end)
        return false;
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    *line = slice_trim((Slice){scanner->rest.start, at});
    if (at < end)
        at += at + 1 < end && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    scanner->rest.start = at;
    if (++scanner->line % LINES_BETWEEN_REPORTS == 0 && scanner->host)
        scanner->host->reached(scanner->host->context, at);
    return true;
}

bool scan_is_comment(Slice text, const char *marks) {
    if (!slice_length(text) || !strchr(marks, *text.start))
        return false;
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (slice_starts(text, errors[i]))
            return false;
    return true;
}

bool scan_content(Scanner *scanner, const char *comments, Slice *line) {
    while (scan_line(scanner, line))
        if (slice_length(*line) && !scan_is_comment(*line, comments))
            return true;
    return false;
}
