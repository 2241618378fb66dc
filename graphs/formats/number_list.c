/* Reads lists of numbers, and picks the narrowest type that holds them. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/decimal.h"
#include "graphs/numbers.h"

enum { MAX_WORD = 400, MAX_HEADING_LINES = 4 };

typedef struct {
    Scanner scanner;
    Slice line;          /* what is left of it */
    bool decimal_commas; /* otherwise commas separate */
} Words;

typedef struct {
    char text[MAX_WORD + 1]; /* with a decimal point */
    Decimal decimal;
    bool special; /* NaN or an infinity */
} Number;

static bool separates(const Words *words, char c) {
    return scan_is_blank(c) || c == ';' || c == '"' || c == '[' || c == ']' ||
           (c == ',' && !words->decimal_commas);
}

static bool next_word(Words *words, Slice *word) {
    Slice *line = &words->line;
    for (;;) {
        while (slice_length(*line) && separates(words, *line->start))
            line->start++;
        if (slice_length(*line) && !scan_is_comment(*line, "#"))
            break;
        if (!scan_content(&words->scanner, "#%", line))
            return false;
    }
    word->start = line->start;
    while (slice_length(*line) && !separates(words, *line->start))
        line->start++;
    word->end = line->start;
    return true;
}

static bool parse_number(Slice word, Number *number) {
    size_t length = slice_length(word);
    if (length > MAX_WORD)
        return false;
    for (size_t i = 0; i < length; i++)
        number->text[i] = (char)(word.start[i] == ',' ? '.' : word.start[i]);
    number->text[length] = '\0';
    number->special = !decimal_parse(word, &number->decimal);
    word.start += *word.start == '-' || *word.start == '+';
    return !number->special || slice_is(word, "nan inf infinity");
}

static bool as_integer(const Number *number, int64_t *value) {
    if (number->special || number->decimal.exponent < 0)
        return false;
    *value = number->decimal.digits;
    if (!number->decimal.exponent)
        return !number->decimal.inexact;
    char *end;
    errno = 0;
    *value = strtoll(number->text, &end, 10);
    return !*end && !errno;
}

static bool is_minus_zero(const Number *number) {
    return !number->special && !number->decimal.digits && number->text[0] == '-';
}

/* Whether it would be printed back as the same number. */
static bool survives_f32(const Number *number) {
    Decimal decimal = number->decimal;
    if (number->special || (llabs(decimal.digits) < 1000000 && abs(decimal.exponent) < 30))
        return true;
    float value = strtof(number->text, NULL);
    return isfinite(value) && value != 0 &&
           strtod(number_text(NUMBER_F32, &value, 0).text, NULL) == strtod(number->text, NULL);
}

/* Whether a value was meant, though it may be mistyped or missing. */
static bool means_number(Slice word) {
    return parse_number(word, &(Number){0}) || strchr("0123456789+-.#", *word.start) ||
           slice_starts(word, "\u2212") || slice_is(word, "na n/a null none");
}

static void skip_heading(Words *words, ReadReport *report) {
    Words ahead = *words;
    Slice word, headings[MAX_HEADING_LINES + 1];
    for (int lines = 0; lines <= MAX_HEADING_LINES; lines++) {
        Words here = ahead;
        if (!next_word(&ahead, &word))
            return;
        if (means_number(word)) {
            for (int i = 0; i < lines; i++)
                report_note(report, "'%.*s' is taken as a heading", SLICE_QUOTE(headings[i]));
            *words = here;
            return;
        }
        headings[lines] = (Slice){word.start, ahead.line.end};
        ahead.line.start = ahead.line.end;
    }
}

/* Whether its commas stand as thousands marks would: 1,204.25 or 12,000,000. */
static bool is_grouped(Slice word) {
    word.start += *word.start == '-' || *word.start == '+';
    size_t digits = strspn(word.start, "0123456789");
    const char *at = word.start + digits;
    while (at < word.end && *at == ',' && strspn(at + 1, "0123456789") == 3)
        at += 4;
    return digits && digits <= 3 && *word.start != '0' && at > word.start + digits &&
           (at == word.end || (*at == '.' && decimal_parse((Slice){at, word.end}, &(Decimal){0})));
}

/* The first word whose commas might be of some kind. */
typedef struct {
    Slice word;
    size_t line;
} Suspect;

static void suspect(Suspect *first, Slice word, size_t line) {
    if (!first->line)
        *first = (Suspect){word, line};
}

/* What the commas of a list look like. */
typedef struct {
    size_t words;
    bool semicolons;
    bool separating; /* some comma cannot be a decimal mark */
    bool lone;       /* some number stands by itself, so this may be one column */
    Suspect decimal, thousands;
} Commas;

static void inspect_word(Commas *commas, Slice word, size_t line) {
    bool quoted = slice_length(word) > 2 && *word.start == '"' && word.end[-1] == '"';
    if (quoted)
        word = (Slice){word.start + 1, word.end - 1};
    commas->words++;
    commas->lone |= !slice_has(word, ',');
    if (!slice_has(word, ','))
        return;
    if (is_grouped(word)) {
        suspect(&commas->thousands, word, line);
        commas->lone |= quoted || memmem(word.start, slice_length(word), ",0", 2);
    }
    if (word.end[-1] == ',' || !decimal_parse(word, &(Decimal){0}))
        commas->separating = true;
    else
        suspect(&commas->decimal, word, line);
}

