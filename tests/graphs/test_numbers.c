/* Lists of numbers: their separators, their types and their text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/numbers.h"
#include "tests/support/reading.h"
#include "tests/support/seeded.h"

static void check_list(NumberType type, const Reading *reading) {
    Numbers numbers;
    ReadReport report = {0};
    bool done = numbers_read(reading->text, strlen(reading->text), type, NULL, &numbers, &report);
    char text[200];
    int used = snprintf(text, sizeof text, "%s:", number_type_name(numbers.type));
    for (size_t i = 0; done && i < numbers.count; i++)
        used += snprintf(text + used, sizeof text - used, " %s",
                         number_text(numbers.type, numbers.values, i).text);
    check_outcome(reading, done ? text : NULL, &report);
    numbers_free(&numbers);
}

#define TYPED(type, ...) check_list(NUMBER_##type, &(Reading)READS(__VA_ARGS__))
#define LIST(...) TYPED(AUTO, __VA_ARGS__)

static void takes_any_separator(void **state) {
    (void)state;
    static const char *const texts[] = {"3 -1.5\t20",
                                        "3\r\n\r\n-1.5\r20\n",
                                        "3,-1.5,20",
                                        "[3, -1.5, 20]",
                                        "3;-1,5;20",
                                        "\357\273\277\"3\"\n\"-1.5\"\n20",
                                        "% a\n3 -1.5 # 1,000\n20",
                                        "Prices\nvalue\n+3\n-15e-1\n020"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        LIST(texts[i], "f32: 3 -1.5 20");
    LIST("100,200,300\n400,500,600", "i32: 100 200 300 400 500 600");
    LIST("Prices\nvalue\n3", "i32: 3", "'Prices' is taken as a heading");
    LIST("", "i32:");
}

static void picks_the_first_type_that_keeps_every_value(void **state) {
    (void)state;
    LIST("2147483647 -2147483648 1e3", "i32: 2147483647 -2147483648 1000");
    LIST("2147483648", "i64: 2147483648");
    LIST("-9223372036854775808 9223372036854775807",
         "i64: -9223372036854775808 9223372036854775807");
    LIST("-0 0", "f32: -0 0");
    LIST("0.1 NaN -Inf infinity -nan", "f32: 0.1 nan -inf inf nan");
    LIST("0.5 16777217", "f64: 0.5 16777217");
    LIST("1e-60 1e60", "f64: 1e-60 1e+60");
    LIST("0.5 9007199254740993", "f64: 0.5 9007199254740992", "rounded");
    LIST("1e-400", "f64: 0", "1e-400 is rounded");
}

static void keeps_to_a_given_type(void **state) {
    (void)state;
    TYPED(F32, "16777217", "f32: 16777216");
    TYPED(I64, "1 2.0", "i64: 1 2");
    TYPED(I32, "1\n1.5", "line 2: 1.5 does not fit the type i32");
    TYPED(I32, "2147483648", "line 1: does not fit");
    TYPED(I64, "9223372036854775808", "line 1: does not fit");
    TYPED(I64, "nan", "line 1: does not fit");
    TYPED(F32, "1e39", "line 1: does not fit the type f32");
    LIST("1e400", "line 1: does not fit the type f64");
}

static void drops_no_value_in_silence(void **state) {
    (void)state;
    LIST("1\n\n3x", "line 3: '3x' is not a number");
    LIST("3x\n1", "line 1: '3x' is not a number");
    LIST("value\nN/A\n1", "line 2: 'N/A' is not a number");
    LIST("1\n#DIV/0!\n2", "line 2: '#DIV/0!' is not a number");
    LIST("1,#N/A,2", "line 1: '#N/A' is not a number");
    LIST("\u22122\n1", "line 1: is not a number");
}

static void asks_about_commas_that_could_mean_two_things(void **state) {
    (void)state;
    LIST("3,5\n2,25", "line 1: 3,5 could be one number or several");
    LIST("3.5\n1,204.25", "line 2: 1,204.25 could be");
    LIST("\"1,204.25\"\n\"2,500.75\"", "line 1: could be");
    LIST("1,000,000", "line 1: could be");
    LIST("7\n1,234,567", "line 2: could be");
}

static void text_reads_back_as_the_same_value(void **state) {
    (void)state;
    for (NumberType type = NUMBER_F32; type <= NUMBER_I64; type++) {
        Numbers numbers = seeded_numbers(type, 2000, false, type), again;
        size_t size = number_size(type);
        for (size_t i = 0; i < numbers.count; i++) {
            NumberText text = number_text(type, numbers.values, i);
            assert_true(
                numbers_read(text.text, strlen(text.text), type, NULL, &again, &(ReadReport){0}));
            if (strcmp(text.text, "nan") != 0)
                assert_memory_equal(again.values, (char *)numbers.values + i * size, size);
            numbers_free(&again);
        }
        numbers_free(&numbers);
    }
}

static void everyday_values_are_written_as_the_c_library_would(void **state) {
    (void)state;
    for (uint64_t i = 0, seed = 1; i < 40000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%llde-%d", (long long)suite_random(&seed) >> (12 + i % 50),
                 (int)(suite_random(&seed) % 18));
        double wide = strtod(text, NULL);
        float narrow = strtof(text, NULL);
        for (int digits = 15; digits == 15 || strtod(text, NULL) != wide; digits++)
            snprintf(text, sizeof text, "%.*g", digits, wide);
        assert_string_equal(number_text(NUMBER_F64, &wide, 0).text, text);
        for (int digits = 6; digits == 6 || strtof(text, NULL) != narrow; digits++)
            snprintf(text, sizeof text, "%.*g", digits, narrow);
        if (narrow > -1e6 && narrow < 1e6)
            assert_string_equal(number_text(NUMBER_F32, &narrow, 0).text, text);
    }
}

enum { LONG_LIST = 150000 };

/* Under a heading, one a line with each kind of line end. The caller frees it. */
static char *long_list(size_t *size) {
    char *text;
    FILE *stream = open_memstream(&text, size);
    assert_non_null(stream);
    fputs("value\n", stream);
    for (uint64_t i = 0, seed = 1; i < LONG_LIST; i++) {
        int64_t digits = (int64_t)suite_random(&seed) >> (8 + suite_random(&seed) % 50);
        fprintf(stream, "%llde-%d%s", (long long)digits, (int)(suite_random(&seed) % 21),
                (const char *[]){"\n", "\r\n", "\r"}[i % 3]);
    }
    fclose(stream);
    return text;
}

