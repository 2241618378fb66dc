/* Tunes the constants of the best-first search by how well it foresees the course of its own games.
 *
 * usage: temper FILE label SECONDS EVALUATIONS
 *        temper FILE tune SECONDS EVALUATIONS [SETTING]
 *        temper FILE try BATCHES EVALUATIONS [SETTING...]
 *        temper FILE time POSITIONS SECONDS [SETTING...]
 * `label` adds games to FILE, searching each move with so many evaluations. Each position's label
 * blends the values of those after it. `tune` and `try` search positions from FILE with far fewer,
 * and measure the error. `time` profiles whole searches. A SETTING is "" as shipped, or constants
 * such as "spread=1.2,tail=6". */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/othello/search/grower.h"
#include "engine/othello/search/weights.h"
#include "kernels/base/gpu.h"
#include "kernels/othello/best_first/steps.h"
#include "tests/support/bitboards.h"

enum { BATCH = 512, FIRST_EMPTIES = 52, LAST_EMPTIES = 12, MAX_GAMES = 1 << 14 };
enum { PLIES = FIRST_EMPTIES - LAST_EMPTIES + 1, TRIED_FEWEST = 26, TRIED_MOST = 46 };
#define HINDSIGHT 0.85f
/* As measured by `time` on an H200: a stop takes as long as so many evaluations, and each ply of a
 * round this part of a search of 0.05 s, which makes about so many. */
#define STOP_COST 0.7
#define PLY_COST 3e-4
#define USUAL_EVALUATIONS 3e7

typedef struct {
    Board board; /* its mover has a move, or there are no discs */
    float label;
    int square; /* the move played */
} Labelled;

