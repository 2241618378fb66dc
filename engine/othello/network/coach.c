/* Playing and fitting in turns, so that each batch of games is labelled by a better network. */
#include "engine/othello/network/coach.h"

#include <stdlib.h>

#include "engine/othello/network/learner.h"
#include "engine/othello/search/grower.h"
#include "kernels/othello/learning/self_play.h"

enum {
    ALL_GAMES = 3 << 20,
    BATCH_GAMES = 1 << 16,
    LEAST_BATCHES = 4,
    MAX_WARPS = 64,           /* for each head, in a step of descent */
    CHECKED_GAMES = 4096,     /* of a batch, on which the errors are measured */
    BYTES_PER_GAME = 1 << 16, /* for the search */
};
/* Examples drawn after a batch for each new one, and in the last fit for each of all. */
enum { VISITS = 2, LAST_VISITS = 4 };
/* Rounds of the search for each move: in the games that are learned from, and in better ones. */
enum { QUICK_ROUNDS = 6, CAREFUL_ROUNDS = 24 };
#define RATE 0.005f
#define FREEZING_FROM 0.7f /* of the last fit's steps */
/* An unused embedding decays by e in so many passes over the examples. */
#define MEMORY_EPOCHS 0.6f

typedef struct {
    const CoachSetup *setup;
    Searcher *searcher;
    Learning learning;
    Learner *learner; /* a copy on the host */
    Network *network;
    Example checked[CHECKED_GAMES][GAME_EXAMPLES];
    int batch;
    CoachNews news;
    Failure *failure;
} Coach;

static size_t lay_out(Coach *coach, Block block) {
    Learning *learning = &coach->learning;
    learning->learner = block_take(&block, sizeof(Learner));
    learning->gradient = block_take(&block, sizeof(Learner));
    learning->mean = block_take(&block, sizeof(Learner));
    learning->square = block_take(&block, sizeof(Learner));
    learning->examples = block_take(&block, (size_t)coach->news.all_games * sizeof *coach->checked);
    return block.used;
}

static void launch(const Device *device, LearnStep step, const Learning *learning) {
#if WARPWALK_CUDA
    if (device->gpu) {
        learning_gpu(step, learning);
        return;
    }
#endif
    (void)device;
    learning_cpu(step, learning);
}

bool coach_play(Grower *grower, Learning *learning, int rounds, Failure *failure) {
    const Device *device = &grower->searcher->device;
    learning->growth = grower->growth;
    learning->hindsight = 0.75f;
    launch(device, LEARN_BEGIN, learning);
    for (learning->empties = GAME_EXAMPLES; learning->empties > 0; learning->empties--) {
        for (int round = 0; round < rounds; round++) {
            learning->quota = (float)smaller(1 + 2 * round, 2 * rounds - 4);
            launch(device, LEARN_ASK, learning);
            if (!grower_launch(grower, failure))
                return false;
        }
        launch(device, LEARN_MOVE, learning);
        grower->growth.table.age++;
    }
    return true;
}

void coach_descend(const Device *device, Learning *learning, int steps, float rate, bool last) {
    enum { WARM_UP_STEPS = 20, LEAST_EPOCH = 500 };
    float epoch = (float)learning->games / (float)(learning->warps * EXAMPLES_AT_ONCE);
    learning->decay = 1 / (rate * MEMORY_EPOCHS * fmaxf(epoch, LEAST_EPOCH));
    learning->eps = 0.1f, learning->head_rate = 0.3f;
    for (int step = 0; step < steps; step++) {
        float done = (float)step / (float)steps;
        learning->rate = rate * fminf(1 - done, (float)(step + 1) / WARM_UP_STEPS);
        learning->frozen = last ? (done - FREEZING_FROM) / (1 - FREEZING_FROM) : 0;
        learning->seed = scrambled(learning->seed + 1);
        launch(device, LEARN_GATHER, learning);
        launch(device, LEARN_DESCEND, learning);
    }
}

/* Plays the last `games` of those so far. The search forgets what the last network told it. */
static bool play(Coach *coach, int games, int rounds) {
    if (!searcher_forget(coach->searcher, 8, 8, coach->failure))
        return false;
    Grower *grower = grower_begin(coach->searcher, coach->network, coach->failure);
    if (!grower)
        return false;
    grower->growth.temper.tempo = 0; /* it undoes some of a calibration that is yet to come */
    coach->learning.first_game = coach->news.games - games, coach->learning.games = games;
    return coach_play(grower, &coach->learning, rounds, coach->failure);
}

static int checked_games(const Coach *coach) {
    return smaller(coach->batch, CHECKED_GAMES);
}

/* On the last games of the batch. */
static bool check_batch(Coach *coach) {
    size_t games = (size_t)checked_games(coach);
    if (!storage_copy(coach->setup->device, coach->checked,
                      coach->learning.examples +
                          ((size_t)coach->news.games - games) * GAME_EXAMPLES,
                      games * sizeof *coach->checked, coach->failure))
        return false;
    double patterns = 0, network = 0, count = 0;
#pragma omp parallel for reduction(+ : patterns, network, count)
    for (size_t i = 0; i < games * GAME_EXAMPLES; i++) {
        const Example *example = &coach->checked[i / GAME_EXAMPLES][i % GAME_EXAMPLES];
        if (!example->board.mine)
            continue;
        double label = (double)example->label * WEIGHT_UNIT / TWIG_UNIT;
        int value = network_refine(coach->network, example->board,
                                   board_moves(example->board, ~(Bits)0), example->patterns[0]);
        patterns += pow(label - example->patterns[0], 2);
        network += pow(label - value, 2), count++;
    }
    coach->news.patterns_error = sqrt(patterns / count) / WEIGHT_UNIT;
    coach->news.network_error = sqrt(network / count) / WEIGHT_UNIT;
    if (coach->setup->progress)
        coach->setup->progress(coach->setup->context, &coach->news);
    return true;
}

