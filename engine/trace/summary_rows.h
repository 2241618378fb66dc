/* For the reader: what the table `summaries` says of buffers at one step. */
#pragma once

#include "engine/trace/reader.h"

typedef enum { STATE_STORED, STATE_SUMMARISED, STATE_UNKNOWN, STATE_DAMAGED } StoredState;

/* For database_shelve. The reader must be `shaped`. */
struct sqlite3_stmt *summary_rows_query(const TraceReader *reader, int64_t number);
/* Fills in `summary` if it is STATE_SUMMARISED. Only the buffer's id, type and size are used. */
StoredState summary_rows_read(struct sqlite3_stmt *query, const Buffer *buffer, Summary *summary);
