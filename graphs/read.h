/* Reads a graph from the bytes of a file, in whichever format they are. */
#pragma once

#include "graphs/graph.h"

typedef enum { DIRECTION_AUTO, DIRECTION_DIRECTED, DIRECTION_UNDIRECTED } Direction;
typedef enum { DUPLICATES_LIGHTEST, DUPLICATES_LAST } Duplicates;
typedef enum { HEADER_AUTO, HEADER_YES, HEADER_NO } CountHeader;

/* What the person said about the file. Zero leaves everything to the file. */
typedef struct {
    const char *format; /* a name from graph_format_name */
    Direction direction;
    Duplicates duplicates;
    CountHeader header;     /* whether an edge list starts with the counts `n m` */
    bool direction_matters; /* for shortest paths: note an assumed direction, and refuse to assume
                               one if a weight is negative */
} GraphOptions;

enum { GRAPH_MAX_NOTES = 6 };

/* What a reader assumed, and why it stopped. The texts may quote the file. */
typedef struct {
    int note_count;
    char notes[GRAPH_MAX_NOTES][200];
    size_t line; /* of the error, from 1; 0 if it is about the whole file */
    char error[400];
    bool out_of_memory;
} ReadReport;

/* `text` holds `size` inflated bytes and then a NUL. `file_name` breaks ties by its extension. The
 * caller zeroes `report`, and frees `graph` after a success. */
bool graph_read(const char *text, size_t size, const char *file_name, const GraphOptions *options,
                Graph *graph, ReadReport *report);

/* Gives `graph` the coordinates in a DIMACS .co file. */
bool graph_read_coordinates(const char *text, size_t size, Graph *graph, ReadReport *report);

/* The formats that can be read, from 0; NULL past the last. */
const char *graph_format_name(int index);
