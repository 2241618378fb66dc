/* Opens the course that the player names or picks. */
#include "tui/screens/train/choice.h"

#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/othello/book/opening_names.h"
#include "engine/othello/games/autosave.h"
#include "engine/othello/games/game_file.h"
#include "engine/othello/study/generator.h"
#include "tui/widgets/dialogs.h"
#include "tui/widgets/words.h"

static uint64_t seed_of(const Options *options) {
    return options->given & FLAG(SEED) ? options->input.seed : (uint64_t)time(NULL) % 1000000;
}

static Color color_of(const Options *options) {
    return !(options->given & FLAG(COLOR)) ? NOBODY
           : options->color == PLAY_BLACK  ? BLACK
           : options->color == PLAY_WHITE  ? WHITE
                                           : NOBODY;
}

/* Takes the list over; an empty one stands for the generator. */
static bool open_problems(const Options *options, const GameList *list, const char *label, bool own,
                          Trainer *trainer, Snippet *note, Failure *failure) {
    ProblemSource source = {.level = options->level,
                            .seed = seed_of(options),
                            .list = *list,
                            .own_games = own,
                            .only = options->game,
                            .color = color_of(options),
                            .empties = options->given & FLAG(LEVEL)
                                           ? generator_empties(options->level)
                                           : PROBLEM_MISTAKE_EMPTIES};
    ProblemSurvey survey = {0};
    if (list->count && !problem_source_survey(&source, label, &survey, failure)) {
        game_list_free(&source.list);
        return false;
    }
    *note = *survey.note.text ? survey.note : list->note;
    trainer->count = survey.count;
    trainer->subject = list->count ? snippet_of("%s", basename(label))
                                   : snippet_of("level %d · seed %llu", source.level,
                                                (unsigned long long)source.seed);
    SearchSetup setup = {.method = options->kernel == KERNEL_PLAIN && options->given & FLAG(KERNEL)
                                       ? SEARCH_PLAIN
                                       : SEARCH_TUNED,
                         .memory = options->memory,
                         .threads = options->threads};
    /* The CPU has solved a small ending before a GPU has started. */
    bool small = options->device == DEVICE_AUTO && survey.empties <= PROBLEM_MISTAKE_EMPTIES;
    return endgames_open(trainer, small ? DEVICE_CPU : options->device, &setup, &source, failure);
}

static bool open_file(const Options *options, const char *path, Trainer *trainer, Snippet *note,
                      Failure *failure) {
    GameList list;
    return game_file_open(path, options->size.width, options->size.height, &list, failure) &&
           open_problems(options, &list, files_label(path), false, trainer, note, failure);
}

static bool open_own_games(const Options *options, Trainer *trainer, Snippet *note,
                           Failure *failure) {
    GameList list;
    return own_games_read(&list, failure) &&
           open_problems(options, &list, "your games", true, trainer, note, failure);
}

/* With no opening, from the start. The player has the side to move, unless `color` is another. */
static bool open_drill(const Options *options, const Opening *opening, Color color,
                       Trainer *trainer, Failure *failure) {
    Game game = opening_game(opening ? opening : &(Opening){.moves = ""});
    trainer->subject = snippet_of("%s", opening ? opening->name : "");
    return drill_open(trainer, &game, color == NOBODY ? game.position.mover : color,
                      seed_of(options), failure);
}

/* An ending is a problem, and anything earlier a drill. */
static bool open_moves(const Options *options, Trainer *trainer, Snippet *note, Failure *failure) {
    GameList list;
    Game game;
    Failure cause = {0};
    if (!*options->moves)
        return open_drill(options, NULL, color_of(options), trainer, failure);
    if (!game_file_paste(options->moves, options->size.width, options->size.height, &list, &cause))
        return fail(failure, cause.status, "--moves: %s", cause.message);
    bool sound = game_file_pick(&list, "--moves", 1, &game, failure);
    if (sound && position_empties(&game.position) <= PROBLEM_MAX_EMPTIES)
        return open_problems(options, &list, "--moves", false, trainer, note, failure);
    game_list_free(&list);
    Color color = color_of(options);
    return sound && drill_open(trainer, &game, color == NOBODY ? game.position.mover : color,
                               seed_of(options), failure);
}

