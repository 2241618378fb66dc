/* The Othello screens, driven through a pseudo-terminal. Boards are read in ASCII. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "boards/notation.h"
#include "tests/support/program.h"
#include "tests/support/pty.h"
#include "tests/tui/play/games.h"

#define PLAY_AT(width, height, ...)                                                                \
    PTY(width, height, "play", "--ascii", "--device", "cpu", "--threads", "1", __VA_ARGS__)
#define PLAY(...) PLAY_AT(80, 24, __VA_ARGS__)

/* A whole game of random moves. */
#define SMALL_GAME "4x4 a2a1b1c1d2d3d4b4c4a3a4d1"

static int set_up(void **state) {
    (void)state;
    forget_stored_games();
    return 0;
}

static void leave(Pty *pty) {
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void type_move(Pty *pty, int move) {
    pty_send(pty, notation_move(move).text);
    pty_send(pty, SEND_ENTER);
}

/* Reads the ruled board: its discs, and the squares marked as legal. */
static Position read_board(Pty *pty, int width, int height, Squares *marked) {
    Position position = {.width = width, .height = height};
    int left, top;
    pty_find(pty, " 1 |", &left, &top);
    *marked = 0;
    for (Squares squares = position_squares(&position); squares;) {
        int square = squares_take(&squares);
        uint32_t glyph =
            pty_cell(pty, left + 5 + 4 * square_column(square), top + 2 * square_row(square)).glyph;
        position_put(&position, square, glyph == 'X' ? BLACK : glyph == 'O' ? WHITE : NOBODY);
        *marked |= glyph == '*' ? squares_of(square) : 0;
    }
    return position;
}

/* Plays Black to the end, by the marks on the screen, and checks the archived record. */
static void play_whole_game(const char *device, const char *kernel, const char *size) {
    int width, height;
    assert_true(notation_parse_size(size, &width, &height));
    Pty *pty = PTY(80, 2 * height + 6, "play", "--ascii", "--device", device, "--kernel", kernel,
                   "--size", size, "--level", "4");
    pty_wait(pty, strcmp(device, "gpu") == 0 ? "NVIDIA" : "CPU");
    pty_wait(pty, kernel);
    Squares marked;
    Position shown;
    for (int turn = 0;; turn++) {
        bool over = strstr(pty_wait_idle(pty), "Game over");
        shown = read_board(pty, width, height, &marked);
        assert_true(marked == position_moves(&shown));
        assert_in_range(turn, 0, width * height);
        if (over)
            break;
        int move = squares_take(&marked);
        for (int skip = turn % 3; skip > 0 && marked; skip--)
            move = squares_take(&marked);
        type_move(pty, move);
    }
    assert_true(position_over(&shown));
    leave(pty);
    Game game = game_from(program_read(archive_path().text));
    shown.mover = game.position.mover;
    assert_true(position_equal(&game.position, &shown));
    assert_string_equal(game.players[WHITE], "warpwalk level 4");
}

static void a_whole_game_on_the_cpu(void **state) {
    (void)state;
    play_whole_game("cpu", "tuned", "6x6");
}

static void a_whole_game_on_the_gpu_plain(void **state) {
    (void)state;
    if (!program_has_gpu())
        skip();
    play_whole_game("gpu", "plain", "8x8");
}

static void a_whole_game_on_the_gpu_tuned(void **state) {
    (void)state;
    if (!program_has_gpu())
        skip();
    play_whole_game("gpu", "tuned", "8x8");
}

static void a_missing_gpu_is_an_error(void **state) {
    (void)state;
    Pty *pty = pty_start(&(PtySetup){.arguments = {"play", "--device", "gpu"},
                                     .environment = {"CUDA_VISIBLE_DEVICES="}});
    assert_int_equal(pty_finish(pty, ""), 3);
    assert_contains(pty_screen(pty), "GPU");
    assert_false(pty_modes(pty).alternate_screen);
}

static void moves_are_typed_pointed_at_and_clicked(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both");
    pty_wait(pty, "Black to move");
    pty_send(pty, "a1" SEND_ENTER);
    pty_wait(pty, "You cannot play a1");
    pty_send(pty, "F6" SEND_BACKSPACE "5" SEND_ENTER);
    pty_wait(pty, "Black played f5. White to move");
    pty_send(pty, SEND_DOWN SEND_DOWN SEND_DOWN SEND_LEFT SEND_LEFT SEND_ENTER);
    pty_wait(pty, "White played d6");
    int x, y;
    pty_find(pty, " 3 |", &x, &y);
    pty_click(pty, x + 13, y);
    pty_wait(pty, "Black played c3");
    pty_wait(pty, " 3 |   |   |(X)|");
    pty_send(pty, "uu");
    pty_wait(pty, "Taken back. White to move");
    pty_wait(pty, " 5 |   |   |   | X | X |(X)|");
    leave(pty);
}

static void the_largest_board_fits_the_smallest_usual_window(void **state) {
    (void)state;
    Pty *pty = PLAY("--size", "10x10", "--color", "both");
    pty_wait(pty, "10 |   |");
    pty_send(pty, "j10" SEND_ENTER);
    pty_wait(pty, "You cannot play j10");
    pty_send(pty, "g6" SEND_ENTER);
    pty_wait(pty, "Black played g6");
    pty_resize(pty, 40, 10);
    pty_wait(pty, "too small");
    pty_resize(pty, 200, 50);
    pty_wait(pty, "Black played g6");
    leave(pty);
}

static void passes_are_announced_and_undone(void **state) {
    (void)state;
    Pty *pty = PLAY("--moves", BEFORE_PASSES, "--color", "white");
    pty_wait(pty, "Black has no move and passes. Your move.");
    pty_send(pty, "a1" SEND_ENTER);
    pty_wait(pty, "You played a1. Black has no move");
    pty_send(pty, "u");
    pty_wait(pty, "Taken back. White to move");
    pty_send(pty, "a1" SEND_ENTER "b1" SEND_ENTER);
    pty_wait(pty, "Game over. You win 38-26!");
    leave(pty);
}

static void scores_say_whether_they_are_proved(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both");
    pty_send(pty, "s");
    pty_wait(pty, "estimate at depth");
    pty_send(pty, SEND_PASTE(MUST_PASS_2));
    pty_wait(pty, "White has no move and passes.");
    pty_wait(pty, "Best is c8 (+42, proved)");
    pty_wait(pty, "|+42|");
    pty_send(pty, "st");
    pty_wait(pty, "Hint: c8");
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "Black played c8");
    leave(pty);
}

