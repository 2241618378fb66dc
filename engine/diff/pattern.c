/* Recognising the shapes that mistakes in indexing leave. A wrong kernel often gets some cells
 * right by chance, so a shape that holds all the cells is named even if they do not fill it. */
#include "engine/diff/pattern.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static size_t common_divisor(size_t a, size_t b) {
    return b ? common_divisor(b, a % b) : a;
}

void pattern_add(Pattern *pattern, size_t index) {
    size_t row = index / pattern->columns, column = index % pattern->columns;
    if (!pattern->count++) {
        pattern->first = pattern->run_start = index;
        pattern->top = row;
        pattern->left = column;
        pattern->runs = 1;
    } else if (index != pattern->last + 1) {
        pattern->period = common_divisor(index - pattern->run_start, pattern->period);
        pattern->run_start = index;
        pattern->runs++;
    }
    pattern->last = index;
    pattern->longest_run = MAX(pattern->longest_run, index - pattern->run_start + 1);
    pattern->bottom = row;
    pattern->left = MIN(pattern->left, column);
    pattern->right = MAX(pattern->right, column);
    pattern->on_diagonal += row == column;
    pattern->above_diagonal += row < column;
    pattern->on_border +=
        !row || !column || row == pattern->rows - 1 || column == pattern->columns - 1;
}

/* Names a shape of `cells` cells that holds the pattern's. */
__attribute__((format(printf, 4, 5))) static bool name(const Pattern *pattern, PatternText *words,
                                                       size_t cells, const char *format, ...) {
    size_t used = strlen(strcpy(words->text, pattern->count < cells ? "part of " : ""));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
    return true;
}

/* The rows, columns or elements from `low` to `high` out of `count`, each of `length` cells. */
static bool name_band(const Pattern *pattern, PatternText *words, const char *unit, size_t low,
                      size_t high, size_t count) {
    size_t width = high - low + 1, cells = width * (pattern->rows * pattern->columns / count);
    const char *end = high == count - 1 ? "last" : !low ? "first" : NULL;
    if (width == 1)
        return end ? name(pattern, words, cells, "the %s %s", end, unit)
                   : name(pattern, words, cells, "%s %zu", unit, low);
    return end ? name(pattern, words, cells, "the %s %zu %ss", end, width, unit)
               : name(pattern, words, cells, "%ss %zu to %zu", unit, low, high);
}

static bool name_box(const Pattern *pattern, PatternText *words) {
    size_t height = pattern->bottom - pattern->top + 1, width = pattern->right - pattern->left + 1;
    bool wide = 4 * width > 3 * pattern->columns, high = 4 * height > 3 * pattern->rows;
    bool line = (height == 1 || width == 1) && pattern->count > 2;
    if ((wide && high) || (!line && 2 * pattern->count <= height * width))
        return false;
    if (height == 1 || (wide && width > 1))
        return name_band(pattern, words, "row", pattern->top, pattern->bottom, pattern->rows);
    if (width == 1 || high)
        return name_band(pattern, words, "column", pattern->left, pattern->right, pattern->columns);
    return name(pattern, words, height * width, "one %zu x %zu tile, at row %zu, column %zu",
                height, width, pattern->top, pattern->left);
}

static bool name_figure(const Pattern *pattern, PatternText *words) {
    size_t rows = pattern->rows, columns = pattern->columns, count = pattern->count;
    size_t triangle = rows == columns ? rows * (rows - 1) / 2 : 0;
    size_t border = rows > 2 && columns > 2 ? 2 * (rows + columns) - 4 : 0;
    if (count > 2 && count == pattern->on_diagonal)
        return name(pattern, words, MIN(rows, columns), "the diagonal");
    if (border && 3 * count > border && count == pattern->on_border)
        return name(pattern, words, border, "the border");
    if (!triangle || 2 * count <= triangle || pattern->on_diagonal ||
        pattern->above_diagonal % count)
        return false;
    return name(pattern, words, triangle, "the triangle %s the diagonal",
                pattern->above_diagonal ? "above" : "below");
}

static const char *ordinal_ending(size_t number) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    return endings[number % 10 > 3 || number % 100 / 10 == 1 ? 0 : number % 10];
}

static bool name_period(const Pattern *pattern, PatternText *words) {
    size_t period = pattern->period, length = pattern->longest_run;
    if (pattern->runs < 3 || length >= period)
        return false;
    size_t places = (pattern->run_start - pattern->first) / period + 1;
    if (2 * pattern->runs <= places)
        return false;
    if (length == 1)
        return name(pattern, words, places, "every %zu%s element, from %zu to %zu", period,
                    ordinal_ending(period), pattern->first, pattern->last);
    return name(pattern, words, places * length, "%zu elements in every %zu, from %zu to %zu",
                length, period, pattern->first, pattern->last);
}

static bool name_stretch(const Pattern *pattern, PatternText *words) {
    size_t cells = pattern->rows * pattern->columns, length = pattern->last - pattern->first + 1;
    bool at_an_end = !pattern->first || pattern->last == cells - 1;
    bool dense = pattern->runs == 1 || (2 * pattern->count > length && 4 * length <= 3 * cells);
    return dense && (length > 1 || at_an_end) &&
           name_band(pattern, words, "element", pattern->first, pattern->last, cells);
}

PatternText pattern_text(const Pattern *pattern) {
    PatternText words = {""};
    bool matrix = pattern->rows > 1 && pattern->columns > 1 && pattern->count > 1;
    if (pattern->count == pattern->rows * pattern->columns)
        return pattern->count > 1 ? (PatternText){"the whole buffer"} : words;
    if (pattern->count &&
        !(matrix && (name_box(pattern, &words) || name_figure(pattern, &words))) &&
        !name_period(pattern, &words))
        name_stretch(pattern, &words);
    return words;
}