static bool open_generator(const Options *options, Trainer *trainer, Snippet *note,
                           Failure *failure) {
    if (options->game)
        return fail(failure, STATUS_INPUT, "--game needs a file");
    if (options->size.width != 8 || options->size.height != 8)
        return fail(failure, STATUS_INPUT, "problems are generated on 8x8: --size is for a file");
    return open_problems(options, &(GameList){0}, NULL, false, trainer, note, failure);
}

bool choice_named(const Options *options, Trainer *trainer, Snippet *note, Failure *failure) {
    const char *name = options->arguments[0];
    if (name && options->moves)
        return fail(failure, STATUS_INPUT, "give either '%s' or --moves, not both", name);
    if (!name)
        return (options->moves ? open_moves : open_generator)(options, trainer, note, failure);
    if (!access(name, F_OK) || game_file_recognise(name) || !strcmp(name, "-") ||
        strpbrk(name, "./"))
        return open_file(options, name, trainer, note, failure);
    if (!strcasecmp(name, "mine"))
        return open_own_games(options, trainer, note, failure);
    if (!strcasecmp(name, "basics"))
        return basics_open(trainer, failure);
    if (!strcasecmp(name, "book") || opening_called(name))
        return open_drill(options, opening_called(name), color_of(options), trainer, failure);
    return fail(failure, STATUS_INPUT,
                "there is no file or opening '%s'; try mine, book, basics, or a name from "
                "'warpwalk book names'",
                name);
}

static void describe_opening(void *context, int index, Choice *choice) {
    (void)context;
    SAY(choice->label, "%s", index ? openings[index - 1].name : "From the start");
    SAY(choice->detail, "%s", index ? openings[index - 1].moves : "");
}

static bool ask_opening(const Options *options, Trainer *trainer, Failure *failure) {
    int index = dialog_choose("Drill which opening?", opening_count + 1, 0, describe_opening, NULL);
    int color = index < 0 ? -1
                          : dialog_choose_label("Which side do you play?", 2, 0,
                                                (const char *[]){"Black", "White"});
    return color >= 0 &&
           open_drill(options, index ? &openings[index - 1] : NULL, (Color)color, trainer, failure);
}

enum { EASY, MEDIUM, HARD, EXPERT, MINE, FROM_FILE, OPENINGS, BASICS, OFFERS };

static const struct {
    const char *label, *detail;
    int level;
} offers[OFFERS] = {
    [EASY] = {"Easy endgames", NULL, 2},
    [MEDIUM] = {"Medium endgames", NULL, 5},
    [HARD] = {"Hard endgames", NULL, 8},
    [EXPERT] = {"Expert endgames", NULL, 10},
    [MINE] = {"The mistakes in your games", "newest first", 0},
    [FROM_FILE] = {"Problems from a file", "boards, or games", 0},
    [OPENINGS] = {"Opening drill", "against the book", 0},
    [BASICS] = {"Learn to play", "for beginners", 0},
};

static void describe_offer(void *context, int index, Choice *choice) {
    (void)context;
    SAY(choice->label, "%s", offers[index].label);
    if (offers[index].level)
        SAY(choice->detail, "%d empty squares", generator_empties(offers[index].level));
    else
        SAY(choice->detail, "%s", offers[index].detail);
}

bool choice_ask(const Options *options, Asking asking, Trainer *trainer, Snippet *note,
                Failure *failure) {
    char path[PATH_MAX];
    Options chosen = *options;
    chosen.game = 0;
    chosen.given &= ~(FLAG(LEVEL) | FLAG(COLOR));
    int offer = asking == ASK_OPENINGS ? OPENINGS
                : asking == ASK_BASICS
                    ? BASICS
                    : dialog_choose("Practise", asking == ASK_ANY ? OFFERS : OPENINGS, EASY,
                                    describe_offer, NULL);
    if (offer < 0)
        return false;
    if (offer == BASICS)
        return basics_open(trainer, failure);
    if (offer == OPENINGS)
        return ask_opening(&chosen, trainer, failure);
    if (offer == MINE)
        return open_own_games(&chosen, trainer, note, failure);
    if (offer == FROM_FILE)
        return dialog_pick_file("Problems or games", path, sizeof path) &&
               open_file(&chosen, path, trainer, note, failure);
    chosen.level = offers[offer].level;
    return open_problems(&chosen, &(GameList){0}, NULL, false, trainer, note, failure);
}
