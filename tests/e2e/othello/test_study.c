/* warpwalk book and warpwalk train, as a player uses them. */
#include "tests/e2e/play/screens.h"

#define TRAIN(...) PTY(80, 24, "train", "--device", "cpu", "--threads", "1", __VA_ARGS__)
/* White has the last three squares to choose from: g8 wins by 2, and e8 loses by 4. */
#define ENDING                                                                                     \
    "c4c5d6c3b3f4c6a3e3b5f3e6b6d3d2e2d1f1a5f2b4a4f5f6f7e7a2c1b1c7c8a7e1c2g1b7g4g2g5a6h1a1b2g6f8h4" \
    "a8g3h2b8h7h6h3h5d7h8g7"

static int score_in_line(int line, const char *move) {
    assert_string_equal(json_string_value(json_object_get(program_json(line), "move")), move);
    assert_true(json_is_integer(json_object_get(program_json(line), "score")));
    return (int)json_integer_value(json_object_get(program_json(line), "score"));
}

static void book_lists_every_move_in_the_orientation_asked_for(void **state) {
    (void)state;
    assert_int_equal(program_count(assert_status(RUN("book", "--json"), 0)->out, "\n"), 4);
    assert_int_equal(program_count(RUN("book", "--moves", "f5", "--json")->out, "\n"), 3);
    int parallel = score_in_line(2, "f4");
    RUN("book", "--moves", "D3", "--json");
    assert_int_equal(score_in_line(2, "e3"), parallel);
    assert_contains(RUN("book", "--moves", "e6f4d3c4c3")->out, "Tiger: e6f4d3c4c3, White to move");
    assert_contains(RUN("book", "comp oth")->out, "Lightning Bolt");
    assert_contains(RUN("book", "names")->out, "Heath, Tobidashi");
}

static void what_cannot_be_studied_is_refused(void **state) {
    (void)state;
    const char *ending = ENDING;
    const Outcome *outcome = assert_status(RUN("book", "--moves", ending, "--json"), 1);
    assert_string_equal(outcome->out, "");
    assert_contains(outcome->err, "not in the book, which ends with move");
    assert_refused(RUN("book", "--moves", "f5f5"), "f5 is illegal");
    assert_refused(RUN("book", "tigger"), "no opening is called 'tigger'");
    assert_refused(RUN("train", "tigger"), "no file or opening 'tigger'");
    assert_refused(RUN("train", "mine"), "no games yet");
    assert_refused(RUN("train", "endgames", "--game", "99"), "no game 99");
    assert_refused(RUN("train", program_file("early.txt", "f5d6\n")), "has 58 empty squares");
    assert_refused(RUN("train", "--moves", "c4c5d6c3b3f4c6a3a2a1"), "not in the book");
}

static void a_problem_is_failed_refuted_and_solved(void **state) {
    (void)state;
    Pty *pty = TRAIN(program_file("problem.txt", ENDING), "--ascii");
    pty_wait(pty, "White to play and win");
    pty_ask(pty, "a1" SEND_ENTER, "the square is taken");
    pty_ask(pty, "e8" SEND_ENTER, "Wrong: e8 loses by 4");
    pty_wait(pty, "Refutation");
    pty_wait(pty, "for Black, or try any move");
    pty_ask(pty, " ", "for White, or try any move");
    pty_ask(pty, " ", "White loses by 4. r tries again.");
    pty_ask(pty, "r", "Your move, as White.");
    pty_ask(pty, "t", "1 of 3 moves is right");
    pty_ask(pty, "t", "Play g8");
    pty_ask(pty, SEND_ENTER, "Black played e8");
    int x, y;
    pty_find(pty, " 8 |", &x, &y);
    pty_click(pty, x + 5 + 4 * 3, y);
    pty_wait(pty, "Solved: you win 33-31.");
    pty_wait(pty, "Score 0 of 1");
    pty_assert_asleep(pty);
    pty_ask(pty, SEND_ENTER, "no more problems");
    leave(pty);
}

static void a_mistake_made_in_play_comes_back_as_a_problem(void **state) {
    (void)state;
    Game game = game_from(ENDING "e8d8g8");
    snippet_put(game.players[BLACK], sizeof game.players[BLACK], "Ada");
    assert_true(archive_add(&game, &(Failure){0}));
    Pty *pty = TRAIN("mine", "--level", "1", "--color", "white");
    pty_wait(pty, "your games");
    pty_wait(pty, "Ada - White, move 58");
    pty_wait(pty, "White to play and win");
    leave(pty);
}

static void the_screen_answers_while_a_position_is_being_solved(void **state) {
    (void)state;
    Pty *pty = TRAIN("--moves", "6x6 c2b4");
    pty_wait(pty, "Solving");
    pty_ask(pty, "c5" SEND_ENTER, "to judge c5");
    pty_ask(pty, "o", "Practise");
    pty_ask(pty, "easy" SEND_ENTER, "5 empty squares.");
    pty_wait(pty, "to play and win");
    leave(pty);
}

static void the_drill_says_what_a_move_loses(void **state) {
    (void)state;
    Pty *pty = TRAIN("--moves", "f5", "--seed", "1");
    pty_wait(pty, "You play White");
    pty_ask(pty, "f4" SEND_ENTER, "Wrong: f4 loses");
    pty_wait(pty, "Parallel");
    pty_ask(pty, "r", "Your move, as White.");
    pty_ask(pty, "d6" SEND_ENTER, "Black played");
    pty_ask(pty, "x", "Perpendicular");
    pty_wait(pty, "m menu");
    pty_ask(pty, "q", "opening drill");
    leave(pty);
}

static void the_lesson_leads_to_a_game(void **state) {
    (void)state;
    Pty *pty = TRAIN("basics");
    pty_wait(pty, "Page 1 of");
    pty_ask(pty, "f5" SEND_ENTER, "f5 trapped 1 disc");
    pty_ask(pty, SEND_ENTER, "Every direction");
    pty_ask(pty, "nnnnnnnnn", "all you need");
    pty_ask(pty, SEND_ENTER, "m menu");
    pty_ask(pty, "q", "all you need");
    leave(pty);
}

SUITE(TEST(book_lists_every_move_in_the_orientation_asked_for),
      TEST(what_cannot_be_studied_is_refused), TEST(a_problem_is_failed_refuted_and_solved),
      TEST(a_mistake_made_in_play_comes_back_as_a_problem),
      TEST(the_screen_answers_while_a_position_is_being_solved),
      TEST(the_drill_says_what_a_move_loses), TEST(the_lesson_leads_to_a_game))
