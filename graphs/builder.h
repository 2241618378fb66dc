/* Collects edges as a reader or a generator meets them, and makes a Graph of them. */
#pragma once

#include "graphs/decimal.h"
#include "graphs/names.h"
#include "graphs/read.h"

#define BYTE_ORDER_MARK "\ufeff"
#define UNIT_WEIGHT ((Decimal){.digits = 1})

/* Set `options` and `report`, and zero the rest. Whoever fills it sets the graph's `directed`,
 * `weighted` and, unless vertices come by name, `vertex_count` and `first_id`. */
typedef struct {
    const GraphOptions *options;
    ReadReport *report;
    Graph graph;        /* until the end, a weight is only the digits of a Decimal */
    int16_t *exponents; /* of the weights, by decimal_pack; NULL while all are 0 */
    bool inexact;       /* whether a weight had more digits than a Decimal holds */
    RowsKept kept;      /* of what the sink has taken */
    size_t capacity;
    NameIndex names;
    bool alike_noted;
    uint32_t words; /* names that are not whole numbers */
    char first_word[41];
    size_t first_word_line;
} Builder;

/* On failure these fill in the report. */

/* Ask the host, if there is one, whether there is memory for so many more bytes or edges. */
bool builder_has_memory(Builder *builder, double bytes);
bool builder_reserve(Builder *builder, size_t edges);
bool builder_vertex(Builder *builder, Slice name, size_t line, uint32_t *vertex);
/* After the rows of a list or a table: if all ids are whole numbers and only some are written as
 * floats, as where one column of a data frame is of floats, then 7.0 is the vertex 7. A
 * lone NA among them is refused. */
bool builder_join_numbers(Builder *builder);
bool builder_arc(Builder *builder, uint32_t from, uint32_t to, Decimal weight);
/* An edge that goes both ways: two arcs if the graph is directed. */
bool builder_edge(Builder *builder, uint32_t from, uint32_t to, Decimal weight);

/* For a file that may mix arcs and edges, after builder_direction: its first arc makes the graph
 * directed. A flag for the direction takes them all as they are listed. */
bool builder_link(Builder *builder, uint32_t from, uint32_t to, Decimal weight, bool one_way);

/* Makes every edge so far weigh 1. */
void builder_drop_weights(Builder *builder);

/* Sets the direction to what the person asked for, or else to what the file says. */
void builder_direction(Builder *builder, bool file_directed);

/* Moves the result into `graph`. Call builder_free after it too. */
bool builder_finish(Builder *builder, Graph *graph);
void builder_free(Builder *builder);
