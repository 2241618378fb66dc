/* Reads decimal numbers exactly, and brings them to a common scale. */
#pragma once

#include "graphs/scan.h"

enum { DECIMAL_MAX_DIGITS = 18, DECIMAL_MAX_EXPONENT = 400 };
/* So many always survive a trip through a double. */
enum { DECIMAL_DOUBLE_DIGITS = 15 };

extern const int64_t decimal_powers[DECIMAL_MAX_DIGITS + 1];

/* digits * 10^exponent. A whole number of up to 18 digits has exponent 0, and the digits of a
 * fraction do not end in a zero. */
typedef struct {
    int64_t digits;
    int exponent; /* cut off at DECIMAL_MAX_EXPONENT, either way */
    bool inexact; /* it had more significant digits than these */
} Decimal;

/* Reads the whole of `word`: "12", "-.5", "2.", "4e0". The decimal mark may be a comma. */
bool decimal_parse(Slice word, Decimal *number);

/* A fraction with 16 or more digits is what a program prints for a double. Where that double has a
 * shorter spelling, this gives it: 1.000000000000000056e-01 is 0.1. */
Decimal decimal_shorten(Decimal number);

/* Close to the number; infinite or zero outside the range of a double. */
double decimal_estimate(Decimal number);

/* The number in units of 10^-scale, rounded to the nearest. The result must fit. */
int64_t decimal_units(Decimal number, int scale);
