/* Reads METIS adjacency lists. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/formats/parser.h"

typedef struct {
    uint64_t edges;
    uint64_t leading; /* the words of a line that describe its vertex */
    bool weights;
    size_t line;
} Header;

static bool read_header(Parser *parser, Header *header) {
    Slice line, words[4];
    uint64_t format = 0, constraints = 1;
    size_t count = scan_content(&parser->scanner, "%", &line) ? slice_words(line, words, 4) : 0;
    if (count < 2 || count > 4 || (count > 2 && !slice_whole(words[2], &format)) ||
        (count > 3 && !slice_whole(words[3], &constraints)) || format > 111 || format % 10 > 1 ||
        format / 10 % 10 > 1 || constraints > UINT32_MAX)
        return parser_error(parser,
                            "expected the METIS header 'VERTICES EDGES [FORMAT [WEIGHTS]]'; "
                            "for an edge list, pass --format edgelist");
    header->line = parser->scanner.line;
    header->weights = format % 10;
    header->leading = format / 100 + format / 10 % 10 * (constraints ? constraints : 1);
    return parser_vertex_count(parser, words[0]) &&
           parser_edge_count(parser, words[1], &header->edges);
}

/* A comment is no vertex, but an empty line is. */
static bool next_list(Scanner *scanner, Slice *line) {
    while (scan_line(scanner, line))
        if (!slice_starts(*line, "%"))
            return true;
    return false;
}

static bool read_list(Parser *parser, const Header *header, uint32_t vertex, Slice line) {
    Slice word;
    for (uint64_t i = 0, ignored; i < header->leading; i++)
        if (!slice_word(&line, &word) || !slice_whole(word, &ignored))
            return parser_error(parser,
                                "vertex %u lacks the size or weights that the header "
                                "declares",
                                vertex + 1);
    while (slice_word(&line, &word)) {
        uint32_t neighbour;
        Decimal weight = UNIT_WEIGHT;
        if (!parser_vertex(parser, word, &neighbour))
            return false;
        if (header->weights && !slice_word(&line, &word))
            return parser_error(parser, "neighbour %u lacks its weight", neighbour + 1);
        if ((header->weights && !parser_weight(parser, word, &weight)) ||
            !builder_arc(&parser->builder, vertex, neighbour, weight))
            return false;
    }
    return true;
}

static bool read_lists(Parser *parser, const Header *header) {
    uint32_t declared = parser->builder.graph.vertex_count;
    uint64_t found = 0;
    Slice line;
    for (; found < declared && next_list(&parser->scanner, &line); found++)
        if (!read_list(parser, header, (uint32_t)found, line))
            return false;
    while (scan_content(&parser->scanner, "%", &line))
        found++;
    /* A last line may lack its newline, and then an empty one cannot be seen. */
    if (found + 1 == declared && !header->leading && strchr("\r\n", parser->scanner.rest.end[-1])) {
        report_note(parser->report, "vertex %u has no line, and is taken as isolated", declared);
        found++;
    }
    return parser_check_count(parser, header->line, "vertices, a line each", declared, found);
}

static int compare_pairs(const void *one, const void *other) {
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

/* Refuses an edge that is listed from one end only. `lists` is the place of the first list. */
static bool check_both_ends(Parser *parser, Scanner lists) {
    const Graph *graph = &parser->builder.graph;
    size_t count = graph->edge_count, edge = 0;
    uint64_t *pairs = malloc((count + 1) * sizeof *pairs);
    if (!pairs)
        return report_no_memory(parser->report);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (uint64_t)graph->to[i] << 32 | graph->from[i];
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    while (edge < count && bsearch(&(uint64_t){(uint64_t)graph->from[edge] << 32 | graph->to[edge]},
                                   pairs, count, sizeof *pairs, compare_pairs))
        edge++;
    free(pairs);
    if (edge == count)
        return true;
    uint32_t from = graph->from[edge] + 1, to = graph->to[edge] + 1;
    for (uint32_t vertex = 0; vertex < from; vertex++)
        next_list(&lists, &(Slice){0});
    return report_error(parser->report, lists.line, "vertex %u lists %u, but %u does not list %u",
                        from, to, to, from);
}

bool metis_read(Parser *parser) {
    Header header;
    if (!read_header(parser, &header))
        return false;
    Scanner lists = parser->scanner;
    builder_direction(&parser->builder, false);
    if (!read_lists(parser, &header) || !check_both_ends(parser, lists))
        return false;
    size_t listed = parser->builder.graph.edge_count;
    return listed == 2 * header.edges ||
           report_error(parser->report, header.line,
                        "this line declares %" PRIu64 " edges, so %" PRIu64
                        " neighbours, but the lists hold %zu",
                        header.edges, 2 * header.edges, listed);
}
