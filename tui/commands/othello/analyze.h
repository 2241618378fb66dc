/* What `analyze` prints. */
#pragma once

#include "engine/othello/games/review.h"

/* analyze_game.c */
void review_table_print(const Review *review, bool ascii);

/* analyze_players.c. Zeroed, it has no players. */
typedef struct {
    struct PlayerTotals *players;
    size_t count, capacity;
} PlayerSummary;

bool summary_add(PlayerSummary *summary, const Review *review, Color color, Failure *failure);
/* Those who lost least a move come first. */
void summary_print(PlayerSummary *summary, bool json, const char *device);
void summary_free(PlayerSummary *summary);
