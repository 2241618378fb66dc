/* warpwalk games: replays every game in a file, and lists players, result and moves. */
#include <string.h>

#include "boards/game_write.h"
#include "boards/notation.h"
#include "engine/device.h"
#include "engine/files.h"
#include "engine/games/game_file.h"
#include "tui/canvas/text.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/cli/print.h"

static void print_json(const Game *game, int number) {
    const Position *end = &game->position;
    int score;
    bool decided = game_result(game, &score);
    line_print(json_pack("{si ss ss ss ss ss ss si si sb ss so}", "game", number, "black",
                         game->players[BLACK], "white", game->players[WHITE], "event", game->event,
                         "date", game->date, "start", notation_board(&game->start).text, "moves",
                         game_write_moves(game).text, "black_discs",
                         squares_count(end->discs[BLACK]), "white_discs",
                         squares_count(end->discs[WHITE]), "finished", position_over(end), "result",
                         game_result_text(game).text, "score",
                         decided ? json_integer(score) : json_null()),
               "CPU", NULL);
}

/* Columns that no game fills have no width, and are left out. */
typedef struct {
    int players[2], event, result;
} Widths;

static int width_of(const char *text) {
    static Surface unicode;
    return text_width((Canvas){.surface = &unicode}, text);
}

static void widen(int *width, const char *text, const char *heading) {
    int needed = width_of(text), least = (int)strlen(heading);
    if (needed && needed < least)
        needed = least;
    *width = needed > *width ? needed : *width;
}

static Widths measure(const GameEntry *entries, int count) {
    Widths widths = {0};
    for (int i = 0; i < count; i++) {
        const Game *game = &entries[i].game;
        for (Color color = BLACK; color <= WHITE; color++)
            widen(&widths.players[color], game->players[color], notation_color(color));
        widen(&widths.event, game->event, "Event");
        widen(&widths.result, game_result_text(game).text, "Result");
    }
    return widths;
}

static void print_cell(const char *text, int width) {
    if (width)
        printf("%s%*s", text, width - width_of(text) + 2, "");
}

static void print_row(const Widths *widths, const char *const cells[6]) {
    printf("%6s  ", cells[0]);
    print_cell(cells[1], widths->players[BLACK]);
    print_cell(cells[2], widths->players[WHITE]);
    print_cell(cells[3], widths->result);
    print_cell(cells[4], widths->event);
    puts(cells[5]);
}

static void print_game(const Widths *widths, const Game *game, int number) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    print_row(widths, (const char *[]){digits, game->players[BLACK], game->players[WHITE],
                                       game_result_text(game).text, game->event,
                                       game_write_transcript(game).text});
}

static void print_games(const Options *options, const GameList *list, int first, int count) {
    Widths widths = measure(list->entries + first, count);
    if (!options->json && list->broken < list->count)
        print_row(&widths, (const char *[]){"Game", "Black", "White", "Result", "Event", "Moves"});
    for (int i = first; i < first + count; i++) {
        const GameEntry *entry = &list->entries[i];
        if (entry->problem) {
            fflush(stdout);
            print_failure("%s: %s", files_label(options->arguments[0]), entry->problem);
        } else if (options->json) {
            print_json(&entry->game, i + 1);
        } else {
            print_game(&widths, &entry->game, i + 1);
        }
    }
    fflush(stdout);
}

bool command_games(const Options *options, Failure *failure) {
    const char *path = options->arguments[0];
    if (options->device == DEVICE_GPU)
        print_warning("games are replayed on the CPU");
    GameList list;
    if (!game_file_open(path, options->size.width, options->size.height, &list, failure))
        return false;
    if (options->game || list.count == 1) {
        int number = options->game ? options->game : 1;
        if (game_file_pick(&list, path, number, &(Game){0}, failure))
            print_games(options, &list, number - 1, 1);
    } else {
        print_games(options, &list, 0, list.count);
        if (list.broken)
            failure_set(failure, STATUS_INPUT, "%s: %d of %d games cannot be replayed",
                        files_label(path), list.broken, list.count);
    }
    game_list_free(&list);
    return failure->status == STATUS_OK;
}
