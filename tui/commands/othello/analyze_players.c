/* Adds up the reviews of many games, player by player. */
#include <stdio.h>

#include "boards/game_write.h"
#include "graphs/array.h"
#include "tui/cli/json.h"
#include "tui/commands/othello/analyze.h"

typedef struct PlayerTotals {
    char name[GAME_NAME_SIZE];
    int games, wins, draws, losses;
    ReviewTotals totals;
} PlayerTotals;

bool summary_add(PlayerSummary *summary, const Review *review, Color color, Failure *failure) {
    const char *name = game_player_name(&review->game, color);
    size_t at = 0;
    while (at < summary->count && strcmp(summary->players[at].name, name) != 0)
        at++;
    if (!array_reserve(summary->players, summary->capacity, at + 1))
        return fail(failure, STATUS_SYSTEM, "out of memory");
    PlayerTotals *player = &summary->players[at];
    if (at == summary->count) {
        *player = (PlayerTotals){0};
        snippet_put(player->name, sizeof player->name, "%s", name);
        summary->count++;
    }
    int score;
    if (game_result(&review->game, &score)) {
        Color winner = game_winner(&review->game);
        ++*(winner == NOBODY ? &player->draws : winner == color ? &player->wins : &player->losses);
    }
    player->games++;
    review_add_totals(review, color, &player->totals);
    return true;
}

static double per_move(const PlayerTotals *player, int count) {
    return player->totals.moves ? (double)count / player->totals.moves : 0;
}

static int by_loss(const void *one, const void *other) {
    const PlayerTotals *a = one, *b = other;
    double more = per_move(a, a->totals.loss) - per_move(b, b->totals.loss);
    return more != 0 ? (more > 0) - (more < 0) : strcmp(a->name, b->name);
}

static void print_json(const PlayerTotals *player, const char *device) {
    const ReviewTotals *totals = &player->totals;
    line_print(json_pack("{so si si si si si si si si si si}", "player", line_text(player->name),
                         "games", player->games, "wins", player->wins, "draws", player->draws,
                         "losses", player->losses, "moves", totals->moves, "best_moves",
                         totals->best_moves, "discs_lost", totals->loss, "inaccuracies",
                         totals->verdicts[VERDICT_INACCURACY], "mistakes",
                         totals->verdicts[VERDICT_MISTAKE], "blunders",
                         totals->verdicts[VERDICT_BLUNDER]),
               device, &(Timing){0});
}

static void print_row(const PlayerTotals *player) {
    const ReviewTotals *totals = &player->totals;
    printf("%5d  %3d  %5d  %4d  %9.0f%%  %11.2f  %3d  %3d  %3d  %s\n", player->games, player->wins,
           player->draws, player->losses, 100 * per_move(player, totals->best_moves),
           per_move(player, totals->loss), totals->verdicts[VERDICT_INACCURACY],
           totals->verdicts[VERDICT_MISTAKE], totals->verdicts[VERDICT_BLUNDER], player->name);
}

void summary_print(PlayerSummary *summary, bool json, const char *device) {
    if (!summary->count)
        return;
    qsort(summary->players, summary->count, sizeof *summary->players, by_loss);
    if (!json)
        puts("\nGames  Won  Drawn  Lost  Best moves  Loss a move   ?!    ?   ??  Player");
    for (size_t i = 0; i < summary->count; i++)
        if (json)
            print_json(&summary->players[i], device);
        else
            print_row(&summary->players[i]);
    if (!json)
        puts("?! is an inaccuracy, ? a mistake and ?? a blunder. --game N shows a game's moves.");
}

void summary_free(PlayerSummary *summary) {
    free(summary->players);
    *summary = (PlayerSummary){0};
}
