/* The game in progress: kept whole, offered again, and not shared between running copies. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "boards/game_write.h"
#include "engine/othello/games/autosave.h"
#include "tests/support/games.h"
#include "tests/support/program.h"

static int use_own_folder(void **state) {
    static char name[] = "autosave-a";
    (void)state;
    name[sizeof name - 2]++;
    return setenv("XDG_STATE_HOME", suite_scratch(name), 1);
}

static int use_usual_folder(void **state) {
    (void)state;
    return setenv("XDG_STATE_HOME", suite_scratch(""), 1);
}

static Autosave save(const char *moves) {
    Autosave autosave = {0};
    SavedGame saved = {.game = games_read_one(moves), .level = 3};
    assert_true(autosave_write(&autosave, &saved, &(Failure){0}));
    return autosave;
}

static Autosave resume(const char *moves) {
    Autosave autosave = {0};
    SavedGame saved;
    assert_true(autosave_resume(&autosave, &saved));
    assert_string_equal(game_write_moves(&saved.game).text, moves);
    return autosave;
}

static void assert_nothing_offered(void) {
    SavedGame saved;
    assert_false(autosave_resume(&(Autosave){0}, &saved));
}

static void version_1_opens_with_a_tree_and_without(void **state) {
    (void)state;
    static GameTree tree;
    Verdicts verdicts = {0};
    SavedGame saved;
    assert_false(
        saved_game_decode_tree(program_read("tests/fixtures/saved-game-1.json"), &tree, &verdicts));
    const char *text = program_read("tests/fixtures/saved-game-1-tree.json");
    assert_true(saved_game_decode(text, &saved) && saved_game_decode_tree(text, &tree, &verdicts));
    assert_string_equal(game_write_moves(&saved.game).text, "a2a3");
    assert_string_equal(game_write_moves(tree.lines).text, "a2a1b1c1");
    assert_int_equal(tree.count, 2);
    assert_int_equal(verdicts_find(&verdicts, &saved.game.start, saved.game.moves[0]).score, -10);
    verdicts_free(&verdicts);
}

static void version_1_opens_and_is_written_alike(void **state) {
    (void)state;
    const char *text = program_read("tests/fixtures/saved-game-1.json");
    SavedGame saved;
    assert_true(saved_game_decode(text, &saved));
    assert_string_equal(game_write_moves(&saved.game).text, "d3c3b3b2f5a3a1c1e3");
    assert_string_equal(saved.game.players[BLACK], "Level 7");
    assert_true(saved.level == 7 && !saved.human[BLACK] && saved.human[WHITE]);
    GameClock clock = {300, 3, {271.25, 190.5}};
    assert_memory_equal(&saved.game.clock, &clock, sizeof clock);
    char *written = saved_game_encode(&saved);
    assert_memory_equal(written, text, strlen(text) - 1);
    free(written);
}

static void a_killed_program_leaves_its_game(void **state) {
    (void)state;
    assert_nothing_offered();
    pid_t child = fork();
    if (!child) {
        save("6x6 c2b4");
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    Autosave autosave = resume("c2b4");
    autosave_discard(&autosave);
    assert_nothing_offered();
}

static void two_copies_keep_both_games_newest_first(void **state) {
    (void)state;
    Autosave older = save("f5d6"), newer = save("c4");
    assert_nothing_offered();
    assert_int_equal(utimensat(AT_FDCWD, older.path, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    autosave_close(&older);
    autosave_close(&newer);
    newer = resume("c4");
    older = resume("f5d6");
    assert_nothing_offered();
    autosave_discard(&newer);
    autosave_close(&older);
    older = resume("f5d6");
    autosave_close(&older);
}

static void an_unreadable_file_is_passed_over_and_kept(void **state) {
    (void)state;
    Autosave sound = save("f5"), other = save("c4");
    char *path = strdup(other.path), *text = strdup(program_read(path));
    strstr(text, "\"version\": 1")[strlen("\"version\": ")] = '2';
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && !fclose(file));
    autosave_close(&other);
    autosave_close(&sound);
    sound = resume("f5");
    assert_nothing_offered();
    assert_string_equal(program_read(path), text);
    autosave_close(&sound);
    free(path);
    free(text);
}

static void a_folder_that_cannot_be_made_is_reported(void **state) {
    (void)state;
    setenv("XDG_STATE_HOME", program_file("in-the-way", ""), 1);
    Failure failure = {0};
    SavedGame saved = {.game = games_read_one("f5"), .level = 1};
    assert_false(autosave_write(&(Autosave){0}, &saved, &failure));
    assert_contains(failure.message, "in-the-way/warpwalk/games");
}

static void own_games_are_the_archive_and_then_the_unfinished(void **state) {
    (void)state;
    GameList list;
    assert_false(own_games_read(&list, &(Failure){0}));
    Autosave playing = save("f5d6");
    assert_true(own_games_read(&list, &(Failure){0}) && list.count == 1);
    game_list_free(&list);
    Game left = games_read_one("f5f6");
    assert_true(archive_add(&left, &(Failure){0}));
    assert_true(own_games_read(&list, &(Failure){0}) && list.count == 2);
    assert_string_equal(game_write_moves(&list.entries[0].game).text, "f5f6");
    assert_string_equal(game_write_moves(&list.entries[1].game).text, "f5d6");
    game_list_free(&list);
    autosave_close(&playing);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, use_own_folder, use_usual_folder)
SUITE(cmocka_unit_test(version_1_opens_with_a_tree_and_without),
      TEST(version_1_opens_and_is_written_alike), TEST(a_killed_program_leaves_its_game),
      TEST(two_copies_keep_both_games_newest_first),
      TEST(own_games_are_the_archive_and_then_the_unfinished),
      TEST(an_unreadable_file_is_passed_over_and_kept),
      TEST(a_folder_that_cannot_be_made_is_reported))
