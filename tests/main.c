/* Runs every suite, or those whose names contain one of the arguments. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/suite.h"

static bool wanted(const Suite *suite, int count, char **words) {
    for (int i = 0; i < count; i++)
        if (strstr(suite->name, words[i]))
            return true;
    return count == 0;
}

int main(int argc, char **argv) {
    int ran = 0, failed = 0;
    suite_scratch(""); /* keeps the tests away from the user's own saved games */
    for (const Suite *suite = suites; suite; suite = suite->next) {
        if (!wanted(suite, argc - 1, argv + 1))
            continue;
        printf("\n%s\n", suite->name);
        fflush(stdout);
        ran++;
        if (_cmocka_run_group_tests(suite->name, suite->tests, suite->count, NULL, NULL)) {
            printf("FAILED: %s\n", suite->name);
            failed++;
        }
    }
    printf("\nsuites: %d passed, %d failed\n", ran - failed, failed);
    return failed || !ran;
}
