/* The engine's thinking, scores, hints and reviews, through a pseudo-terminal. */
#include "tests/e2e/play/screens.h"

/* A whole game of random moves. */
#define SMALL_GAME "4x4 a2a1b1c1d2d3d4b4c4a3a4d1"

static void scores_say_whether_they_are_proved(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both");
    pty_send(pty, "s");
    pty_wait(pty, "from the book");
    pty_send(pty, SEND_PASTE("d3c3b3b2f5a3a1c1"));
    pty_wait(pty, "estimate at depth");
    pty_send(pty, SEND_PASTE(MUST_PASS_2));
    pty_wait(pty, "White has no move and passes.");
    pty_wait(pty, "Best is c8 (+42, proved)");
    pty_wait(pty, "|+42|");
    pty_send(pty, "st");
    pty_wait(pty, "Hint: c8 ");
    pty_wait(pty, "(+42, proved).");
    pty_wait(pty, "Black 42 ahead.");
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
    pty_assert_asleep(pty);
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

static void the_search_shows_while_the_engine_thinks(void **state) {
    (void)state;
    Pty *pty = PLAY_AT(140, 42, "--moves", "d3c3b3b2f5a3a1", "--color", "black", "--level", "10");
    pty_send(pty, "g5" SEND_ENTER);
    pty_wait(pty, "It is White's turn.");
    pty_wait(pty, "minimax");
    pty_send(pty, "!\t");
    pty_wait(pty, "White played");
    pty_wait(pty, "Your move.");
    leave(pty);
}

static void the_engine_keeps_your_reply_to_itself_and_settings_are_remembered(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "white", "--size=6", "--level=7", "--seed=1");
    pty_wait(pty, "Black played");
    pty_wait(pty, "(T shows the rest)");
    pty_send(pty, "T");
    pty_wait_gone(pty, "(T shows the rest)");
    pty_send(pty, "+");
    pty_wait(pty, "Level 8");
    leave(pty);
    pty = PLAY("--color", "black");
    pty_wait(pty, "you against level 8");
    pty_send(pty, "T");
    pty_wait(pty, "keeps your best reply to itself");
    leave(pty);
}

static void variations_and_their_review_are_saved_and_opened(void **state) {
    (void)state;
    const char *path = suite_scratch("tree.sgf");
    Pty *pty = PLAY("--moves", SMALL_GAME);
    pty_wait(pty, "Reviewed:");
    pty_send(pty, "ppppppppppp"
                  "a3" SEND_ENTER);
    pty_wait(pty, "a3 starts a variation");
    pty_send(pty, "pc1" SEND_ENTER);
    pty_wait(pty, "c1 starts a variation");
    pty_send(pty, "w");
    pty_wait(pty, ".sgf keeps");
    pty_send(pty, "\x15");
    pty_send(pty, path);
    pty_send(pty, SEND_ENTER);
    pty_wait(pty, "Saved as");
    leave(pty);
    assert_contains(program_read(path), "BM[2]RV[");
    pty = PLAY(path);
    pty_wait(pty, "Reviewed: 4 errors");
    pty_send(pty, ">");
    pty_wait(pty, "2 c1");
    int x, y;
    pty_find(pty, "2 c1", &x, &y);
    pty_click(pty, x + 2, y);
    pty_send(pty, "X");
    pty_wait(pty, "Delete this variation?");
    pty_send(pty, "Del" SEND_ENTER);
    pty_wait_gone(pty, "Delete this variation?");
    pty_wait(pty, "2 a3");
    pty_wait_gone(pty, "2 c1");
    leave(pty);
}

static void the_games_that_reach_a_position_open_there(void **state) {
    (void)state;
    const char *path = program_file("club.csv", "black,white,moves\nAda,Bo,f5d6c3\n"
                                                "Cy,Di,f5f6e6\nEd,Flo,d3c5d6e3\n");
    Pty *pty = PLAY(path, "--game", "1", "--color", "both");
    pty_wait(pty, "Ada");
    pty_send(pty, "pL");
    pty_wait(pty, "2 games get here");
    pty_send(pty, "Flo" SEND_ENTER);
    pty_wait(pty, "White played d6. Move 2 of 4.");
    leave(pty);
}

static void a_search_for_proofs_stops_and_goes_on(void **state) {
    (void)state;
    Pty *pty = PLAY("--color", "both");
    for (int attempt = 0; attempt < 2; attempt++) {
        pty_send(pty, "k");
        pty_wait_gone(pty, "k searches on");
        pty_wait(pty, "estimate at depth");
        pty_send(pty, "k");
        pty_wait(pty, "k searches on");
    }
    leave(pty);
}

static void a_finished_game_is_reviewed_with_a_graph(void **state) {
    (void)state;
    Pty *pty = PLAY("--size", "4x4", "--color", "both");
    pty_send(pty, "a2a1b1c1d2d3d4b4c4a3a4d1" SEND_ENTER);
    pty_wait(pty, "Game over.");
    pty_send(pty, "r");
    pty_wait(pty, "Reviewed: 4 errors");
    pty_wait(pty, "6 d3?? -14  better a3");
    int x, y;
    pty_find(pty, "B+16", &x, &y);
    pty_click(pty, x + 5, y);
    pty_wait(pty, "Move 1: Black played a2 (-10), the best move. Proved.");
    pty_find(pty, "d3??", &x, &y);
    pty_click(pty, x, y);
    pty_wait(pty, "a blunder costing 14. Better was a3");
    pty_send(pty, "s");
    pty_wait(pty, "proof");
    leave(pty);
}

SUITE(TEST(scores_say_whether_they_are_proved),
      TEST(the_screen_is_live_while_the_engine_thinks_and_asleep_after),
      TEST(a_review_finds_mistakes_and_plays_on_from_them),
      TEST(the_search_shows_while_the_engine_thinks), TEST(a_search_for_proofs_stops_and_goes_on),
      TEST(the_engine_keeps_your_reply_to_itself_and_settings_are_remembered),
      TEST(variations_and_their_review_are_saved_and_opened),
      TEST(the_games_that_reach_a_position_open_there),
      TEST(a_finished_game_is_reviewed_with_a_graph))
