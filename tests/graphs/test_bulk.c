/* The reader that works on every core gives what the one that goes line by line does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/reading.h"
#include "tests/support/sink.h"

#define PICK(seed, ...)                                                                            \
    ((const char *[]){__VA_ARGS__})[suite_random(seed) % (sizeof((const char *[]){__VA_ARGS__}) /  \
                                                          sizeof(const char *))]

/* The graph or the error, and the notes. The caller frees it. */
static char *outcome(const char *text, size_t size, GraphOptions options, bool *done) {
    Graph graph = {0};
    ReadReport report = {0};
    char *result;
    FILE *stream = open_memstream(&result, &(size_t){0});
    assert_non_null(stream);
    *done = read_into_sink(text, size, "graph", options, &graph, &report, NULL);
    if (*done) {
        assert_well_formed(&graph);
        fprintf(stream, "%s, scale %d, weighted %d", graph_text(&graph), graph.scale,
                graph.weighted);
    } else {
        fprintf(stream, "line %zu: %s", report.line, report.error);
    }
    for (int i = 0; i < report.note_count; i++)
        fprintf(stream, "\n%s", report.notes[i]);
    fclose(stream);
    graph_free(&graph);
    return result;
}

/* Returns whether the text was accepted. */
static bool assert_read_alike(const char *text, size_t size, GraphOptions options) {
    bool done;
    char *quick = outcome(text, size, options, &done);
    options.careful = true;
    options.host = NULL;
    char *careful = outcome(text, size, options, &done);
    if (strcmp(quick, careful) != 0)
        fail_msg("%.400s\nline by line: %.300s\n     at once: %.300s", text, careful, quick);
    free(quick);
    free(careful);
    return done;
}

typedef struct {
    const char *head; /* takes the vertices and the rows */
    const char *mark, *separator, *end;
    unsigned vertices, rows;
    unsigned rarity; /* one row in so many is odd; 0: none is */
    int weights;     /* none, whole or any */
} Style;

static void write_weight(FILE *stream, int kind, uint64_t *seed) {
    unsigned whole = suite_random(seed) % 2000, fraction = suite_random(seed) % 1000;
    if (kind == 1 || suite_random(seed) % 2)
        fprintf(stream, "%u", whole);
    else if (suite_random(seed) % 4)
        fprintf(stream, "%s%u.%u", fraction % 9 ? "" : "-", whole, fraction);
    else
        fputs(PICK(seed, "1e-3", "2.50", "0.0", "-0", ".5", "5.", "+3", "0.30000000000000004",
                   "0.10000000000000001", "123456789012", "1.2345678901234567890123", "1E2"),
              stream);
}

static char *write_rows(Style style, uint64_t *seed, size_t *size) {
    char *text;
    FILE *stream = open_memstream(&text, size);
    assert_non_null(stream);
    fprintf(stream, style.head, style.vertices, style.rows);
    for (unsigned row = 0; row < style.rows; row++) {
        bool odd = style.rarity && suite_random(seed) % style.rarity == 0;
        if (odd && suite_random(seed) % 2)
            fputs(PICK(seed, "\n", " \t\r\n", "# note\n", "% note\n", "c note\n", "  ", "\r", "0",
                       "0 1\n", "1 x\n", "4294967296 1\n", "3000000000 1\n", "1\n", "1,2\n", "-",
                       "# a\r1 2\n", "1 2 3 4\n", "\"1\" 2\n", "1\t\t2\n", "1 2 nan\n"),
                  stream);
        unsigned from = 1 + suite_random(seed) % style.vertices;
        unsigned to = 1 + suite_random(seed) % style.vertices;
        fprintf(stream, "%s%u%s%u", style.mark, from, style.separator, to);
        if (style.weights && !(odd && suite_random(seed) % 4 == 0)) {
            fputs(style.separator, stream);
            write_weight(stream, style.weights, seed);
        }
        if (row + 1 < style.rows || suite_random(seed) % 2)
            fputs(odd ? PICK(seed, " \n", "\r\n", ",\n", " # why\n", "\t\n") : style.end, stream);
    }
    fclose(stream);
    return text;
}

static Style random_style(uint64_t *seed) {
    Style style = {PICK(seed, "", "", "%u %u\n", "%u\n%u\n", "# Directed graph\n", "\xef\xbb\xbf",
                        "p sp %u %u\n",
                        "%%%%MatrixMarket matrix coordinate real general\n%1$u %1$u %2$u\n",
                        "%%%%MatrixMarket matrix coordinate pattern symmetric\n%1$u %1$u %2$u\n"),
                   .end = PICK(seed, "\n", "\n", "\r\n")};
    style.mark = *style.head == 'p' ? "a " : "";
    style.separator = *style.head && *style.head != '#' ? PICK(seed, " ", " ", "\t")
                                                        : PICK(seed, " ", "\t", ",", ";", ", ");
    style.vertices = 2 + suite_random(seed) % 60;
    style.rows = 1 + suite_random(seed) % 60;
    style.rarity = suite_random(seed) % 2 ? 30 : 0;
    style.weights = strstr(style.head, "pattern") ? 0 : (int)(suite_random(seed) % 3);
    return style;
}