/* Commas are decimal marks where semicolons separate. Elsewhere they separate, unless they could
 * all be decimal marks, or look like thousands marks in a column. */
static bool settle_commas(Words *words, ReadReport *report) {
    Scanner scanner = words->scanner;
    if (!slice_has(scanner.rest, ','))
        return true;
    Commas commas = {0};
    for (Slice line, word; scan_content(&scanner, "#%", &line);) {
        commas.semicolons |= slice_has(line, ';');
        commas.separating |= slice_has(line, '.');
        while (slice_word(&line, &word) && !scan_is_comment(word, "#"))
            inspect_word(&commas, word, scanner.line);
    }
    words->decimal_commas = commas.semicolons;
    Suspect doubt = commas.lone ? commas.thousands : (Suspect){0};
    if (!doubt.line && !commas.separating && commas.words > 1)
        doubt = commas.decimal;
    return commas.semicolons || !doubt.line ||
           report_error(report, doubt.line,
                        "%.*s could be one number or several; write a decimal point and no "
                        "thousands marks, or put a space after each comma",
                        SLICE_QUOTE(doubt.word));
}

/* Checks and counts the numbers and, if all are whole and no type is given, chooses one. */
static bool survey(Words words, Numbers *numbers, ReadReport *report) {
    bool integers = true, narrow = true;
    Number number;
    for (Slice word; next_word(&words, &word);) {
        int64_t value = 0;
        if (!parse_number(word, &number))
            return report_error(report, words.scanner.line, "'%.*s' is not a number",
                                SLICE_QUOTE(word));
        if (++numbers->count > NUMBERS_MAX_COUNT)
            return report_error(report, words.scanner.line, "more numbers than the limit of %d",
                                NUMBERS_MAX_COUNT);
        integers = integers && as_integer(&number, &value) && !is_minus_zero(&number);
        narrow &= value == (int32_t)value;
    }
    if (numbers->type == NUMBER_AUTO && integers)
        numbers->type = narrow ? NUMBER_I32 : NUMBER_I64;
    return true;
}

static bool all_survive_f32(Words words) {
    Number number;
    for (Slice word; next_word(&words, &word);)
        if (!parse_number(word, &number) || !survives_f32(&number))
            return false;
    return true;
}

/* False if the type cannot hold it. */
static bool store(Numbers *numbers, size_t index, const Number *number) {
    int64_t whole;
    switch (numbers->type) {
    case NUMBER_F32:
        return isfinite(((float *)numbers->values)[index] = strtof(number->text, NULL)) ||
               number->special;
    case NUMBER_F64:
        return isfinite(((double *)numbers->values)[index] = strtod(number->text, NULL)) ||
               number->special;
    case NUMBER_I32:
        return as_integer(number, &whole) &&
               (((int32_t *)numbers->values)[index] = (int32_t)whole) == whole;
    default:
        return as_integer(number, (int64_t *)numbers->values + index);
    }
}

/* Whether a double lost digits that were surely meant: all, or those of a long whole number. */
static bool loses_digits(const Number *number, double stored) {
    if (number->special || stored == 0)
        return !number->special && number->decimal.digits;
    return !strpbrk(number->text, ".eE") && fabs(stored) >= 0x1p53 &&
           strtold(number->text, NULL) != stored;
}

static bool fill(Words words, Numbers *numbers, ReadReport *report) {
    bool warned = false;
    size_t index = 0;
    Number number;
    for (Slice word; next_word(&words, &word); index++) {
        if (!parse_number(word, &number) || !store(numbers, index, &number))
            return report_error(report, words.scanner.line, "%.*s does not fit the type %s",
                                SLICE_QUOTE(word), number_type_name(numbers->type));
        if (numbers->type == NUMBER_F64 && !warned &&
            loses_digits(&number, ((double *)numbers->values)[index])) {
            report_note(report, "%.*s is rounded to the nearest f64", SLICE_QUOTE(word));
            warned = true;
        }
    }
    return true;
}

bool numbers_read(const char *text, size_t size, NumberType type, const ReadHost *host,
                  Numbers *numbers, ReadReport *report) {
    Words words = {.line = {text, text}};
    *numbers = (Numbers){.type = type};
    if (!scan_open(text, size, &words.scanner, report))
        return false;
    words.scanner.host = host;
    skip_heading(&words, report);
    if (!settle_commas(&words, report) || !survey(words, numbers, report))
        return false;
    if (numbers->type == NUMBER_AUTO)
        numbers->type = all_survive_f32(words) ? NUMBER_F32 : NUMBER_F64;
    numbers->values = calloc(numbers->count + 1, number_size(numbers->type));
    if (!numbers->values)
        return report_no_memory(report);
    if (fill(words, numbers, report))
        return true;
    numbers_free(numbers);
    return false;
}
