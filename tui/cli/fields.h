/* Writes users' text as one field of a table, made safe as print_safe does. */
#pragma once

#include <stdio.h>

/* Quoted where CSV needs it, and after an apostrophe if a spreadsheet would run it as a formula. */
void field_write_csv(FILE *stream, const char *text);

/* Among fields separated by spaces: quoted if it would be read as several, or as a comment. */
void field_write_word(FILE *stream, const char *text);

/* As the quoted id of a node in DOT. */
void field_write_dot(FILE *stream, const char *text);
/* The same, and a label if Graphviz would draw that id as something else. */
void field_write_dot_node(FILE *stream, const char *text);
