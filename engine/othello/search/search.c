/* Iterative deepening: which passes a search makes, and the result that they leave. */
#include <omp.h>

#include "engine/othello/search/pvs.h"
#include "engine/othello/search/tree_summary.h"
#include "engine/othello/search/weights.h"
#include "kernels/othello/bounds.h"

enum {
    MAX_PASSES = BOARD_MAX_SQUARES + SELECTIVITY_NONE + 1,
    SELECTIVE_DEPTH = 7,      /* shallower passes prune nothing on a guess */
    SELECTIVE_EMPTIES = 16,   /* and nearer endings need no rehearsal */
    END_IN_REACH = 10,        /* plies: solving costs about as much as stopping this short of it */
    ROUNDS_END_IN_REACH = 16, /* a pass takes its rounds however shallow it is */
    ROUNDS_FIRST_DEPTH = 4,   /* shallower ones take as many rounds, and tell less */
};

static int find_mirror(const RootSearch *root_search, int square) {
    const Position *root = &root_search->root;
    for (int symmetry = 1; symmetry < position_symmetries(root); symmetry++) {
        int image = position_turn_move(root, symmetry, square);
        for (int i = 0; i < root_search->move_count; i++) {
            if (root_search->moves[i].move != image || root_search->moves[i].mirror_of >= 0)
                continue;
            Position turned = position_turn(root, symmetry);
            if (position_equal(&turned, root))
                return i;
        }
    }
    return -1;
}

/* The evaluation's word on each move orders the first pass, and is the answer if none finishes. */
static void list_moves(RootSearch *root_search) {
    Pvs pvs = {
        .model = root_search->searcher->model, .threads = 1, .network = root_search->network};
    for (Squares squares = position_moves(&root_search->root); squares;) {
        int square = squares_take(&squares);
        RootMove move = {.move = square, .mirror_of = find_mirror(root_search, square), .node = -1};
        Position after = root_search_after(root_search, &move);
        int value = -pvs_methods(&pvs.model)
                         ->value(&pvs, &after, -root_search->area, root_search->area,
                                 (Pass){0, SELECTIVITY_NONE});
        move.bounds =
            entry_news(root_search->area, value, value, position_over(&after), value * WEIGHT_UNIT);
        if (move.mirror_of >= 0)
            move.bounds = root_search->moves[move.mirror_of].bounds;
        root_search->moves[root_search->move_count] = move;
        if (move.bounds.lower > root_search->moves[root_search->best].bounds.lower)
            root_search->best = root_search->move_count;
        root_search->move_count++;
    }
}

/* A search that may be cut short needs an answer at every moment. */
static bool is_anytime(const SearchRequest *request) {
    return request->seconds > 0 || request->progress;
}

/* With a clock and no depth to keep to, the rounds of an 8x8 board go best first. */
static bool goes_best_first(const RootSearch *root_search) {
    const SearchRequest *request = root_search->request;
    return root_search->searcher->method == SEARCH_ROUNDS && request->seconds > 0 &&
           request->depth <= 0 && !request->short_of_proof && !request->patterns_only &&
           !request->run && root_search->empties > SELECTIVE_EMPTIES &&
           root_search->root.width == 8 && root_search->root.height == 8;
}

/* A solve makes shallow passes only to order its moves, and the patterns do for that. */
static bool wants_network(const RootSearch *root_search) {
    const SearchRequest *request = root_search->request;
    bool short_of_end = request->depth > 0
                            ? request->depth < root_search->empties
                            : is_anytime(request) && root_search->empties > SELECTIVE_EMPTIES;
    return goes_best_first(root_search) ||
           (short_of_end && !request->patterns_only &&
            root_search->searcher->method == SEARCH_TUNED && root_search->root.width == 8 &&
            root_search->root.height == 8);
}

static int plan_passes(const RootSearch *root_search, Pass *passes) {
    const SearchRequest *request = root_search->request;
    const Searcher *searcher = root_search->searcher;
    int empties = root_search->empties, count = 0;
    int goal = request->depth > 0 ? smaller(request->depth, empties) : empties;
    bool plain = searcher->method == SEARCH_PLAIN, rounds = searcher->method == SEARCH_ROUNDS;
    bool anytime = is_anytime(request) && !goes_best_first(root_search);
    int reach = rounds ? clamped(40 - empties, END_IN_REACH, ROUNDS_END_IN_REACH) : END_IN_REACH;
    int last = goal < empties ? goal : empties - reach;
    if (rounds && !anytime && goal == empties)
        last = searcher->steering.presearch ? empties - (int)searcher->steering.presearch : 0;
    int stride = rounds ? 2 : 1, first = rounds ? ROUNDS_FIRST_DEPTH + last % 2 : 2;
    if (goal < empties)
        first = plain && !anytime ? goal : smaller(first, goal);
    for (int depth = first; depth <= last && (anytime || !plain || goal < empties); depth += stride)
        passes[count++] =
            (Pass){depth, plain || depth < SELECTIVE_DEPTH ? SELECTIVITY_NONE : SELECTIVITY_USUAL};
    if (goal < empties)
        return count;
    int rehearse = rounds && !anytime ? (int)searcher->steering.rehearse
                   : rounds           ? SELECTIVE_EMPTIES + 9
                                      : SELECTIVE_EMPTIES;
    static const int later[SELECTIVITY_NONE] = {[SELECTIVITY_USUAL] = 8, [SELECTIVITY_WARY] = 14};
    int final = SELECTIVITY_NONE - (plain ? 0 : clamped(request->short_of_proof, 0, 3));
    for (int selectivity = SELECTIVITY_BOLD; selectivity < SELECTIVITY_NONE; selectivity++)
        if (!plain && selectivity < final && empties >= rehearse + later[selectivity])
            passes[count++] = (Pass){empties, selectivity};
    passes[count++] = (Pass){empties, final};
    return count;
}

