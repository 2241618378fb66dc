/* Runs warpwalk as a shell would, and keeps what it printed. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "tests/support/suite.h"

/* It and its texts last until the next run. */
typedef struct {
    int status; /* the exit status, or 128 + the signal that ended it */
    char *out, *err;
} Outcome;

/* RUN("mst", "metro", "--json"), and the same with `input` on standard input. A run that takes
 * over two minutes is killed. */
#define RUN(...) program_run("", (const char *[]){__VA_ARGS__, NULL})
#define RUN_WITH(input, ...) program_run(input, (const char *[]){__VA_ARGS__, NULL})
const Outcome *program_run(const char *input, const char *const *arguments);

/* The same with the address space capped, as by `ulimit -v`. A sanitizer needs more, so under one
 * there is no cap. */
#define RUN_WITHIN(bytes, ...) program_run_within(bytes, "", (const char *[]){__VA_ARGS__, NULL})
const Outcome *program_run_within(size_t bytes, const char *input, const char *const *arguments);

/* Line `index` (from 0) of the latest run's standard output, parsed. It lasts until the next call.
 */
json_t *program_json(int index);

/* Whether the program finds a usable GPU; a test that needs one calls skip() otherwise. */
bool program_has_gpu(void);

/* Writes a file in the scratch folder, and returns its path as suite_scratch does. */
const char *program_file(const char *name, const char *text);

/* The whole of a file, inflated. It lasts until the next call. */
const char *program_read(const char *path);

/* How often `part` occurs in `text`. */
int program_count(const char *text, const char *part);

#define assert_contains(text, part) program_assert_contains(text, part, __FILE__, __LINE__)
void program_assert_contains(const char *text, const char *part, const char *file, int line);

/* Checks the exit status, and shows standard error if it is another. Returns the outcome. */
#define assert_status(outcome, status) program_assert_status(outcome, status, __FILE__, __LINE__)
const Outcome *program_assert_status(const Outcome *outcome, int status, const char *file,
                                     int line);

/* Checks for status 2 and a message that holds `part`. */
#define assert_refused(outcome, part) assert_contains(assert_status(outcome, 2)->err, part)
