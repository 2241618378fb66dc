/* Bounds what cgraph will make of a text: `{a b} -> {c d}` is four edges, and each is listed in
 * every subgraph around it. */
#include "graphs/formats/dot_survey.h"

#include <string.h>

/* Measured with Graphviz 2.42, and rounded up. */
enum { OBJECT_BYTES = 256, OBJECTS_IN_A_SUBGRAPH = 8, BYTES_FOR_A_JOIN = 1024 };

/* What stands between a pair of braces. */
typedef struct {
    size_t line;
    double mentions;    /* of nodes, in all */
    double left, right; /* the nodes on either side of the latest edge operator */
    bool named;         /* so it may hold nodes from before */
    char pending;       /* the '-' of an edge operator, or a ',' or ':', until a word comes */
} Group;

typedef struct {
    Parser *parser;
    const char *at;
    Group groups[READ_MAX_DEPTH + 1];
    int depth;
    int since_subgraph; /* tokens since that keyword */
    bool in_list;       /* of attributes */
    bool joining;       /* after the + between two strings */
    double objects, mentions, joined;
    Slice word; /* the latest */
    NameIndex index;
    Graph attributes; /* whose names are theirs */
} Survey;

static void advance_to(Survey *survey, const char *end) {
    for (const char *at = survey->at; at < end; at++)
        survey->parser->scanner.line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    survey->at = end;
}

static bool is_word_byte(char c) {
    return scan_is_digit(c) || c == '_' || c == '.' || c & 0x80 ||
           ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* Of the comment, string, word or sign at `at`. NULL if it has none. */
static const char *token_end(const char *at) {
    if (*at == '#' || (*at == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    if (*at == '/' && at[1] == '*')
        return (at = strstr(at + 2, "*/")) ? at + 2 : NULL;
    if (*at == '-' && (at[1] == '-' || at[1] == '>'))
        return at + 2;
    if (*at == '"') {
        for (at++; *at && *at != '"';)
            at += *at == '\\' && at[1] ? 2 : 1;
        return *at ? at + 1 : NULL;
    }
    if (*at == '<') {
        for (size_t depth = 0; *at; at++)
            if (!(depth += (*at == '<') - (*at == '>')))
                return at + 1;
        return NULL;
    }
    const char *end = at + 1;
    while (is_word_byte(*at) && is_word_byte(*end))
        end++;
    return end;
}

static void add_nodes(Survey *survey, double nodes) {
    Group *group = &survey->groups[survey->depth];
    if (group->pending != ',') {
        group->left = group->pending ? group->right : 0;
        group->right = 0;
    }
    group->pending = 0;
    group->right += nodes;
    group->mentions += nodes;
    survey->objects += group->left * nodes * survey->depth;
}

static bool add_attribute(Survey *survey) {
    if (survey->word.start &&
        !names_intern(&survey->index, &survey->attributes, survey->word, &(uint32_t){0}))
        return report_no_memory(survey->parser->report);
    return survey->attributes.vertex_count <= DOT_MAX_ATTRIBUTES ||
           parser_error(survey->parser, "more names of attributes than the limit of %d",
                        DOT_MAX_ATTRIBUTES);
}

static bool open_group(Survey *survey) {
    if (survey->depth == READ_MAX_DEPTH)
        return parser_error(survey->parser, "braces are nested deeper than the limit of %d",
                            READ_MAX_DEPTH);
    survey->groups[++survey->depth] =
        (Group){survey->parser->scanner.line, .named = survey->since_subgraph > 1};
    survey->since_subgraph = 0;
    survey->objects += OBJECTS_IN_A_SUBGRAPH;
    return true;
}

static void take_word(Survey *survey, Slice word) {
    Group *group = &survey->groups[survey->depth];
    survey->word = word;
    if (survey->since_subgraph || slice_is(word, "subgraph")) {
        survey->since_subgraph++;
    } else if (group->pending == ':') { /* a port */
        group->pending = 0;
    } else if (!survey->in_list) {
        add_nodes(survey, 1);
        survey->mentions++;
        survey->objects += survey->depth;
    }
}

static bool take_token(Survey *survey, Slice token) {
    Group *group = &survey->groups[survey->depth];
    char first = *token.start;
    bool text = first == '"' || first == '<';
    if (first == '+') /* joining strings copies them */
        survey->joined += BYTES_FOR_A_JOIN;
    else
        survey->joined = (survey->joining ? survey->joined : 0) + (double)slice_length(token);
    if (survey->joined > DOT_MAX_WORD)
        return parser_error(survey->parser, "a string is longer than the limit of %d MiB",
                            DOT_MAX_WORD >> 20);
    bool rest_of_string = survey->joining;
    if ((survey->joining = first == '+') || (rest_of_string && text))
        return true;
    if (text || is_word_byte(first))
        take_word(survey, token);
    else if (first == '[' || first == ']')
        survey->in_list = first == '[';
    else if (first == '=')
        return add_attribute(survey);
    else if (first == '{')
        return open_group(survey);
    else if (first == '}' && survey->depth) {
        survey->depth--;
        add_nodes(survey, group->named ? survey->mentions : group->mentions);
    } else if (!survey->in_list && (slice_length(token) == 2 || first == ',' || first == ':'))
        group->pending = first;
    return true;
}

static bool survey_text(Survey *survey, Slice *graph) {
    Parser *parser = survey->parser;
    for (const char *end;
         advance_to(survey, survey->at + strspn(survey->at, " \t\r\n")), *survey->at;
         advance_to(survey, end)) {
        const char *at = survey->at;
        if (!(end = token_end(at)))
            return parser_error(parser, "this %s is never closed",
                                *at == '/' ? "comment" : "string");
        if (*at == '#' || (*at == '/' && end > at + 1) || (graph->end && *at == ';'))
            continue;
        if (graph->end)
            return parser_error(parser, "'%.*s' follows the end of the graph; keep one to a file",
                                SLICE_QUOTE(((Slice){at, end})));
        if (!take_token(survey, (Slice){at, end}))
            return false;
        if (survey->objects > DOT_MAX_OBJECTS)
            return parser_error(parser,
                                "more nodes and edges than the limit of %d for DOT; use an "
                                "edge list",
                                DOT_MAX_OBJECTS);
        if (*at == '}' && !survey->depth)
            graph->end = end;
    }
    if (survey->depth)
        return report_error(parser->report, survey->groups[survey->depth].line,
                            "this { is never closed, so the file may be cut short");
    return graph->end ||
           report_error(parser->report, 0, "it is not DOT, which holds 'graph { ... }'");
}

bool dot_survey(Parser *parser, Slice *graph) {
    Survey survey = {.parser = parser, .at = parser->scanner.rest.start};
    *graph = (Slice){survey.at, NULL};
    parser->scanner.line = 1;
    bool done =
        survey_text(&survey, graph) &&
        builder_has_room(&parser->builder,
                         2.0 * (double)slice_length(*graph) +
                             survey.objects * (OBJECT_BYTES + (double)sizeof(char *) *
                                                                  survey.attributes.vertex_count));
    names_free(&survey.index);
    graph_free(&survey.attributes);
    return done;
}