static void the_screen_is_live_while_the_engine_thinks_and_asleep_after(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both");
    pty_send(pty, "k");
    pty_wait(pty, " nodes");
    pty_send(pty, "?");
    pty_wait(pty, "On the board");
    pty_send(pty, "?s");
    pty_wait_gone(pty, "Best is");
    pty_wait_idle(pty);
    long wake_ups = pty_wake_ups(pty);
    usleep(300000);
    assert_in_range(pty_wake_ups(pty), wake_ups, wake_ups + 1);
    leave(pty);
}

static void a_game_survives_being_killed(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both", "--size", "6x6");
    pty_send(pty, "c2" SEND_ENTER "b4" SEND_ENTER);
    pty_wait(pty, "White played b4");
    kill(pty_process(pty), SIGKILL);
    assert_int_equal(pty_finish(pty, ""), 128 + SIGKILL);

    pty = PLAY("--level", "2");
    pty_wait(pty, "left unfinished (move 3, 3-3, two players)");
    leave(pty);

    pty = PLAY("--seed", "1");
    pty_wait(pty, "Resume it: move 3");
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "Othello 6x6");
    pty_wait(pty, "White played b4. Black to move");
    leave(pty);
}

static void a_flag_falls_with_no_key_pressed(void **state) {
    (void)state;
    Pty *pty = PLAY("--clock", "0.01+0");
    pty_wait(pty, "Black lost on time");
    pty_wait(pty, "0:00");
    leave(pty);
}

static void a_review_finds_mistakes_and_plays_on_from_them(void **state) {
    (void)state;
    Pty *pty = PLAY("--moves", SMALL_GAME);
    pty_wait(pty, "Reviewed:");
    pty_send(pty, "]");
    pty_wait(pty, "Better was");
    pty_wait(pty, "Proved.");
    pty_send(pty, "x");
    pty_wait(pty, "from here, against level");
    pty_wait(pty, "variation");
    pty_send(pty, "v");
    pty_wait(pty, "Better was");
    leave(pty);
}

static void a_file_of_games_is_listed_and_looked_up(void **state) {
    (void)state;
    Pty *pty = PLAY(program_file("club.txt", "f5d6c3\nf5f6e6\nf5a1\nd3c5f6f5\n"));
    pty_wait(pty, "club.txt: 4 games");
    pty_send(pty, SEND_DOWN SEND_DOWN SEND_ENTER);
    pty_wait(pty, "a1 is illegal");
    pty_send(pty, SEND_ENTER SEND_UP SEND_ENTER);
    pty_wait(pty, "Black played e6");
    pty_send(pty, SEND_HOME "n\t");
    pty_wait(pty, "3 of 4 games got here");
    pty_wait(pty, "d6        2");
    leave(pty);
}

