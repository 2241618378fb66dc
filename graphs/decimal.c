/* Exact decimal numbers. */
#include "graphs/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const int64_t decimal_powers[DECIMAL_MAX_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                        1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                        1e14, 1e15, 1e16, 1e17, 1e18};

static bool take_sign(Slice *word) {
    bool negative = word->start < word->end && *word->start == '-';
    word->start += negative || (word->start < word->end && *word->start == '+');
    return negative;
}

static bool take_digits(Slice *word, Decimal *number, int64_t *exponent) {
    bool any = false, fraction = false;
    for (; word->start < word->end; word->start++) {
        char c = *word->start;
        if ((c == '.' || c == ',') && !fraction) {
            fraction = true;
            continue;
        }
        if (!scan_is_digit(c))
            break;
        any = true;
        if (number->digits < decimal_powers[DECIMAL_MAX_DIGITS - 1]) {
            number->digits = number->digits * 10 + (c - '0');
            *exponent -= fraction;
        } else {
            number->inexact |= c != '0';
            *exponent += !fraction;
        }
    }
    return any;
}

static bool add_exponent(Slice word, int64_t *exponent) {
    uint64_t size;
    if (*word.start != 'e' && *word.start != 'E')
        return false;
    word.start++;
    bool negative = take_sign(&word);
    if (!slice_whole(word, &size))
        return false;
    *exponent += (negative ? -1 : 1) * (int64_t)(size < INT64_MAX / 2 ? size : INT64_MAX / 2);
    return true;
}

bool decimal_parse(Slice word, Decimal *number) {
    *number = (Decimal){0};
    int64_t exponent = 0;
    bool negative = take_sign(&word);
    if (!take_digits(&word, number, &exponent) ||
        (slice_length(word) && !add_exponent(word, &exponent)))
        return false;
    if (!number->digits)
        return true;
    for (; exponent < 0 && number->digits % 10 == 0; exponent++)
        number->digits /= 10;
    for (; exponent > 0 && number->digits < decimal_powers[DECIMAL_MAX_DIGITS - 1]; exponent--)
        number->digits *= 10;
    if (llabs(exponent) > DECIMAL_MAX_EXPONENT)
        exponent = exponent < 0 ? -DECIMAL_MAX_EXPONENT : DECIMAL_MAX_EXPONENT;
    number->exponent = (int)exponent;
    number->digits *= negative ? -1 : 1;
    return true;
}

/* Whether it is so far from any number of 15 digits that they cannot be the same double. */
static bool is_far_from_shorter(Decimal number) {
    int64_t size = llabs(number.digits);
    int64_t step = size < decimal_powers[16] ? 10 : size < decimal_powers[17] ? 100 : 1000;
    int64_t over = size % step, distance = over < step - over ? over : step - over;
    return number.exponent > DBL_MIN_10_EXP &&
           (double)distance > 1.001 * DBL_EPSILON * (double)size;
}

Decimal decimal_shorten(Decimal number) {
    if (number.exponent >= 0 || llabs(number.digits) < decimal_powers[DECIMAL_DOUBLE_DIGITS] ||
        is_far_from_shorter(number))
        return number;
    char text[40];
    snprintf(text, sizeof text, "%" PRId64 "e%d", number.digits, number.exponent);
    double value = strtod(text, NULL);
    snprintf(text, sizeof text, "%.15g", value);
    if (value != 0 && strtod(text, NULL) == value)
        decimal_parse(slice_of(text), &number);
    return number;
}

double decimal_estimate(Decimal number) {
    if (number.exponent <= 0 && number.exponent >= -DECIMAL_MAX_DIGITS)
        return (double)number.digits / (double)decimal_powers[-number.exponent];
    return (double)number.digits * exp10(number.exponent);
}

int64_t decimal_units(Decimal number, int scale) {
    int shift = number.exponent + scale;
    if (!number.digits || shift < -DECIMAL_MAX_DIGITS)
        return 0;
    if (shift >= 0)
        return number.digits * decimal_powers[shift];
    int64_t half = decimal_powers[-shift] / 2;
    return (number.digits + (number.digits < 0 ? -half : half)) / decimal_powers[-shift];
}
