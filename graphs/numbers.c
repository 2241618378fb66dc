/* The types of number lists, and their values as text. */
#include "graphs/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

size_t number_size(NumberType type) {
    return type == NUMBER_F32 || type == NUMBER_I32 ? 4 : 8;
}

const char *number_type_name(NumberType type) {
    static const char *const names[] = {"auto", "f32", "f64", "i32", "i64"};
    return names[type];
}

void numbers_free(Numbers *numbers) {
    free(numbers->values);
    *numbers = (Numbers){0};
}

static NumberText real_text(double value, bool single) {
    NumberText result = {"nan"};
    if (isnan(value))
        return result;
    bool normal = fabs(value) >= (single ? FLT_MIN : DBL_MIN);
    for (int digits = !normal  ? 1
                      : single ? FLT_DIG
                               : DBL_DIG;
         digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if ((single ? strtof(result.text, NULL) : strtod(result.text, NULL)) == value)
            break;
    }
    if (single && fabs(value) >= 1e6 && fabs(value) < 1e15) /* 2000000, not 2e+06 */
        snprintf(result.text, sizeof result.text, "%.15g", strtod(result.text, NULL));
    return result;
}

NumberText number_text(NumberType type, const void *values, size_t index) {
    if (type == NUMBER_F32)
        return real_text(((const float *)values)[index], true);
    if (type == NUMBER_F64)
        return real_text(((const double *)values)[index], false);
    NumberText result;
    snprintf(result.text, sizeof result.text, "%lld",
             type == NUMBER_I32 ? ((const int32_t *)values)[index]
                                : (long long)((const int64_t *)values)[index]);
    return result;
}
