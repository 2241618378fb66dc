/* What to add to the message about a mistyped word. */
#pragma once

#include <stddef.h>

/* "did you mean --json?", or where to look if nothing is near. */
typedef struct {
    char text[64];
} Suggestion;

Suggestion suggest_command(const char *word);
Suggestion suggest_flag(const char *word, size_t length);
Suggestion suggest_algorithm(const char *word);
