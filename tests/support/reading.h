/* Reads graphs from text, and says in one line what came of it. */
#pragma once

#include "graphs/read.h"
#include "tests/support/suite.h"

/* "3: a-b=1.5 b-c=1" has three vertices and two edges. Arcs are "a>b=1", and a negative loop is
 * "a@-1". The text lasts until the next call. */
const char *graph_text(const Graph *graph);

/* Fails the test unless the graph keeps the promises of graphs/graph.h. */
void assert_well_formed(const Graph *graph);

typedef struct {
    const char *text;
    const char *expected; /* graph_text's line, or "line N: " and a part of the error */
    const char *note;     /* a part of some note; after a "!", of none */
    GraphOptions options;
} Reading;

/* Reads each text under the file name `name`. */
#define assert_readings(name, ...)                                                                 \
    do {                                                                                           \
        static const Reading readings[] = {__VA_ARGS__};                                           \
        check_readings(name, readings, sizeof readings / sizeof *readings);                        \
    } while (0)
#define READS(text_, ...)                                                                          \
    { .text = (text_), .expected = __VA_ARGS__ }
void check_readings(const char *name, const Reading *readings, size_t count);

/* Compares what a reader gave (NULL if it refused) and its report with what `reading` expects. */
void check_outcome(const Reading *reading, const char *result, const ReadReport *report);
