/* A GTP engine at the other end of two pipes. */
#include "tests/support/gtp_engine.h"

#include <fcntl.h>
#include <omp.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "boards/game_write.h"
#include "boards/notation.h"

bool gtp_start(GtpEngine *engine, const char *command, Failure *failure) {
    *engine = (GtpEngine){.command = command};
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
        return fail(failure, STATUS_SYSTEM, "no pipe for '%s'", command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    int error = posix_spawn(&engine->process, "/bin/sh", &actions, NULL,
                            (char *[]){"sh", "-c", (char *)command, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    engine->to = fdopen(input[1], "w");
    engine->from = fdopen(output[0], "r");
    return (!error && engine->to && engine->from) ||
           fail(failure, STATUS_SYSTEM, "cannot start '%s'", command);
}

void gtp_stop(GtpEngine *engine) {
    if (engine->to) {
        fputs("quit\n", engine->to);
        fclose(engine->to);
    }
    if (engine->process)
        waitpid(engine->process, NULL, 0);
    if (engine->from)
        fclose(engine->from);
}

bool gtp_ask(GtpEngine *engine, Failure *failure, const char *format, ...) {
    char question[64], line[sizeof engine->reply];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(question, sizeof question, format, arguments);
    va_end(arguments);
    fprintf(engine->to, "%s\n", question);
    fflush(engine->to);
    engine->reply[0] = 0;
    while (fgets(line, sizeof line, engine->from)) {
        line[strcspn(line, "\r\n")] = 0;
        if (!engine->reply[0] && (line[0] == '=' || line[0] == '?'))
            memcpy(engine->reply, line, sizeof line);
        else if (engine->reply[0] && !line[0])
            return engine->reply[0] == '=' ||
                   fail(failure, STATUS_INPUT, "'%s' answered '%s' with '%s'", engine->command,
                        question, engine->reply);
    }
    return fail(failure, STATUS_INPUT, "'%s' ended without answering '%s'", engine->command,
                question);
}

static const char *const color_names[] = {"black", "white"};

static bool clear_board(GtpEngine *engine, const Position *start, Failure *failure) {
    int width = start->width, height = start->height;
    return (width == height ? gtp_ask(engine, failure, "boardsize %d", width)
                            : gtp_ask(engine, failure, "boardsize %dx%d", width, height)) &&
           gtp_ask(engine, failure, "clear_board");
}

static bool catch_up(GtpEngine *engine, const Game *game, Failure *failure) {
    if (engine->game != game) {
        engine->game = game;
        engine->plies = 0;
        if (!clear_board(engine, &game->start, failure))
            return false;
    }
    for (; engine->plies < game->plies; engine->plies++) {
        int move = game->moves[engine->plies];
        if (move != MOVE_PASS &&
            !gtp_ask(engine, failure, "play %s %s", color_names[game_mover_at(game, engine->plies)],
                     notation_move(move).text))
            return false;
    }
    return true;
}

bool gtp_move(GtpEngine *engine, Game *game, Failure *failure) {
    if (!catch_up(engine, game, failure))
        return false;
    double started = omp_get_wtime();
    if (!gtp_ask(engine, failure, "genmove %s", color_names[game->position.mover]))
        return false;
    if (!game_play(game, notation_parse_move(engine->reply + 1)))
        return fail(failure, STATUS_INPUT, "'%s' chose the illegal move '%s' after %s",
                    engine->command, engine->reply, game_write_transcript(game).text);
    game->seconds[game->plies - 1] = (float)(omp_get_wtime() - started);
    engine->plies = game->plies;
    return true;
}
