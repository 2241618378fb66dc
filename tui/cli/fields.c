/* Quotes fields. */
#include "tui/cli/fields.h"

#include <stdlib.h>
#include <string.h>

#include "graphs/decimal.h"
#include "tui/cli/print.h"

void field_write_csv(FILE *stream, const char *text) {
    bool formula = *text && strchr("=+-@", text[strspn(text, " ")]) &&
                   !decimal_parse(slice_of(text), &(Decimal){0});
    if (!formula && !strpbrk(text, ",;\" ")) {
        print_safe(stream, text);
        return;
    }
    char *safe = print_safe_copy(text);
    fputs(formula ? "\"'" : "\"", stream);
    for (const char *at = safe; at && *at; at++) {
        if (*at == '"')
            fputc('"', stream);
        fputc(*at, stream);
    }
    fputc('"', stream);
    free(safe);
}

void field_write_word(FILE *stream, const char *text) {
    const char *quote = strpbrk(text, " ,;#%") ? "\"" : "";
    fputs(quote, stream);
    print_safe(stream, text);
    fputs(quote, stream);
}

/* Graphviz reads "&amp;" and backslashes in what it draws, but not in an id. */
static void write_dot_string(FILE *stream, const char *text, bool label) {
    char *safe = print_safe_copy(text);
    fputc('"', stream);
    for (const char *at = safe; at && *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', stream);
        fputc(*at, stream);
        if (*at == '&' && label)
            fputs("amp;", stream);
    }
    fputc('"', stream);
    free(safe);
}

void field_write_dot(FILE *stream, const char *text) {
    write_dot_string(stream, text, false);
}

void field_write_dot_node(FILE *stream, const char *text) {
    char *safe = print_safe_copy(text);
    field_write_dot(stream, text);
    if (safe && (strpbrk(safe, "\\&") || *safe == '%')) { /* cgraph takes "%a" for no name at all */
        fputs(" [label=", stream);
        write_dot_string(stream, text, true);
        fputc(']', stream);
    }
    free(safe);
}
