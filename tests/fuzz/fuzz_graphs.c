/* Files of graphs, coordinates and numbers: every input is read as each. A graph must keep the
 * promises of graphs/graph.h and be the same line by line, and a number's text must read back.
 *
 * An input that starts with @ and two more bytes has its flags chosen by those two. */
#include "graphs/numbers.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/reading.h"
#include "tests/support/sink.h"

enum { ROOM = 8 << 20, CHECKED = 1000 };

static void ignore_range(void *context, const char *start, const char *end) {
    (void)context, (void)start, (void)end;
}
static void ignore_fraction(void *context, double fraction) {
    (void)context, (void)fraction;
}
static void ignore_place(void *context, const char *at) {
    (void)context, (void)at;
}
static void ignore(void *context) {
    (void)context;
}
static bool has_memory(void *refused, double bytes) {
    *(bool *)refused |= bytes > ROOM;
    return bytes <= ROOM;
}
static bool leave_merging(void *context, Graph *graph, bool keep_last, bool *done) {
    (void)context, (void)graph, (void)keep_last;
    *done = false;
    return true;
}

static bool refused;
static const ReadHost host = {&refused, ignore_range, ignore_fraction, ignore_place,
                              ignore,   has_memory,   leave_merging};

static const char *const columns[] = {NULL, "2", "weight", "none"};

static GraphOptions graph_options(unsigned choice) {
    int format = (int)(choice % 16) + (choice >> 13 == 6 ? 16 : 0);
    GraphOptions options = {.format = format ? graph_format_name(format - 1) : NULL,
                            .direction = (choice >> 4) % 4 % 3,
                            .header = (choice >> 6) % 4 % 3,
                            .duplicates = choice >> 8 & 1,
                            .direction_matters = choice >> 9 & 1,
                            .weights_unused = choice >> 10 & 1,
                            .weight = columns[choice >> 11 & 3],
                            .host = &host};
    if (choice >> 13 == 7)
        options.ends[0] = "to", options.ends[1] = "1";
    return options;
}

static void read_graph(const char *text, size_t size, GraphOptions options) {
    Graph graphs[2] = {0};
    ReadReport reports[2] = {0};
    bool done[2];
    for (int i = 0; i < 2; i++) {
        options.careful = i;
        done[i] = read_into_sink(text, size, "", options, &graphs[i], &reports[i], NULL);
        REQUIRE(done[i] || refused || *reports[i].error);
        REQUIRE(reports[i].line <= size + 1);
    }
    const Graph *a = graphs, *b = graphs + 1;
    REQUIRE(refused || done[0] == done[1]);
    if (done[0] && done[1]) {
        REQUIRE(a->vertex_count == b->vertex_count && a->edge_count == b->edge_count);
        REQUIRE(a->scale == b->scale && a->directed == b->directed);
        for (size_t e = 0; e < a->edge_count; e++)
            REQUIRE(a->from[e] == b->from[e] && a->to[e] == b->to[e] &&
                    a->weight[e] == b->weight[e]);
        if (a->vertex_count <= CHECKED)
            assert_well_formed(a);
    }
    for (int i = 0; i < 2; i++)
        if (done[i])
            graph_free(&graphs[i]);
}

static void read_coordinates(const char *text, size_t size) {
    Graph graph = {.vertex_count = 3, .first_id = 1};
    ReadReport report = {0};
    REQUIRE(graph_read_coordinates(text, size, &graph, &report) || *report.error);
    graph_free(&graph);
}

static void read_numbers(const char *text, size_t size, unsigned choice) {
    NumberOptions options = {choice % 8 % (NUMBER_I64 + 1),
                             choice >> 13 == 7 ? "all" : columns[choice >> 11 & 3], .host = &host,
                             .binary_output = choice >> 5 & 1, .in_place = choice >> 6 & 1};
    Numbers numbers, again;
    ReadReport report = {0};
    if (numbers_is_npy(text))
        free(npy_read_cells((Slice){text, text + size}, &(NpyLayout){0}, &(ReadReport){0}));
    if (!numbers_read_file(text, size, &options, &numbers, &report)) {
        REQUIRE(refused || *report.error);
        return;
    }
    REQUIRE(numbers.type != NUMBER_AUTO && (!options.type || numbers.type == options.type));
    if (numbers.count) {
        NumberText last = number_text(numbers.type, numbers.values, numbers.count - 1);
        REQUIRE(numbers_read(last.text, strlen(last.text), numbers.type, NULL, &again, &report));
        REQUIRE(again.count == 1 &&
                !strcmp(number_text(again.type, again.values, 0).text, last.text));
        numbers_free(&again);
    }
    numbers_free(&numbers);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned choice = 0;
    if (size >= 3 && *data == '@') {
        choice = data[1] | data[2] << 8;
        data += 3, size -= 3;
    }
    char *text = fuzz_text(data, size);
    refused = false;
    graph_recognise(text, size);
    read_graph(text, size, graph_options(choice));
    read_coordinates(text, size);
    read_numbers(text, size, choice);
    free(text);
    return 0;
}
