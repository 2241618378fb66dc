/* Games in a spreadsheet's text: a heading row that names the columns, then a game a row. */
#pragma once

#include "boards/formats/reader.h"

typedef enum {
    TABLE_MOVES,
    TABLE_BLACK,
    TABLE_WHITE,
    TABLE_EVENT,
    TABLE_DATE,
    TABLE_KINDS
} TableKind;

/* Zeroed, it has seen no heading. */
typedef struct {
    char separator;
    int columns[TABLE_KINDS]; /* from 1; 0 where there is none */
} Table;

/* Whether `line` is a heading, or a row under one. A row's game is read. */
bool table_read_line(Table *table, Reader *reader, Span line);