static void a_wthor_file_shows_what_was_played(void **state) {
    (void)state;
    Pty *pty = PLAY_AT(160, 45, suite_shared("data/othello/WTH_2025.wtb"), "--game", "1");
    pty_wait(pty, "White wins 33-31");
    pty_send(pty, SEND_HOME "n");
    pty_wait(pty, "2,010 of 2,010 games got here");
    leave(pty);
}

static void the_form_starts_the_game_it_shows(void **state) {
    (void)state;
    Pty *pty = PLAY_AT(80, 18, "--level", "3");
    pty_send(pty, "N");
    pty_wait(pty, "new game");
    pty_send(pty, SEND_RIGHT SEND_RIGHT SEND_DOWN SEND_DOWN SEND_LEFT SEND_DOWN SEND_LEFT SEND_DOWN
                      SEND_RIGHT);
    pty_wait(pty, "Balanced opening");
    Squares marked;
    pty_wait_idle(pty);
    Position preview = read_board(pty, 6, 6, &marked);
    assert_true(position_empties(&preview) < 32);
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "Othello 6x6 . two players");
    pty_wait(pty, "30:00");
    pty_send(pty, " ");
    pty_wait(pty, "Paused");
    Position begun = read_board(pty, 6, 6, &marked);
    assert_true(position_equal(&begun, &preview));
    leave(pty);
}

static void a_position_is_set_up_turned_copied_and_saved(void **state) {
    (void)state;
    Pty *pty = PLAY("--size", "4x4", "--color", "both");
    pty_send(pty, "Sc" SEND_ENTER);
    pty_wait(pty, "nothing to play");
    pty_send(pty, "oxx-xxuq");
    pty_wait(pty, "Leave this position?");
    pty_send(pty, SEND_ENTER "\t" SEND_ENTER);
    pty_wait(pty, "White to move.");
    pty_send(pty, "zy");
    pty_wait(pty, "-----------X-XXO O");
    const char *path = program_file("kept.txt", "precious");
    pty_send(pty, "qw\025");
    pty_send(pty, path);
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "That file exists");
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "Save the game");
    assert_string_equal(program_read(path), "precious");
    pty_send(pty, SEND_ENTER SEND_DOWN SEND_ENTER);
    pty_wait(pty, "Saved as");
    assert_contains(program_read(path), "-----------X-XXO O");
    leave(pty);
}

static void a_bad_paste_changes_nothing(void **state) {
    (void)state;
    Pty *pty = PLAY("--moves", "f5d6");
    pty_wait(pty, "White played d6");
    pty_send(pty, SEND_PASTE("f5d6a1"));
    pty_wait(pty, "a1 is illegal");
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "White played d6. Your move.");
    leave(pty);
}

static void bad_arguments_are_refused_before_the_screen_opens(void **state) {
    (void)state;
    assert_refused(RUN("play", suite_scratch("absent.ggf")), "absent.ggf");
    assert_refused(RUN("play", "--moves", "f5f5"), "f5 is illegal");
    assert_refused(RUN("play", program_file("one.txt", "f5d6\n"), "--game", "2"), "game 2");
    assert_refused(RUN("play", "--game", "2"), "--game needs a file");
}

#define TEST(name) cmocka_unit_test_setup(name, set_up)
SUITE("tui/play/screens", TEST(a_whole_game_on_the_cpu), TEST(a_whole_game_on_the_gpu_plain),
      TEST(a_whole_game_on_the_gpu_tuned), TEST(a_missing_gpu_is_an_error),
      TEST(moves_are_typed_pointed_at_and_clicked),
      TEST(the_largest_board_fits_the_smallest_usual_window), TEST(passes_are_announced_and_undone),
      TEST(scores_say_whether_they_are_proved),
      TEST(the_screen_is_live_while_the_engine_thinks_and_asleep_after),
      TEST(a_game_survives_being_killed), TEST(a_flag_falls_with_no_key_pressed),
      TEST(a_review_finds_mistakes_and_plays_on_from_them),
      TEST(a_file_of_games_is_listed_and_looked_up), TEST(a_wthor_file_shows_what_was_played),
      TEST(the_form_starts_the_game_it_shows), TEST(a_position_is_set_up_turned_copied_and_saved),
      TEST(a_bad_paste_changes_nothing), TEST(bad_arguments_are_refused_before_the_screen_opens))
