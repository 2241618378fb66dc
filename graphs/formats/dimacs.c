/* Reads the files of the DIMACS shortest-paths challenge: arcs (.gr) and coordinates (.co). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/formats/bulk.h"

static const char COMMENTS[] = "cC";

static bool read_arc(Parser *parser, Slice line) {
    Slice words[4];
    uint32_t from, to;
    Decimal weight = UNIT_WEIGHT;
    size_t count = slice_words(line, words, 4);
    if (count < 3 || count > 4 || !slice_is(words[0], "a"))
        return parser_error(parser, "expected 'a FROM TO WEIGHT', not '%.*s'", SLICE_QUOTE(line));
    return parser_vertex(parser, words[1], &from) && parser_vertex(parser, words[2], &to) &&
           (count == 3 || parser_weight(parser, words[3], &weight)) &&
           builder_arc(&parser->builder, from, to, weight);
}

bool dimacs_read(Parser *parser) {
    Slice line, words[4];
    uint64_t declared, found = 0;
    if (!scan_content(&parser->scanner, COMMENTS, &line) || slice_words(line, words, 4) != 4 ||
        !slice_is(words[0], "p") || !slice_is(words[1], "sp"))
        return parser_error(parser, "not a DIMACS shortest-paths file, which starts with the line "
                                    "'p sp VERTICES ARCS'");
    size_t header_line = parser->scanner.line;
    if (!parser_vertex_count(parser, words[2]) || !parser_edge_count(parser, words[3], &declared))
        return false;
    builder_direction(&parser->builder, true);
    if (!bulk_read_numbered(parser, &(BulkLayout){' ', COMMENTS, .mark = 'a'}, 2, 3, &found))
        for (; scan_content(&parser->scanner, COMMENTS, &line); found++)
            if (!read_arc(parser, line))
                return false;
    return parser_check_count(parser, header_line, "arcs", declared, found);
}

static bool read_place(Parser *parser, Slice line, Graph *graph) {
    Slice words[4];
    Decimal x, y;
    if (slice_words(line, words, 4) != 4 || !slice_is(words[0], "v") ||
        slice_length(words[1]) > GRAPH_MAX_NAME || !decimal_parse(words[2], &x) ||
        !decimal_parse(words[3], &y) || x.exponent > 0 || y.exponent > 0)
        return parser_error(parser, "expected 'v VERTEX X Y', not '%.*s'", SLICE_QUOTE(line));
    char name[GRAPH_MAX_NAME + 1] = "";
    memcpy(name, words[1].start, slice_length(words[1]));
    uint32_t vertex;
    if (!graph_find(graph, name, &vertex))
        return parser_error(parser, "the graph has no vertex '%s'", name);
    if (!isnan(graph->x[vertex]))
        return parser_error(parser, "vertex %s is placed twice", name);
    graph->x[vertex] = decimal_estimate(x);
    graph->y[vertex] = decimal_estimate(y);
    return true;
}

static bool read_places(Parser *parser, Graph *graph) {
    Slice line, words[5];
    uint64_t declared, found = 0;
    if (!scan_content(&parser->scanner, COMMENTS, &line) || slice_words(line, words, 5) != 5 ||
        !slice_is(words[0], "p") || !slice_is(words[3], "co") || !slice_whole(words[4], &declared))
        return parser_error(parser, "expected 'p aux sp co VERTICES'");
    if (declared != graph->vertex_count)
        return parser_error(parser, "it is for %.*s vertices, but the graph has %u",
                            SLICE_QUOTE(words[4]), graph->vertex_count);
    for (Scanner ahead = parser->scanner; scan_content(&ahead, COMMENTS, &line);)
        found++;
    if (!parser_check_count(parser, parser->scanner.line, "vertices", declared, found))
        return false;
    graph->x = malloc((found + 1) * sizeof *graph->x);
    graph->y = malloc((found + 1) * sizeof *graph->y);
    if (!graph->x || !graph->y)
        return report_no_memory(parser->report);
    for (size_t vertex = 0; vertex < found; vertex++)
        graph->x[vertex] = NAN;
    while (scan_content(&parser->scanner, COMMENTS, &line))
        if (!read_place(parser, line, graph))
            return false;
    return true;
}

bool graph_read_coordinates(const char *text, size_t size, Graph *graph, ReadReport *report) {
    Parser parser = {.report = report};
    if (scan_open(text, size, &parser.scanner, report) && read_places(&parser, graph))
        return true;
    free(graph->x);
    free(graph->y);
    graph->x = graph->y = NULL;
    return false;
}
