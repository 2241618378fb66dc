/* The engine as GTP and NBoard play it: at a level, or at full strength within limits. */
#pragma once

#include "tui/commands/othello/setup.h"

typedef struct {
    Engine engine;
    int level; /* 0: full strength */
    double seconds;
    uint64_t seed;
} Opponent;

/* --depth or --time without --level means full strength. Close it with searcher_close. */
bool opponent_open(const Options *options, Opponent *opponent, Failure *failure);

/* Chooses a move within the opponent's own limits and those in `request`. */
bool opponent_choose(Opponent *opponent, const Position *position, SearchRequest request,
                     SearchResult *result, Failure *failure);

enum { PROTOCOL_LINE_SIZE = 1 << 14 };

/* Reads a line of standard input, with tabs as spaces and no other control character. False at the
 * end. Of a longer line the start is kept, and `*whole` is false. */
bool opponent_read_line(char line[PROTOCOL_LINE_SIZE], bool *whole);