#define CONSTANT(name, nudge, scaled)                                                              \
    { #name, offsetof(Grower, growth.temper.name), nudge, scaled }

/* A nudge is added to a constant, or to its logarithm if it is `scaled`. */
static const struct {
    const char *name;
    size_t offset;
    float nudge;
    bool scaled;
} constants[] = {
    CONSTANT(spread, 0.3f, true),
    CONSTANT(late, 0.4f, true),
    CONSTANT(settle, 0.04f, false),
    CONSTANT(tail, 0.6f, true),
    CONSTANT(narrow, 0.5f, false),
    CONSTANT(widen, 0.6f, false),
    CONSTANT(reach, 0.5f, true),
    CONSTANT(hope, 0.7f, true),
    CONSTANT(closing, 0.5f, true),
    CONSTANT(lag, 0.5f, true),
    CONSTANT(least, 0.35f, true),
    CONSTANT(cap, 0.5f, true),
    CONSTANT(spill, 0.7f, true),
    CONSTANT(soft, 0.5f, true),
    CONSTANT(soft_settle, 0.06f, false),
    CONSTANT(trust, 0.25f, false),
    CONSTANT(bonus, 0.35f, false),
    CONSTANT(prior, 0.5f, true),
    CONSTANT(fade, 0.4f, true),
    CONSTANT(tempo, 0.35f, false),
    {"haste", offsetof(Grower, haste), 0.35f, true},
    {"breadth", offsetof(Grower, breadth), 0, true},
};
enum { CONSTANTS = sizeof constants / sizeof *constants };

static Searcher *searcher;
static const Network *network;
static Failure failure;
static Labelled games[MAX_GAMES][PLIES];
static Trunk trunks[BATCH];
static int game_count;
static double rounds, plies, stops, evaluations;

static float *constant(int index) {
    return (float *)((char *)searcher->grower + constants[index].offset);
}

static bool set_constants(const float *values, const char *text) {
    for (int i = 0; i < CONSTANTS; i++)
        *constant(i) = values[i];
    for (char *end; *text; text = end + (*end == ',')) {
        size_t length = strcspn(text, "=");
        int i = 0;
        while (i < CONSTANTS &&
               (strncmp(constants[i].name, text, length) != 0 || constants[i].name[length]))
            i++;
        if (i == CONSTANTS || !text[length])
            return fail(&failure, STATUS_INPUT, "no such constant: %s", text);
        *constant(i) = strtof(text + length + 1, &end);
    }
    return true;
}

/* Leaves each position's moves in its trunk. Different settings get the same time, not the same
 * evaluations. */
static void search_all(const Labelled *positions, double budget) {
    Grower *grower = grower_begin(searcher, network, &failure);
    /* A smaller search has fewer rounds and fewer plies, and must lose the same share to them. */
    double ply_cost =
        PLY_COST * budget * pow(log(USUAL_EVALUATIONS / 300) / log(budget / 300 + 2), 2);
    searcher->tree.table.age++;
    for (int i = 0; i < BATCH && grower; i++) {
        Board board = positions[i].board;
        trunks[i].count = 0;
        for (Bits moves = board_moves(board, ~(Bits)0); moves; moves &= moves - 1)
            trunk_add(grower, trunks + i, board_play(board, bits_first(moves)));
    }
    for (double spent = 0, left = 1; grower && left > 0.01; left = 1 - spent / budget) {
        double size = fmax(grower->haste * grower->evaluations / BATCH, budget / 300);
        size = fmin(fmin(size, budget * left * 0.7) * BATCH, grower->growth.max_stops * 2);
        if (!grower_round(grower, trunks, BATCH, size, &failure))
            return;
        const GrowthCounts *counts = &grower->top.counts;
        for (int ply = 0; counts->size[ply]; ply++, plies++) {
            stops += counts->size[ply];
            /* Most searches end well above the deepest. */
            spent += STOP_COST * counts->size[ply] / BATCH +
                     ply_cost * fmin((double)counts->size[ply] / BATCH, 1);
        }
        spent += (double)counts->sprouts / BATCH + 4 * ply_cost;
        evaluations += counts->sprouts, rounds++;
    }
}

static float value_of(const Trunk *trunk) {
    Temper temper = searcher->grower->growth.temper;
    temper.prior = 0;
    return twig_discs(twigs_combined(&temper, trunk->twigs, trunk->count, trunk->empties, 0));
}

static int square_of(const Trunk *trunk, Board board) {
    return bits_nth(board_moves(board, ~(Bits)0), twigs_best_move(trunk->twigs, trunk->count));
}

static Board opening(uint64_t *seed) {
    enum { EVEN = 4 * TWIG_UNIT };
    for (;;) {
        Board board = {0x0000000810000000, 0x0000001008000000};
        for (Bits moves;
             board_empties(board) > FIRST_EMPTIES && (moves = board_moves(board, ~(Bits)0));)
            board = board_play(board, bits_nth(moves, (int)random_below(seed, bits_count(moves))));
        Trunk trunk = {0};
        trunk_add(searcher->grower, &trunk, board);
        if (board_moves(board, ~(Bits)0) && abs(trunk.twigs->value) < EVEN)
            return board;
    }
}

static void label_batch(FILE *file, double budget) {
    static Labelled played[BATCH][PLIES];
    static Labelled now[BATCH];
    uint64_t seed = (uint64_t)game_count << 32;
    for (int i = 0; i < BATCH; i++)
        now[i].board = opening(&seed);
    for (int ply = 0; ply < PLIES && !failure.status; ply++) {
        search_all(now, budget);
        for (int i = 0; i < BATCH; i++) {
            played[i][ply] =
                (Labelled){now[i].board, value_of(trunks + i), square_of(trunks + i, now[i].board)};
            Bud next = bud_of(board_play(now[i].board, played[i][ply].square));
            now[i].board = next.moves ? next.board : now[i].board; /* an ended game stays put */
        }
    }
    for (int i = 0; i < BATCH; i++) {
        for (Labelled *next = played[i] + PLIES - 1; next > played[i]; next--) {
            bool same_mover = board_play(next[-1].board, next[-1].square).mine != next->board.mine;
            next[-1].label +=
                HINDSIGHT * ((same_mover ? next->label : -next->label) - next[-1].label);
        }
    }
    game_count += (int)fwrite(played, sizeof *played, BATCH, file);
    fflush(file);
}

typedef struct {
    double loss, bias, agreed;
} Trial;

/* One position from each of some games, since a later one's search would help an earlier one's. The
 * loss is the squared error, but for large ones, once the mean error is taken out. */
static Trial try_batch(uint64_t seed, double budget) {
    enum { LARGE = 4 };
    static Labelled positions[BATCH];
    uint32_t first = random_below(&seed, (uint32_t)game_count);
    for (uint32_t i = 0; i < BATCH; i++)
        positions[i] =
            games[(first + i) % game_count]
                 [FIRST_EMPTIES - TRIED_MOST + random_below(&seed, TRIED_MOST - TRIED_FEWEST + 1)];
    Trial trial = {0};
    if (!searcher_forget(searcher, 8, 8, &failure))
        return trial;
    search_all(positions, budget);
    for (int i = 0; i < BATCH && !failure.status; i++) {
        trial.bias += (value_of(trunks + i) - positions[i].label) / BATCH;
        trial.agreed +=
            (double)(square_of(trunks + i, positions[i].board) == positions[i].square) / BATCH;
    }
    for (int i = 0; i < BATCH && !failure.status; i++) {
        double error = fabs(value_of(trunks + i) - positions[i].label - trial.bias);
        trial.loss += (error < LARGE ? error * error : LARGE * (2 * error - LARGE)) / BATCH;
    }
    return trial;
}

static void try_setting(const char *setting, int batches, double budget) {
    Trial sum = {0};
    double start = omp_get_wtime();
    rounds = plies = stops = evaluations = 0;
    for (int batch = 0; batch < batches; batch++) {
        Trial trial = try_batch((uint64_t)batch << 32, budget);
        sum = (Trial){sum.loss + trial.loss, sum.bias + trial.bias, sum.agreed + trial.agreed};
    }
    printf("loss %.3f, bias %+.2f, %.1f%% of moves agree; %.0f rounds of %.0f plies, %.2f stops an "
           "evaluation, %.2f G evaluations a second: %.40s\n",
           sum.loss / batches, sum.bias / batches, 100 * sum.agreed / batches, rounds / batches,
           plies / rounds, stops / evaluations, evaluations / (omp_get_wtime() - start) / 1e9,
           setting);
    fflush(stdout);
}

static struct {
    const GrowthKernels *real;
    GpuEvent *events[GROWTH_FOLLOW + 1];
    double seconds[GROWTH_FOLLOW];
} profile;

/* The host waits at the end of a round anyway, so this costs little. */
static void timed_launch(GrowthStep step, const Growth *growth, int units) {
    gpu_event_record(profile.events[step]);
    profile.real->launch(step, growth, units);
    if (step != GROWTH_BACK_UP)
        return;
    gpu_event_record(profile.events[GROWTH_FOLLOW]);
    for (int i = 0; i < GROWTH_FOLLOW; i++) {
        double seconds = 0;
        gpu_event_seconds(profile.events[i], profile.events[i + 1], &seconds);
        profile.seconds[i] += seconds;
    }
}

/* Whole searches as in play, one at a time, each from an empty table. */
static void time_searches(const char *setting, int count, double seconds) {
    static const GrowthKernels timed = {NULL, timed_launch};
    if (searcher->device.gpu && !profile.real) {
        profile.real = searcher->grower->kernels, searcher->grower->kernels = &timed;
        for (int i = 0; i <= GROWTH_FOLLOW; i++)
            profile.events[i] = gpu_event_create();
    }
    memset(profile.seconds, 0, sizeof profile.seconds);
    double nodes = 0, all_rounds = 0, full_depth = 0, depth = 0, took = 0;
    for (int i = 0; i < count && searcher_forget(searcher, 8, 8, &failure) &&
                    grower_begin(searcher, network, &failure);
         i++) {
        Board board =
            games[i % game_count][FIRST_EMPTIES - TRIED_MOST + i % (TRIED_MOST - TRIED_FEWEST + 1)]
                .board;
        Position position = position_of(board);
        SearchResult result = {0};
        search_position(searcher, &position, &(SearchRequest){.seconds = seconds}, &result,
                        &failure);
        nodes += (double)result.nodes, all_rounds += (double)result.rounds, took += result.seconds;
        full_depth += result.full_depth, depth += result.depth;
    }
    printf("%.1f ms, %.1f M evaluations, %.0f rounds, depth %.1f-%.1f; share %.1f ms, evaluate "
           "%.1f, back up %.1f: %.40s\n",
           1e3 * took / count, nodes / count / 1e6, all_rounds / count, full_depth / count,
           depth / count, 1e3 * profile.seconds[GROWTH_SHARE] / count,
           1e3 * profile.seconds[GROWTH_EVALUATE] / count,
           1e3 * profile.seconds[GROWTH_BACK_UP] / count, setting);
}

static void nudge(const float *from, const float *signs, double times) {
    for (int i = 0; i < CONSTANTS; i++) {
        float step = (float)times * signs[i] * constants[i].nudge;
        *constant(i) = constants[i].scaled ? from[i] * expf(step) : from[i] + step;
    }
}

/* Simultaneous perturbation: each step searches a batch with all constants nudged one way, and
 * then the other. */
static void tune(double seconds, double budget) {
    float values[CONSTANTS], signs[CONSTANTS];
    double start = omp_get_wtime(), done;
    uint64_t seed = (uint64_t)(start * 1000);
    int steps = 0;
    for (; (done = (omp_get_wtime() - start) / seconds) < 1 && !failure.status; steps++) {
        for (int i = 0; i < CONSTANTS; i++)
            values[i] = *constant(i), signs[i] = random_below(&seed, 2) ? 1 : -1;
        nudge(values, signs, 1);
        double worse = log(try_batch(~seed, budget).loss);
        nudge(values, signs, -1);
        worse -= log(try_batch(~seed, budget).loss);
        nudge(values, signs, -fmax(fmin(worse, 0.15), -0.15) * 2.5 * (1 - 0.8 * done));
    }
    fprintf(stderr, "%d steps on %s\n", steps, searcher->device.name);
    for (int i = 0; i < CONSTANTS; i++)
        printf("%s=%.3g%c", constants[i].name, *constant(i), i + 1 < CONSTANTS ? ',' : '\n');
}

static void run(FILE *file, const char *mode, double amount, double budget, char **settings) {
    float shipped[CONSTANTS];
    for (int i = 0; i < CONSTANTS; i++)
        shipped[i] = *constant(i);
    game_count = (int)fread(games, sizeof *games, MAX_GAMES, file);
    if (!strcmp(mode, "label")) {
        for (double end = omp_get_wtime() + amount; omp_get_wtime() < end && !failure.status;)
            label_batch(file, budget);
        printf("%d games\n", game_count);
    } else if (game_count < BATCH) {
        failure_set(&failure, STATUS_INPUT, "label some games first");
    } else if (!strcmp(mode, "tune")) {
        if (set_constants(shipped, *settings ? *settings : ""))
            tune(amount, budget);
    } else {
        for (; *settings && set_constants(shipped, *settings); settings++)
            (strcmp(mode, "time") ? try_setting : time_searches)(*settings, (int)amount, budget);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc > 4 ? fopen(argv[1], "a+b") : NULL;
    if (!file) {
        fputs("usage: temper FILE label|tune|try|time AMOUNT SIZE [SETTING...]\n", stderr);
        return STATUS_INPUT;
    }
    Device device;
    if (device_open(DEVICE_AUTO, &device, &failure) && weights_network(&network, &failure))
        searcher = searcher_open(&(SearchSetup){&device, SEARCH_ROUNDS, 0, 0}, &failure);
    if (searcher && searcher_prepare(searcher, 8, 8, &failure) &&
        grower_begin(searcher, network, &failure))
        run(file, argv[2], strtod(argv[3], NULL), strtod(argv[4], NULL), argv + 5);
    if (failure.status)
        fprintf(stderr, "temper: %s\n", failure.message);
    searcher_close(searcher);
    fclose(file);
    return (int)failure.status;
}
