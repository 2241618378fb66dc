/* Times `warpwalk solve` on many seeded 8x8 positions, or prints them as OBF.
 *
 * usage: endings random|played COUNT EMPTIES [--time]
 * `random` ones come from random moves, and `played` ones from self-play. With --time it runs the
 * warpwalk in the folder above its own, and checks some of the answers by the CPU's search. */
#include <jansson.h>
#include <libgen.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "boards/notation.h"
#include "engine/base/device.h"
#include "engine/othello/search/search.h"
#include "tests/support/positions.h"

enum { CHECKED = 1000 };

typedef struct {
    const Position *positions;
    long count, answered, checked;
    double search, nodes;
    Snippet device;
    Searcher *reference;
    Failure failure;
} Trial;

/* Returns the seconds from start to exit, or 0 if it failed. */
static double time_solve(const char *program, FILE *boards, FILE *answers) {
    rewind(boards);
    double started = omp_get_wtime();
    pid_t child = fork();
    if (!child) {
        dup2(fileno(boards), STDIN_FILENO);
        dup2(fileno(answers), STDOUT_FILENO);
        execl(program, program, "solve", "-", "--json", NULL);
        _exit(127);
    }
    int status;
    return child < 0 || waitpid(child, &status, 0) < 0 || status ? 0 : omp_get_wtime() - started;
}

static bool has_score(Trial *trial, const Position *position, int score) {
    SearchResult result;
    return search_position(trial->reference, position, &(SearchRequest){0}, &result,
                           &trial->failure) &&
           result.score == score;
}

static bool take_answer(Trial *trial, json_t *line) {
    const char *move, *device;
    double nodes, seconds;
    int score;
    if (!line || json_unpack(line, "{si ss sF ss s{sF}}", "score", &score, "move", &move, "nodes",
                             &nodes, "device", &device, "seconds", "compute", &seconds))
        return false;
    trial->search += seconds, trial->nodes += nodes;
    trial->device = snippet_of("%s", device);
    if (trial->answered * CHECKED < trial->checked * trial->count)
        return true;
    Position position = trial->positions[trial->answered];
    trial->checked++;
    return has_score(trial, &position, score) &&
           position_play(&position, strcmp(move, "pass") ? notation_parse_move(move) : MOVE_PASS) &&
           has_score(trial, &position, -score);
}

static bool run_trial(Trial *trial, const char *program, FILE *boards, FILE *answers) {
    Failure *failure = &trial->failure;
    Device cpu;
    double whole = time_solve(program, boards, answers), count = (double)trial->count;
    if (whole <= 0)
        return fail(failure, STATUS_SYSTEM, "%s failed", program);
    if (!device_open(DEVICE_CPU, &cpu, failure) ||
        !(trial->reference = searcher_open(&(SearchSetup){&cpu, SEARCH_TUNED, 0, 1}, failure)))
        return false;
    rewind(answers);
    for (; trial->answered < trial->count; trial->answered++) {
        json_t *line = json_loadf(answers, JSON_DISABLE_EOF_CHECK, NULL);
        bool right = take_answer(trial, line);
        json_decref(line);
        if (!right)
            return fail(failure, STATUS_NEGATIVE, "answer %ld is wrong", trial->answered + 1);
    }
    printf("%s: the search alone %.3f s, %.0f a second, %.0f nodes each; the whole command %.3f s, "
           "%.0f a second; %ld checked\n",
           trial->device.text, trial->search, count / trial->search, trial->nodes / count, whole,
           count / whole, trial->checked);
    return true;
}

int main(int argc, char **argv) {
    bool timed = argc == 5 && !strcmp(argv[4], "--time");
    long empties = argc == 4 + timed ? strtol(argv[3], NULL, 10) : 0;
    long count = empties ? strtol(argv[2], NULL, 10) : 0;
    if (empties < 1 || empties > 50 || count < 1) {
        fputs("usage: endings random|played COUNT EMPTIES [--time], with 1 to 50 empties\n",
              stderr);
        return STATUS_INPUT;
    }
    Position *positions = calloc((size_t)count, sizeof *positions);
    FILE *boards = timed ? tmpfile() : stdout, *answers = tmpfile();
    Trial trial = {.positions = positions, .count = count};
    if (positions && boards && answers) {
        uint64_t seed = 1;
        for (Position *position = positions; position < positions + count; position++) {
            *position = strcmp(argv[1], "played") ? positions_random(8, 8, (int)empties, &seed)
                                                  : positions_played((int)empties, &seed);
            fprintf(boards, "%s;\n", notation_board(position).text);
        }
        if (timed)
            run_trial(&trial, snippet_of("%s/../warpwalk", dirname(argv[0])).text, boards, answers);
    } else {
        failure_set(&trial.failure, STATUS_SYSTEM, "no room for the positions");
    }
    if (trial.failure.status)
        fprintf(stderr, "endings: %s\n", trial.failure.message);
    searcher_close(trial.reference);
    free(positions);
    return (int)trial.failure.status;
}
