/* A RowSink that keeps the rows, and fails the test if the reader promises more than is true. */
#pragma once

#include "graphs/read.h"

/* graph_read with that sink. `kept`, unless it is NULL, gets the last promise. */
bool read_into_sink(const char *text, size_t size, const char *name, GraphOptions options,
                    Graph *graph, ReadReport *report, RowsKept *kept);
