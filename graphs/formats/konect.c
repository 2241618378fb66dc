/* Reads KONECT's files: `% sym|asym|bip WEIGHTS`, perhaps `% EDGES ROWS COLUMNS`, and then rows of
 * `FROM TO [WEIGHT [TIME]]`. In a bipartite one, each side counts from 1 on its own. */
#include <inttypes.h>

#include "graphs/formats/rows.h"

/* The words after the % of the next line. */
static size_t take_comment(Scanner *scanner, Slice words[3]) {
    Slice line;
    if (!scan_content(scanner, "", &line) || *line.start != '%')
        return 0;
    line.start++;
    return slice_words(line, words, 3);
}

bool konect_recognise(const Parser *parser) {
    Scanner scanner = parser->scanner;
    Slice words[3];
    size_t count = take_comment(&scanner, words);
    return count >= 1 && count <= 3 && slice_is(words[0], "sym asym bip");
}

/* Sets `columns` to those of the ends and the weight, from 0. */
static bool pick_columns(Parser *parser, uint64_t columns[ROW_FIELDS]) {
    const GraphOptions *options = parser->options;
    const char *picked[] = {options->ends[0], options->ends[1],
                            parser_picks_weight(options) ? options->weight : NULL};
    for (int role = 0; role < ROW_FIELDS; role++) {
        columns[role] = role + 1;
        if ((picked[role] && !slice_whole(slice_of(picked[role]), &columns[role])) ||
            --columns[role] > ROW_FIELDS)
            return report_error(parser->report, 0,
                                "there is no column '%.40s'; KONECT's go by numbers from 1 to 4",
                                picked[role]);
    }
    return true;
}

static bool read_rows(Parser *parser, const uint64_t columns[ROW_FIELDS], bool numbered) {
    for (Slice line, words[4]; scan_content(&parser->scanner, "%#", &line);) {
        size_t count = slice_words(line, words, 4);
        uint32_t ends[2];
        Decimal weight = UNIT_WEIGHT;
        if (count > 4 || count <= columns[ROW_FROM] || count <= columns[ROW_TO])
            return parser_error(parser, "expected 'FROM TO WEIGHT TIME', not '%.*s'",
                                SLICE_QUOTE(line));
        for (int end = 0; end < 2; end++)
            if (numbered ? !parser_vertex(parser, words[columns[end]], &ends[end])
                         : !builder_vertex(&parser->builder, words[columns[end]],
                                           parser->scanner.line, &ends[end]))
                return false;
        if ((count > columns[ROW_WEIGHT] &&
             !parser_weight(parser, words[columns[ROW_WEIGHT]], &weight)) ||
            !builder_arc(&parser->builder, ends[0], ends[1], weight))
            return false;
    }
    return true;
}

/* Numbers the second side on from the first. Each is at least as large as `sides` says. */
static bool part_sides(Parser *parser, uint64_t sides[2], int second) {
    Graph *graph = &parser->builder.graph;
    uint32_t *ends[] = {second ? graph->from : graph->to, second ? graph->to : graph->from};
    for (int side = 0; side < 2; side++)
        for (size_t edge = 0; edge < graph->edge_count; edge++)
            sides[side] = ends[side][edge] < sides[side] ? sides[side] : ends[side][edge] + 1;
    if (sides[0] + sides[1] > GRAPH_MAX_VERTICES)
        return report_error(parser->report, 0, "more vertices than the limit of %d",
                            GRAPH_MAX_VERTICES);
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        ends[1][edge] += (uint32_t)sides[0];
    parser->builder.kept.ends = false;
    graph->vertex_count = (uint32_t)(sides[0] + sides[1]);
    report_note(parser->report,
                "it is bipartite, so the ids of the second column have %" PRIu64 " added",
                sides[0]);
    return true;
}

bool konect_read(Parser *parser) {
    Graph *graph = &parser->builder.graph;
    Scanner scanner = parser->scanner;
    Slice kind[3] = {0}, counts[3];
    uint64_t edges = 0, sides[2] = {0}, columns[ROW_FIELDS];
    if (!konect_recognise(parser))
        return report_error(parser->report, 1, "expected '%% sym', '%% asym' or '%% bip'");
    if (take_comment(&scanner, kind) > 1 && slice_is(kind[1], "dynamic"))
        return report_error(parser->report, 1,
                            "a dynamic network, whose edges come and go, is no "
                            "single graph");
    bool bipartite = slice_is(kind[0], "bip");
    bool counted = take_comment(&scanner, counts) == 3 && slice_whole(counts[0], &edges) &&
                   slice_whole(counts[1], &sides[0]) && slice_whole(counts[2], &sides[1]);
    if (counted) {
        parser->scanner = scanner;
        if (!parser_vertex_count(parser, counts[sides[1] > sides[0] ? 2 : 1]))
            return false;
    } else if (bipartite) {
        sides[0] = sides[1] = 0;
        graph->vertex_count = GRAPH_MAX_VERTICES;
        graph->first_id = 1;
    }
    if (!pick_columns(parser, columns))
        return false;
    builder_direction(&parser->builder, slice_is(kind[0], "asym"));
    Bulk bulk = {0};
    bool plain = columns[ROW_FROM] == ROW_FROM && columns[ROW_TO] == ROW_TO &&
                 columns[ROW_WEIGHT] == ROW_WEIGHT &&
                 bulk_read(parser, parser->scanner, &(BulkLayout){' ', .comments = "%#"}, &bulk) &&
                 bulk_deliver(parser, &bulk, counted || bipartite);
    if (!plain && !read_rows(parser, columns, counted || bipartite))
        return false;
    if (counted && edges != graph->edge_count)
        report_note(parser->report, "a comment promises %" PRIu64 " edges, but the file holds %zu",
                    edges, graph->edge_count);
    return !bipartite || part_sides(parser, sides, columns[ROW_FROM] < columns[ROW_TO]);
}