static void small_texts_with_odd_rows_read_alike(void **state) {
    (void)state;
    enum { TEXTS = 4000 };
    int accepted = 0;
    for (uint64_t i = 0, seed = 1; i < TEXTS; i++) {
        size_t size;
        char *text = write_rows(random_style(&seed), &seed, &size);
        accepted += assert_read_alike(text, size,
                                      (GraphOptions){.direction = (Direction)(i % 3),
                                                     .duplicates = i % 2,
                                                     .weights_unused = i % 7 == 0});
        free(text);
    }
    assert_in_range(accepted, TEXTS / 2, TEXTS - TEXTS / 20);
}

typedef struct {
    bool room;
    int slow_reports;
    double asked;
} Calls;

static void forget(void *context, const char *start, const char *end) {
    (void)context, (void)start, (void)end;
}

static void progress(void *context, double fraction) {
    (void)context;
    assert_true(fraction >= 0 && fraction <= 1);
}

static void reached(void *context, const char *at) {
    ((Calls *)context)->slow_reports += at != NULL;
}

static void finished(void *context) {
    (void)context;
}

static bool has_memory(void *context, double bytes) {
    Calls *calls = context;
    calls->asked = bytes;
    return calls->room;
}

static bool merge(void *context, Graph *graph, bool keep_last, bool *done) {
    (void)context, (void)graph, (void)keep_last;
    *done = false;
    return true;
}

static ReadHost counting_host(Calls *calls) {
    return (ReadHost){calls, forget, progress, reached, finished, has_memory, merge};
}

enum { LARGE_ROWS = 90000 };

static void large_plain_texts_are_read_at_once(void **state) {
    (void)state;
    static const Style styles[] = {{"", "", "\t", "\r\n", 5000000, LARGE_ROWS, 0, 0},
                                   {"%u %u\n", "", " ", "\n", 400, LARGE_ROWS, 0, 2},
                                   {"p sp %u %u\n", "a ", " ", "\n", 70000, LARGE_ROWS, 0, 1}};
    for (uint64_t i = 0, seed = 2; i < sizeof styles / sizeof *styles; i++) {
        size_t size;
        Calls calls = {.room = true};
        ReadHost host = counting_host(&calls);
        char *text = write_rows(styles[i], &seed, &size);
        assert_true(assert_read_alike(text, size, (GraphOptions){.host = &host}));
        assert_int_equal(calls.slow_reports, 0);
        free(text);
    }
}

static void a_fault_deep_in_a_large_text_has_its_line(void **state) {
    (void)state;
    size_t size, line = 1;
    char *text =
        write_rows((Style){"", "", " ", "\n", 70000, LARGE_ROWS, 0, 1}, &(uint64_t){3}, &size);
    char *fault = strchr(text + size * 9 / 10, '\n') - 1;
    for (const char *at = text; at < fault; at++)
        line += *at == '\n';
    *fault = 'x';
    ReadReport report = {0};
    assert_false(graph_read(text, size, "graph", &(GraphOptions){0}, &(Graph){0}, &report));
    assert_int_equal(report.line, line);
    *fault = '\0';
    report = (ReadReport){0};
    assert_false(graph_read(text, size, "graph", &(GraphOptions){0}, &(Graph){0}, &report));
    assert_non_null(strstr(report.error, "binary data"));

    Calls calls = {.room = false};
    ReadHost host = counting_host(&calls);
    *fault = '1';
    report = (ReadReport){0};
    assert_false(
        graph_read(text, size, "graph", &(GraphOptions){.host = &host}, &(Graph){0}, &report));
    assert_true(report.out_of_memory && calls.asked >= 16 * (LARGE_ROWS - 1));
    free(text);
}

static void a_sink_learns_what_became_of_its_rows(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool ends, weights;
    } cases[] = {{"4 3\n1 2 5\n1 3 6\n2 4 7\n", true, true},
                 {"1 0 5\n# note\n\n2 0 6\n1 2 7\n", true, true},
                 {"1 2\n1 3\n2 3\n3 4\n", true, true},
                 {"p sp 3 2\nc note\na 2 1 5\na 3 1 6\n", true, true},
                 {"1 2 5\n1 9 6\n", false, true},
                 {"% bip weighted\n1 1 5\n2 1 6\n", false, true},
                 {"1 2 0.5\n1 3 6\n", true, false},
                 {"1 2 5\n1 2 4\n1 3 6\n", false, false},
                 {"1 2 5\n2 2 4\n2 3 6\n", false, false},
                 {"2 3 5\n1 2 4\n", false, false},
                 {"1 2 5\n1 x 4\n", false, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Graph graph;
        RowsKept kept;
        assert_true(read_into_sink(cases[i].text, strlen(cases[i].text), "graph", (GraphOptions){0},
                                   &graph, &(ReadReport){0}, &kept));
        if (kept.ends != cases[i].ends || kept.weights != cases[i].weights)
            fail_msg("%s\nends %d, weights %d", cases[i].text, kept.ends, kept.weights);
        graph_free(&graph);
    }
}

SUITE(cmocka_unit_test(a_sink_learns_what_became_of_its_rows),
      cmocka_unit_test(small_texts_with_odd_rows_read_alike),
      cmocka_unit_test(large_plain_texts_are_read_at_once),
      cmocka_unit_test(a_fault_deep_in_a_large_text_has_its_line))
