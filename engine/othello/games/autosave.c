/* The player's games on disk. A game in progress, NAME.json, is replaced at every move, so the lock
 * is held on NAME.lock beside it; the system releases that however the program ends. */
#include "engine/othello/games/autosave.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "boards/game_write.h"
#include "engine/base/files.h"
#include "engine/base/state.h"
#include "engine/othello/games/game_file.h"
#include "engine/othello/search/level.h"

/* Keys may be added to the JSON within a version: readers ignore unknown ones. */
enum { VERSION = 1 };
static const char format_name[] = "warpwalk game";

/* SGF has no place for the time of each move, so the main line is also kept as GGF. */
static bool add_tree(json_t *root, const SavedGame *saved) {
    char *sgf = game_tree_write(saved->tree, saved->verdicts);
    json_t *tree =
        json_pack("{s:s, s:s}", "main", game_write_ggf(saved->tree->lines).text, "sgf", sgf);
    free(sgf);
    return !json_object_set_new(root, "tree", tree);
}

char *saved_game_encode(const SavedGame *saved) {
    const GameClock *clock = &saved->game.clock;
    json_t *root =
        json_pack("{s:s, s:i, s:s, s:i, s:{s:b, s:b}, s:{s:f, s:f, s:f, s:f}}", "format",
                  format_name, "version", VERSION, "game", game_write_ggf(&saved->game).text,
                  "level", saved->level, "human", "black", saved->human[BLACK], "white",
                  saved->human[WHITE], "clock", "base", clock->base, "increment", clock->increment,
                  "black", clock->left[BLACK], "white", clock->left[WHITE]);
    bool whole = root && (!saved->tree || add_tree(root, saved));
    char *text = whole ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(10)) : NULL;
    json_decref(root);
    return text;
}

static bool read_game(const char *record, Game *game) {
    GameList list;
    char problem[GAME_PROBLEM_SIZE];
    if (!game_list_read(&(GameSource){.bytes = slice_of(record)}, &list, problem))
        return false;
    bool sound = !list.broken;
    *game = list.entries[0].game;
    game_list_free(&list);
    return sound;
}

bool saved_game_decode(const char *text, SavedGame *saved) {
    json_t *root = json_loads(text, 0, NULL);
    const char *format, *record;
    int version, level, black, white;
    GameClock clock;
    bool sound =
        root &&
        !json_unpack(root, "{s:s, s:i, s:s, s:i, s:{s:b, s:b}, s:{s:F, s:F, s:F, s:F}}", "format",
                     &format, "version", &version, "game", &record, "level", &level, "human",
                     "black", &black, "white", &white, "clock", "base", &clock.base, "increment",
                     &clock.increment, "black", &clock.left[BLACK], "white", &clock.left[WHITE]) &&
        !strcmp(format, format_name) && version == VERSION && level >= LEVEL_WEAKEST &&
        level <= LEVEL_STRONGEST && read_game(record, &saved->game);
    json_decref(root);
    if (!sound)
        return false;
    saved->game.clock = clock;
    saved->tree = NULL;
    saved->verdicts = NULL;
    saved->level = level;
    saved->human[BLACK] = black;
    saved->human[WHITE] = white;
    return true;
}

bool saved_game_decode_tree(const char *text, GameTree *tree, Verdicts *verdicts) {
    json_t *root = json_loads(text, 0, NULL);
    const char *record, *sgf;
    Game main;
    bool found = root &&
                 !json_unpack(root, "{s:{s:s, s:s}}", "tree", "main", &record, "sgf", &sgf) &&
                 read_game(record, &main);
    if (found)
        game_tree_read(slice_of(sgf), &main, tree, verdicts);
    json_decref(root);
    return found;
}

static const char game_suffix[] = ".json", lock_suffix[] = ".lock";
enum { SUFFIX_LENGTH = sizeof game_suffix - 1, MAX_FILE_SIZE = 8 << 20 };

static StatePath with_suffix(const char *path, const char *suffix) {
    StatePath other;
    snprintf(other.text, sizeof other.text, "%.*s%s", (int)strlen(path) - SUFFIX_LENGTH, path,
             suffix);
    return other;
}

/* Takes over `lock`, an open lock file or -1. */
static bool claim(Autosave *autosave, const char *path, int lock) {
    if (lock < 0)
        return false;
    if (flock(lock, LOCK_EX | LOCK_NB) || !(autosave->path = strdup(path))) {
        close(lock);
        return false;
    }
    autosave->lock = lock;
    return true;
}

static bool claim_new(Autosave *autosave, Failure *failure) {
    StatePath folder = state_path("games"), lock_path;
    if (!state_make_folders(state_path("games/"), failure))
        return false;
    snprintf(lock_path.text, sizeof lock_path.text, "%.4000s/%lld-XXXXXX%s", folder.text,
             (long long)time(NULL), lock_suffix);
    int lock = mkostemps(lock_path.text, SUFFIX_LENGTH, O_CLOEXEC);
    return claim(autosave, with_suffix(lock_path.text, game_suffix).text, lock) ||
           fail(failure, STATUS_SYSTEM, "cannot save the game in %s: %s", folder.text,
                strerror(errno));
}

