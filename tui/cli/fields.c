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