/* Draws about `games` games' worth of examples. The oldest have the worst labels, and are left
 * out, as are those that are checked. The rate falls to nothing, to shed the noise. */
static bool fit(Coach *coach, double games, bool last) {
    Learning *learning = &coach->learning;
    learning->first_game = coach->news.games / 8;
    learning->games = larger(coach->news.games - learning->first_game - checked_games(coach), 1);
    learning->warps = clamped(coach->batch / EXAMPLES_AT_ONCE, 1, MAX_WARPS);
    int steps = (int)ceil(games / (learning->warps * EXAMPLES_AT_ONCE));
    coach_descend(coach->setup->device, learning, steps, RATE, last);
    if (!storage_copy(coach->setup->device, coach->learner, learning->learner, sizeof(Learner),
                      coach->failure))
        return false;
    learner_round(coach->learner, coach->network);
    return true;
}

/* The value of a one-ply search, in WEIGHT_UNITs. */
static int glance(const Coach *coach, const Setting *setting, Board board) {
    int best = INT32_MIN;
    for (Bits moves = board_moves(board, ~(Bits)0); moves; moves &= moves - 1) {
        Bud bud = bud_of(board_play(board, bits_first(moves)));
        int value = bud.moves ? network_refine(coach->network, bud.board, bud.moves,
                                               evaluate_finely(setting, bud.board, bud.moves))
                              : WEIGHT_UNIT * board_score(bud.board, 64);
        best = larger(best, bud.passed ? value : -value);
    }
    return best;
}

/* A search picks the leaves whose errors favour the side that moved last. Each head gets the bonus
 * for its own mover that makes up for that, so odd and even depths agree better. Quick play sells
 * the mover short, so this needs careful games. */
static void calibrate(Coach *coach) {
    Setting setting = setting_of(coach->searcher->model);
#pragma omp parallel for schedule(dynamic)
    for (int empties = 2; empties <= GAME_EXAMPLES; empties++) {
        double excess = 0, count = 1;
        for (int game = 0; game < checked_games(coach); game++) {
            const Example *example = &coach->checked[game][empties - 1];
            if (!example->board.mine)
                continue;
            excess += glance(coach, &setting, example->board) -
                      (double)example->label * WEIGHT_UNIT / TWIG_UNIT;
            count++;
        }
        coach->network->heads[empties - 1].output_bias +=
            (int32_t)(excess / count * OUTPUT_ONE / CORRECTION_ONE);
    }
}

static bool train(Coach *coach) {
    learner_begin(coach->learner, coach->setup->seed);
    learner_round(coach->learner, coach->network);
    if (!storage_copy(coach->setup->device, coach->learning.learner, coach->learner,
                      sizeof(Learner), coach->failure))
        return false;
    while (coach->news.games < coach->news.all_games) {
        coach->news.games += coach->batch;
        if (!play(coach, coach->batch, QUICK_ROUNDS) || !check_batch(coach) ||
            !fit(coach, (double)VISITS * coach->batch, false))
            return false;
    }
    if (!fit(coach, (double)LAST_VISITS * coach->news.games, true) || !check_batch(coach) ||
        !play(coach, checked_games(coach), CAREFUL_ROUNDS) || !check_batch(coach))
        return false;
    calibrate(coach);
    return true;
}

static bool open_and_train(Coach *coach) {
    const Device *device = coach->setup->device;
    size_t bytes = lay_out(coach, (Block){0});
    size_t search_bytes = ((size_t)16 << 20) + (size_t)coach->batch * BYTES_PER_GAME;
    coach->searcher =
        searcher_open(&(SearchSetup){device, SEARCH_ROUNDS, search_bytes, 0}, coach->failure);
    char *memory = coach->searcher ? storage_allocate(device, bytes, coach->failure) : NULL;
    lay_out(coach, (Block){memory, 0});
    bool trained = memory && train(coach);
    storage_free(device, memory, bytes);
    searcher_close(coach->searcher);
    return trained;
}

bool coach_train(const CoachSetup *setup, Network *network, Failure *failure) {
    Coach *coach = calloc(1, sizeof *coach);
    Learner *learner = malloc(sizeof *learner);
    bool trained = false;
    if (coach && learner) {
        double games = ALL_GAMES * setup->effort;
        coach->setup = setup, coach->learner = learner, coach->network = network;
        coach->failure = failure;
        coach->learning.seed = scrambled(setup->seed);
        coach->batch = (int)fmin(ceil(games / LEAST_BATCHES), BATCH_GAMES);
        coach->news.all_games = (int)ceil(games / coach->batch) * coach->batch;
        trained = open_and_train(coach);
    } else {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
    }
    free(coach);
    free(learner);
    return trained;
}