bool autosave_write(Autosave *autosave, const SavedGame *saved, Failure *failure) {
    if (!autosave->path && !claim_new(autosave, failure))
        return false;
    files_unprotect(autosave->path); /* a resumed game was read from there */
    char *text = saved_game_encode(saved);
    bool written = text ? files_write(autosave->path, text, strlen(text), failure)
                        : fail(failure, STATUS_SYSTEM, "cannot save the game: out of memory");
    free(text);
    return written;
}

typedef struct {
    char *path;
    struct timespec written;
} Candidate;

static int newest_first(const void *first, const void *second) {
    const struct timespec *a = &((const Candidate *)first)->written;
    const struct timespec *b = &((const Candidate *)second)->written;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? 1 : -1;
    return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

static int is_game(const struct dirent *entry) {
    return entry->d_name[0] != '.' && files_has_extension(entry->d_name, game_suffix);
}

/* The caller frees each path and the array. */
static Candidate *list_games(const char *folder, size_t *count) {
    struct dirent **entries = NULL;
    int found = scandir(folder, &entries, is_game, NULL);
    Candidate *games = found > 0 ? calloc(found, sizeof *games) : NULL;
    *count = 0;
    for (int i = 0; i < found; i++) {
        char *path;
        struct stat status;
        if (games && asprintf(&path, "%s/%s", folder, entries[i]->d_name) >= 0) {
            if (!stat(path, &status) && S_ISREG(status.st_mode))
                games[(*count)++] = (Candidate){path, status.st_mtim};
            else
                free(path);
        }
        free(entries[i]);
    }
    free(entries);
    if (games)
        qsort(games, *count, sizeof *games, newest_first);
    return games;
}

/* Leaves `saved` as it was, unless the file is sound. */
static bool read_candidate(const Candidate *game, SavedGame *saved) {
    Bytes bytes;
    SavedGame read = {.saved = game->written.tv_sec};
    if (!files_read(game->path, MAX_FILE_SIZE, &bytes, &(Failure){0}))
        return false;
    bool sound = saved_game_decode(bytes.data, &read);
    free(bytes.data);
    if (sound)
        *saved = read;
    return sound;
}

/* The game is read only once it is locked: until then its owner may still move or delete it. */
static bool resume(Autosave *autosave, const Candidate *game, SavedGame *saved) {
    int lock = open(with_suffix(game->path, lock_suffix).text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (!claim(autosave, game->path, lock))
        return false;
    bool sound = read_candidate(game, saved);
    if (!sound)
        autosave_close(autosave);
    return sound;
}

bool autosave_resume(Autosave *autosave, SavedGame *saved) {
    StatePath folder = state_path("games");
    size_t count = 0;
    Candidate *games = list_games(folder.text, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || resume(autosave, &games[i], saved);
        free(games[i].path);
    }
    free(games);
    return found;
}

bool autosave_read_tree(const Autosave *autosave, GameTree *tree, Verdicts *verdicts) {
    Bytes bytes;
    if (!files_read(autosave->path, MAX_FILE_SIZE, &bytes, &(Failure){0}))
        return false;
    bool found = saved_game_decode_tree(bytes.data, tree, verdicts);
    free(bytes.data);
    return found;
}

void autosave_close(Autosave *autosave) {
    if (!autosave->path)
        return;
    if (access(autosave->path, F_OK))
        unlink(with_suffix(autosave->path, lock_suffix).text);
    close(autosave->lock);
    free(autosave->path);
    *autosave = (Autosave){0};
}

void autosave_discard(Autosave *autosave) {
    if (autosave->path)
        unlink(autosave->path);
    autosave_close(autosave);
}

StatePath archive_path(void) {
    return state_path("played.ggf");
}

/* Adds the whole line or none of it, whatever other copies of the program are doing. */
static int append_line(int file, const char *line) {
    off_t size = flock(file, LOCK_EX) ? -1 : lseek(file, 0, SEEK_END);
    if (size < 0)
        return errno;
    if (dprintf(file, "%s\n", line) >= 0 && !fdatasync(file))
        return 0;
    int error = errno;
    return ftruncate(file, size) ? errno : error;
}

bool archive_add(const Game *game, Failure *failure) {
    StatePath path = archive_path();
    if (!state_make_folders(path, failure))
        return false;
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : append_line(file, game_write_ggf(game).text);
    if (file >= 0)
        close(file);
    return !error ||
           fail(failure, STATUS_SYSTEM, "cannot write %s: %s", path.text, strerror(error));
}

bool own_games_read(GameList *list, Failure *failure) {
    *list = (GameList){0};
    if (!access(archive_path().text, F_OK) &&
        !game_file_open(archive_path().text, 0, 0, list, failure))
        return false;
    size_t count = 0;
    Candidate *games = list_games(state_path("games").text, &count);
    GameEntry *entries = realloc(list->entries, (list->count + count + 1) * sizeof *entries);
    list->entries = entries ? entries : list->entries;
    while (count-- > 0) {
        SavedGame saved;
        if (entries && read_candidate(&games[count], &saved))
            entries[list->count++] = (GameEntry){.game = saved.game};
        free(games[count].path);
    }
    free(games);
    if (entries && list->count)
        return true;
    game_list_free(list);
    return entries
               ? fail(failure, STATUS_INPUT, "you have no games yet: 'warpwalk play' keeps them")
               : fail(failure, STATUS_SYSTEM, "out of memory");
}