/* Only proofs and guesses carry over. */
static void begin_pass(RootSearch *root_search, Pass pass) {
    root_search->pass = pass;
    searcher_widen(root_search->searcher,
                   root_search_to_end(root_search) ? pass.depth - 3 : pass.depth + 2);
    root_search->line_length = root_search->plies = 0;
    root_search->question = SEARCH_NO_QUESTION;
    for (RootMove *move = root_search->moves; move < root_search->moves + root_search->move_count;
         move++) {
        move->bounds.lower = move->bounds.proof_lower;
        move->bounds.upper = move->bounds.proof_upper;
        move->nodes += move->pass_nodes, move->leaves += move->pass_leaves;
        move->pass_nodes = move->pass_leaves = move->round_leaves = 0;
    }
}

/* An unfinished pass still counts if it has shown a move to beat the last pass's best. */
static void record_improvement(RootSearch *root_search, int old_best) {
    if (root_search->request->every_move || root_search->passed ||
        root_search->moves[root_search->best].bounds.lower <=
            root_search->moves[old_best].bounds.upper)
        return;
    SearchResult *result = root_search->result;
    int depth = result->depth, full_depth = result->full_depth, confidence = result->confidence;
    root_search_record(root_search);
    result->depth = depth, result->full_depth = full_depth, result->confidence = confidence;
}

static bool all_proved(const RootSearch *root_search) {
    bool proved = root_search->result->proof;
    for (int i = 0; i < root_search->move_count && root_search->request->every_move; i++)
        proved &=
            root_search->moves[i].bounds.proof_lower == root_search->moves[i].bounds.proof_upper;
    return proved;
}

static void deepen(RootSearch *root_search) {
    static const struct {
        bool (*run)(RootSearch *root_search);
        SearchPhase last_phase;
    } methods[] = {
        [SEARCH_PLAIN] = {plain_pass, SEARCH_PHASE_LEAVES},
        [SEARCH_TUNED] = {threads_pass, SEARCH_PHASE_THREADS},
        [SEARCH_ROUNDS] = {rounds_pass, SEARCH_PHASE_BACK_UP},
    };
    SearchMethod method = root_search->searcher->method;
    Pass passes[MAX_PASSES];
    int count = plan_passes(root_search, passes);
    for (int i = 0; i < count && (i == 0 || !all_proved(root_search)); i++) {
        int old_best = root_search->best;
        begin_pass(root_search, passes[i]);
        if (i == 0 && root_search->request->run && !tree_summary_begin_run(root_search))
            return;
        if (!methods[method].run(root_search)) {
            record_improvement(root_search, old_best);
            break;
        }
        root_search_record(root_search);
        tree_summary_report(root_search, methods[method].last_phase, true);
    }
    tree_summary_report(root_search, methods[method].last_phase, false);
}

bool search_position(Searcher *searcher, const Position *position, const SearchRequest *request,
                     SearchResult *result, Failure *failure) {
    RootSearch root_search = {
        .searcher = searcher,
        .request = request,
        .result = result,
        .failure = failure,
        .root = *position,
        .area = position->width * position->height,
        .empties = position_empties(position),
        .start = omp_get_wtime(),
        .pass = {1, SELECTIVITY_NONE},
        .question = SEARCH_NO_QUESTION,
    };
    *result = (SearchResult){.move = MOVE_NONE,
                             .score = position_score(position, position->mover),
                             .proof = true,
                             .confidence = 100,
                             .nodes = 1};
    root_search.passed = position_play(&root_search.root, MOVE_PASS);
    if (squares_count(position_moves(&root_search.root)) > SEARCH_MAX_MOVES)
        return fail(failure, STATUS_INPUT, "the position has more than %d legal moves",
                    SEARCH_MAX_MOVES);
    if (!searcher_prepare(searcher, position->width, position->height, failure) ||
        (wants_network(&root_search) && !weights_network(&root_search.network, failure)))
        return false;
    list_moves(&root_search);
    if (root_search.move_count) {
        root_search_record(&root_search);
        if (!goes_best_first(&root_search) || best_first_search(&root_search))
            deepen(&root_search);
    } else if (request->run) {
        tree_summary_begin_run(&root_search);
    }
    return failure->status == STATUS_OK;
}

Snippet search_depth_text(int full_depth, int depth) {
    return full_depth < depth ? snippet_of("%d-%d", full_depth, depth) : snippet_of("%d", depth);
}