static void a_long_list_is_rounded_as_the_c_library_does(void **state) {
    (void)state;
    size_t size;
    char *text = long_list(&size), *at = text + strlen("value");
    Numbers singles, doubles;
    assert_true(numbers_read(text, size, NUMBER_F32, NULL, &singles, &(ReadReport){0}));
    assert_true(numbers_read(text, size, NUMBER_AUTO, NULL, &doubles, &(ReadReport){0}));
    assert_true(doubles.type == NUMBER_F64 && doubles.count == LONG_LIST);
    for (size_t i = 0; i < LONG_LIST; i++) {
        assert_true(((float *)singles.values)[i] == strtof(at, NULL));
        assert_true(((double *)doubles.values)[i] == strtod(at, &at));
    }
    numbers_free(&singles);
    numbers_free(&doubles);

    ReadReport report = {0};
    at[-1] = 'x';
    assert_false(numbers_read(text, size, NUMBER_AUTO, NULL, &doubles, &report));
    assert_int_equal(report.line, 1 + LONG_LIST);
    free(text);
}

SUITE("graphs/numbers", cmocka_unit_test(a_long_list_is_rounded_as_the_c_library_does),
      cmocka_unit_test(everyday_values_are_written_as_the_c_library_would),
      cmocka_unit_test(takes_any_separator),
      cmocka_unit_test(picks_the_first_type_that_keeps_every_value),
      cmocka_unit_test(keeps_to_a_given_type), cmocka_unit_test(drops_no_value_in_silence),
      cmocka_unit_test(asks_about_commas_that_could_mean_two_things),
      cmocka_unit_test(text_reads_back_as_the_same_value))
