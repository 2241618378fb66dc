/* The table of formats, and telling them apart. */
#include "graphs/read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/formats/parser.h"

/* The first words of the first line that is no comment. */
static size_t opening_words(Scanner scanner, const char *comments, Slice words[4]) {
    Slice line;
    return scan_content(&scanner, comments, &line) ? slice_words(line, words, 4) : 0;
}

static bool opens_with(Scanner scanner, const char *comments, const char *prefix) {
    Slice words[4];
    return opening_words(scanner, comments, words) && slice_starts(words[0], prefix);
}

static bool is_matrix_market(Scanner scanner) {
    return opens_with(scanner, "", "%%MatrixMarket") || opens_with(scanner, "", "%MatrixMarket");
}

static bool is_dimacs(Scanner scanner) {
    Slice words[4];
    return opening_words(scanner, "cC", words) >= 4 && slice_is(words[0], "p") &&
           slice_is(words[1], "sp edge col max min aux");
}

static bool is_pajek(Scanner scanner) {
    return opens_with(scanner, "%", "*Vertices") || opens_with(scanner, "%", "*Network");
}

static bool is_graphml(Scanner scanner) {
    return opens_with(scanner, "", "<?xml") || opens_with(scanner, "", "<graphml");
}

/* Whether one of the opening lines starts with a keyword, and `bracket` comes on it or the next. */
static bool opens_block(Scanner scanner, const char *keywords, char bracket) {
    Slice line;
    for (int i = 0; i < 8 && scan_content(&scanner, "#/*", &line); i++) {
        Slice keyword = {line.start, line.start};
        while (keyword.end < line.end && !strchr(" \t[{", *keyword.end))
            keyword.end++;
        if (slice_is(keyword, keywords))
            return slice_has(line, bracket) || opens_with(scanner, "", (char[]){bracket, '\0'});
    }
    return false;
}

static bool is_dot(Scanner scanner) {
    return opens_block(scanner, "strict graph digraph", '{');
}

static bool is_gml(Scanner scanner) {
    return opens_block(scanner, "graph", '[');
}

typedef struct {
    const char *name, *title;
    bool (*recognise)(Scanner scanner); /* NULL if it has no signature */
    const char *extensions;             /* that claim a file which no signature does */
    bool (*read)(Parser *parser);       /* NULL if it is only recognised */
} Format;

/* The first is the fallback. */
static const Format formats[] = {
    {"edgelist", "edge list", NULL, "", edge_list_read},
    {"mtx", "Matrix Market", is_matrix_market, "mtx", matrix_market_read},
    {"dimacs", "DIMACS", is_dimacs, "gr", dimacs_read},
    {"metis", "METIS", NULL, "graph metis", metis_read},
    {"pajek", "Pajek", is_pajek, "", NULL},
    {"graphml", "GraphML", is_graphml, "graphml", NULL},
    {"dot", "DOT", is_dot, "gv dot", NULL},
    {"gml", "GML", is_gml, "gml", NULL},
};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

const char *graph_format_name(int index) {
    for (const Format *format = formats; format < formats + FORMAT_COUNT; format++)
        if (format->read && !index--)
            return format->name;
    return NULL;
}

static Slice extension_of(const char *file_name) {
    Slice name = slice_of(file_name);
    if (slice_length(name) > 3 && !strcasecmp(name.end - 3, ".gz"))
        name.end -= 3;
    const char *dot = memrchr(name.start, '.', slice_length(name));
    return (Slice){dot ? dot + 1 : name.end, name.end};
}

/* NULL if the person named one that does not exist. */
static const Format *choose_format(const Parser *parser, const char *file_name) {
    const char *wanted = parser->options->format;
    for (const Format *format = formats; format < formats + FORMAT_COUNT; format++)
        if (wanted ? slice_is(slice_of(wanted), format->name)
                   : format->recognise && format->recognise(parser->scanner))
            return format;
    for (const Format *format = formats; !wanted && format < formats + FORMAT_COUNT; format++)
        if (slice_is(extension_of(file_name), format->extensions))
            return format;
    return wanted ? NULL : formats;
}

static bool refuse_format(Parser *parser, const Format *format) {
    char known[120] = "";
    for (int i = 0, used = 0; graph_format_name(i); i++)
        used +=
            snprintf(known + used, sizeof known - used, i ? ", %s" : "%s", graph_format_name(i));
    return report_error(parser->report, 0, "the format %.40s is not supported; these are: %s",
                        format ? format->title : parser->options->format, known);
}

static bool parse(Parser *parser, const char *file_name) {
    const Format *format = choose_format(parser, file_name);
    if (!format || !format->read)
        return refuse_format(parser, format);
    return builder_reserve(&parser->builder, parser->pieces.lines) && format->read(parser) &&
           parser_check_marks(parser);
}

bool graph_read(const char *text, size_t size, const char *file_name, const GraphOptions *options,
                Graph *graph, ReadReport *report) {
    const ReadHost *host = options->host;
    Parser parser = {
        .builder = {.options = options, .report = report}, .options = options, .report = report};
    bool done =
        pieces_open((Slice){text, text + size}, host, &parser.pieces, &parser.scanner, report) &&
        parse(&parser, file_name);
    free(parser.pieces.pieces);
    if (host)
        host->finished(host->context);
    done = done && builder_finish(&parser.builder, graph);
    builder_free(&parser.builder);
    return done;
}
