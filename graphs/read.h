/* Reads a graph from the bytes of a file, in whichever format they are. */
#pragma once

#include "graphs/graph.h"
#include "graphs/host.h"
#include "graphs/report.h"
#include "graphs/sink.h"

typedef enum { DIRECTION_AUTO, DIRECTION_DIRECTED, DIRECTION_UNDIRECTED } Direction;
typedef enum { DUPLICATES_LIGHTEST, DUPLICATES_LAST } Duplicates;
typedef enum { HEADER_AUTO, HEADER_YES, HEADER_NO } CountHeader;

/* A line's bytes, a table's columns, and the depth of brackets or elements. */
enum { READ_MAX_LINE = 64 << 20, READ_MAX_COLUMNS = 100000, READ_MAX_DEPTH = 100 };

/* What the person said about the file. Zero leaves everything to the file. */
typedef struct {
    const char *format; /* a name from graph_format_name */
    Direction direction;
    Duplicates duplicates;
    CountHeader header;     /* whether an edge list starts with `n m`, or a matrix with labels */
    const char *ends[2];    /* a table's columns for them, by name or by number from 1 */
    const char *weight;     /* its column or attribute, or "none" */
    bool direction_matters; /* for shortest paths: do not assume that a graph with a negative
 weight is undirected */
    bool weights_unused;    /* for triangles: weights of any size will do, and all become 1 */
    bool careful; /* go line by line even through plain rows: slower, with the same outcome */
    const ReadHost *host;
    const RowSink *sink; /* or NULL */
} GraphOptions;

/* `text` holds `size` inflated bytes and then a NUL. `file_name` breaks ties by its extension. The
 * caller zeroes `report`, and frees `graph` after a success. */
bool graph_read(const char *text, size_t size, const char *file_name, const GraphOptions *options,
                Graph *graph, ReadReport *report);

/* Whether a file that starts so bears the signature of a format, or names the columns of edges. */
bool graph_recognise(const char *start, size_t size);

/* Gives `graph` the coordinates in a DIMACS .co file, whose ids are the names of its vertices. */
bool graph_read_coordinates(const char *text, size_t size, Graph *graph, ReadReport *report);

/* The formats that can be read, from 0; NULL past the last. */
const char *graph_format_name(int index);
