/* Prints messages, and users' text made safe for a terminal. */
#include "tui/cli/print.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "tui/cli/progress.h"

void print_safe(FILE *stream, const char *text) {
    static _Atomic(locale_t) utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    for (size_t left = strlen(text), length; left; text += length, left -= length) {
        wchar_t character;
        length = mbrtowc(&character, text, left, &(mbstate_t){0});
        if (length <= left && iswprint(character)) {
            fwrite(text, 1, length, stream);
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)*text);
            length = 1;
        }
    }
    uselocale(before);
}

char *print_safe_copy(const char *text) {
    char *copy = NULL;
    FILE *stream = open_memstream(&copy, &(size_t){0});
    if (stream) {
        print_safe(stream, text);
        fclose(stream);
    }
    return copy;
}

static void print_line(const char *prefix, const char *format, va_list arguments) {
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    progress_clear();
    fflush(stdout);
    fputs(prefix, stderr);
    print_safe(stderr, line);
    fputc('\n', stderr);
}

#define LINE_PRINTER(name, prefix)                                                                 \
    void name(const char *format, ...) {                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print_line(prefix, format, arguments);                                                     \
        va_end(arguments);                                                                         \
    }

LINE_PRINTER(print_failure, "warpwalk: ")
LINE_PRINTER(print_warning, "warpwalk: note: ")
LINE_PRINTER(print_remark, "")
