/* Turns the top of the device's tree into the SearchTree that people look at, and shows
 * it to the run after each launch, or to the progress callback. */
#include "engine/othello/search/tree_summary.h"

#include <omp.h>

#include "engine/othello/search/minimax.h"
#include "engine/othello/search/verdicts.h"
#include "kernels/othello/bounds.h"

#define MINIMAX_COUNTABLE 3e6
#define SECONDS_BETWEEN_REPORTS 0.05

/* Where a row comes from. */
typedef struct {
    int node;    /* in the device's tree, or -1 */
    int earlier; /* in the last summary of this pass, or -1 */
    int ply;
} Source;

typedef struct {
    RootSearch *root_search;
    SearchTree *tree;
    /* A round lays out only what it searches. The rest is kept from the last summary. */
    SearchTree earlier;
    Source sources[SEARCH_TOP_NODES];
} TreeSummary;

static int64_t saturated(double count) {
    return count < 0x1p63 ? (int64_t)count : INT64_MAX;
}

static void measure_minimax(RootSearch *root_search) {
    int depth = smaller(root_search->pass.depth, root_search->empties);
    if (root_search->minimax_depth == depth)
        return;
    root_search->minimax_depth = depth;
    double total = 0;
    for (int i = 0; i < root_search->move_count; i++) {
        Position after = root_search_after(root_search, root_search->moves + i);
        root_search->moves[i].minimax =
            root_search->moves[i].mirror_of < 0 ? minimax_estimate(&after, depth - 1) : 0;
        total += root_search->moves[i].minimax;
    }
    /* Few positions of an ending are on the last ply, where counting is cheap. A search that is
     * played against, not watched, has no time to spare. */
    double cost =
        total * (root_search_to_end(root_search) ? 8 : 1) * (root_search->request->run ? 1 : 400);
    root_search->minimax_counted = cost < MINIMAX_COUNTABLE;
    for (int i = 0; i < root_search->move_count && root_search->minimax_counted; i++) {
        Position after = root_search_after(root_search, root_search->moves + i);
        if (root_search->moves[i].mirror_of < 0)
            root_search->moves[i].minimax = minimax_count(&after, depth - 1);
    }
}

static SearchBranch *add_row(TreeSummary *tree_summary, int parent, int move, Color player,
                             int node) {
    SearchTree *tree = tree_summary->tree;
    int row = (int)tree->summary.rows++;
    SearchBranch *above = tree->top + parent;
    Source source = tree_summary->sources[parent];
    const SearchBranch *was =
        source.earlier < 0 ? NULL : tree_summary->earlier.top + source.earlier;
    int earlier = was && above->count < was->count ? (int)(was->first + above->count) : -1;
    tree_summary->sources[row] = (Source){node, earlier, source.ply + 1};
    above->first = row - above->count++;
    tree->top[row] = (SearchBranch){.parent = parent, .move = move, .player = player};
    return tree->top + row;
}

static void set_bounds(SearchBranch *branch, TreeEntry bounds) {
    branch->lower = (int)bounds.lower, branch->upper = (int)bounds.upper;
    branch->guess = clamped(whole_discs(bounds.guess), bounds.lower, bounds.upper);
}

static bool is_plain(const TreeSummary *tree_summary) {
    return tree_summary->root_search->searcher->method == SEARCH_PLAIN;
}

static int64_t leaves_of_earlier_rounds(const TreeSummary *tree_summary,
                                        const SearchBranch *branch) {
    int row = tree_summary->sources[branch - tree_summary->tree->top].earlier;
    if (row < 0)
        return 0;
    const SearchBranch *was = tree_summary->earlier.top + row;
    bool same_round = tree_summary->earlier.summary.round == tree_summary->tree->summary.round;
    return was->all_leaves - (same_round ? was->leaves : 0);
}

/* The plain search counts leaves over a pass, and the other over a round. */
static void set_work(const TreeSummary *tree_summary, SearchBranch *branch, TreeNode link) {
    int64_t earlier = leaves_of_earlier_rounds(tree_summary, branch);
    branch->all_leaves = link.leaves + (is_plain(tree_summary) ? 0 : earlier);
    branch->leaves = branch->all_leaves - earlier;
    bool active = is_plain(tree_summary) ? branch->leaves > 0 : link.role != ROLE_IDLE;
    branch->state = active ? BRANCH_SEARCHING : BRANCH_WAITING;
}

static void add_root_move(TreeSummary *tree_summary, const RootMove *move) {
    const RootSearch *root_search = tree_summary->root_search;
    const Searcher *searcher = root_search->searcher;
    bool under_root = is_plain(tree_summary) || !root_search->request->every_move;
    int node = root_search->plies > under_root ? move->node : -1;
    SearchBranch *branch = add_row(tree_summary, 0, move->move, root_search->root.mover, node);
    if (move->mirror_of >= 0) {
        *branch = tree_summary->tree->top[1 + move->mirror_of];
        branch->move = move->move;
        branch->state = BRANCH_MIRROR, branch->because = 1 + move->mirror_of;
        branch->leaves = branch->all_leaves = branch->nodes = branch->minimax = 0;
        return;
    }
    branch->state = move->searching ? BRANCH_SEARCHING : BRANCH_WAITING;
    branch->all_leaves = (int64_t)move->pass_leaves;
    branch->nodes = (int64_t)move->pass_nodes;
    branch->minimax = saturated(move->minimax);
    if (node < 0) {
        set_bounds(branch, move->bounds);
        return;
    }
    /* In the middle of a round, a move's node is fresher than its RootMove. */
    TreeNode link = searcher->links[node];
    set_bounds(branch, entry_updated(move->bounds, entry_opposed(searcher->entries[node])));
    set_work(tree_summary, branch, link);
    if (is_plain(tree_summary)) {
        branch->nodes = (int64_t)link.work;
        return;
    }
    const SearchSummary *summary = &tree_summary->tree->summary;
    bool uncounted = summary->phase != SEARCH_PHASE_BACK_UP || summary->ply >= 0;
    branch->all_leaves = (int64_t)move->pass_leaves + (uncounted ? link.leaves : 0);
    branch->nodes += uncounted ? (int64_t)link.work : 0;
}

/* How many of the device's nodes are made, and copied to the host. */
static int nodes_at_hand(const RootSearch *root_search) {
    const TreeCounts *counts = &root_search->searcher->counts;
    int last = root_search->plies - 1;
    return smaller(counts->start[last] + counts_size(counts, last), SEARCHER_TOP_NODES);
}

static bool add_fresh_children(TreeSummary *tree_summary, int row) {
    const RootSearch *root_search = tree_summary->root_search;
    const Searcher *searcher = root_search->searcher;
    if (tree_summary->sources[row].node < 0)
        return false;
    TreeNode link = searcher->links[tree_summary->sources[row].node];
    if (link.role != ROLE_INNER || link.first + link.count > nodes_at_hand(root_search) ||
        tree_summary->tree->summary.rows + link.count > SEARCH_TOP_NODES)
        return false;
    Color last = (Color)tree_summary->tree->top[row].player;
    Color player = link.passed ? last : color_other(last);
    for (int node = link.first; node < link.first + link.count; node++) {
        TreeNode child = searcher->links[node];
        bool repeat = child.role == ROLE_REPEAT && child.first < SEARCHER_TOP_NODES;
        TreeEntry entry = searcher->entries[repeat ? child.first : node];
        SearchBranch *branch = add_row(tree_summary, row, child.move, player, node);
        set_bounds(branch, player == root_search->root.mover ? entry_opposed(entry) : entry);
        set_work(tree_summary, branch, child);
    }
    return true;
}

static void add_earlier_children(TreeSummary *tree_summary, int row) {
    if (tree_summary->sources[row].earlier < 0)
        return;
    const SearchBranch *above = tree_summary->earlier.top + tree_summary->sources[row].earlier;
    if (tree_summary->tree->summary.rows + above->count > SEARCH_TOP_NODES)
        return;
    for (int64_t i = 0; i < above->count; i++) {
        const SearchBranch *was = tree_summary->earlier.top + above->first + i;
        SearchBranch *branch = add_row(tree_summary, row, (int)was->move, (Color)was->player, -1);
        branch->lower = was->lower, branch->upper = was->upper, branch->guess = was->guess;
        branch->all_leaves = was->all_leaves;
    }
}

/* Row 0 sums up the root's moves. */
static void complete_root(const RootSearch *root_search, SearchTree *tree) {
    SearchBranch *top = tree->top;
    SearchSummary *summary = &tree->summary;
    double minimax = 1;
    top->lower = top->upper = top->guess =
        top->count ? -root_search->area
                   : position_score(&root_search->root, root_search->root.mover);
    top->nodes = 1;
    for (int row = 1; row <= top->count; row++) {
        top->lower = larger((int)top->lower, (int)top[row].lower);
        top->upper = larger((int)top->upper, (int)top[row].upper);
        top->guess = larger((int)top->guess, (int)top[row].guess);
        top->leaves += top[row].leaves, top->all_leaves += top[row].all_leaves;
        top->nodes += top[row].nodes;
        minimax += root_search->moves[row - 1].minimax;
        summary->all_nodes += (int64_t)root_search->moves[row - 1].nodes;
    }
    for (int ply = 0; ply < root_search->plies; ply++)
        summary->kept += counts_size(&root_search->searcher->counts, ply);
    /* Nodes that are only laid out are in no move's count yet. */
    summary->nodes = top->nodes > summary->kept ? top->nodes : summary->kept;
    summary->all_nodes += summary->nodes;
    summary->minimax = top->minimax = saturated(minimax);
}

static int64_t count_jobs(const TreeSummary *tree_summary, SearchPhase phase) {
    const RootSearch *root_search = tree_summary->root_search;
    const TreeCounts *counts = &root_search->searcher->counts;
    if (!root_search->plies)
        return 0;
    if (!is_plain(tree_summary))
        return counts->jobs;
    return phase == SEARCH_PHASE_SPLIT ? counts_size(counts, root_search->plies - 1)
                                       : tree_summary->tree->top->leaves;
}

bool tree_summary_draw(RootSearch *root_search, SearchPhase phase, int ply) {
    Searcher *searcher = root_search->searcher;
    if (root_search->plies && !searcher_read(searcher, SEARCHER_TOP_NODES, root_search->failure))
        return false;
    SearchTree *tree = &searcher->tree_summary;
    TreeSummary tree_summary = {root_search, tree, *tree, {{-1, -1, 0}}};
    int last_depth = root_search->minimax_depth;
    int confidence = selectivity_confidence(root_search->pass.selectivity);
    measure_minimax(root_search);
    if (last_depth && last_depth == root_search->minimax_depth &&
        tree->summary.confidence == confidence)
        tree_summary.sources->earlier = 0;
    memset(tree, 0, sizeof *tree);
    tree->summary = (SearchSummary){
        .mover = root_search->root.mover,
        .passed = root_search->passed,
        .empties = root_search->empties,
        .depth = root_search->minimax_depth,
        .confidence = confidence,
        .round = (int64_t)root_search->rounds,
        .phase = phase,
        .ply = ply,
        .question = root_search->question,
        .freed = (int64_t)root_search->freed,
        .minimax_counted = root_search->minimax_counted,
        .rows = 1,
    };
    *tree->top = (SearchBranch){.parent = -1, .move = MOVE_NONE, .player = NOBODY};
    for (int i = 0; i < root_search->move_count; i++)
        add_root_move(&tree_summary, root_search->moves + i);
    for (int row = 1; row < tree->summary.rows; row++)
        if (tree_summary.sources[row].ply < SEARCH_TOP_PLIES &&
            !add_fresh_children(&tree_summary, row))
            add_earlier_children(&tree_summary, row);
    complete_root(root_search, tree);
    if (ply >= 0 && root_search->plies) {
        tree->summary.ply_size = counts_size(&searcher->counts, ply);
        tree->summary.next_size = counts_size(&searcher->counts, ply + 1);
    }
    tree->summary.leaves = count_jobs(&tree_summary, phase);
    tree->summary.best = root_search->move_count ? 1 + root_search->best : 0;
    verdicts_give(tree, root_search->area, root_search->request->every_move);
    return true;
}

bool tree_summary_begin_run(RootSearch *root_search) {
    Searcher *searcher = root_search->searcher;
    Run *run = root_search->request->run;
    const Position *root = &root_search->root;
    for (int i = 0; i < root_search->area; i++)
        searcher->board[i] =
            (uint8_t)position_at(root, square_at(i % root->width, i / root->width));
    const size_t word = sizeof(int64_t);
    const Buffer shown[] = {
        buffer_of("board", ELEMENT_U8, (size_t)root->height, (size_t)root->width, searcher->board),
        buffer_of("summary", ELEMENT_I64, 1, sizeof(SearchSummary) / word,
                  &searcher->tree_summary.summary),
        buffer_of("top", ELEMENT_I64, SEARCH_TOP_NODES, sizeof(SearchBranch) / word,
                  searcher->tree_summary.top),
    };
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        run_show(run, shown + i, false);
    SearchPhase phase = SEARCH_PHASE_THREADS;
    if (searcher->method != SEARCH_TUNED) {
        const Tree *tree = &searcher->tree;
        run_show(
            run,
            (Buffer[]){buffer_of("ply sizes", ELEMENT_I32, 1, TREE_MAX_PLIES, tree->counts->asked)},
            searcher->device.gpu);
        run_show(run,
                 (Buffer[]){buffer_of("entries", ELEMENT_I8, SEARCHER_TOP_NODES, sizeof(TreeEntry),
                                      tree->entries)},
                 searcher->device.gpu);
        phase = searcher->method == SEARCH_PLAIN ? SEARCH_PHASE_SPLIT : SEARCH_PHASE_EXPAND;
    }
    bool begun = tree_summary_draw(root_search, phase, -1) && run_begin(run);
    root_search->start = omp_get_wtime();
    return begun;
}

static const struct {
    const char *kernel;
    SearchPhase phase;
} steps[] = {
    [STEP_EXPAND] = {"rounds_expand", SEARCH_PHASE_EXPAND},
    [STEP_CHOOSE] = {"rounds_choose", SEARCH_PHASE_CHOOSE},
    [STEP_SOLVE_LEAVES] = {"rounds_solve_leaves", SEARCH_PHASE_LEAVES},
    [STEP_SEARCH_LEAVES] = {"rounds_search_leaves", SEARCH_PHASE_LEAVES},
    [STEP_BACK_UP] = {"rounds_back_up", SEARCH_PHASE_BACK_UP},
    [STEP_LINE] = {"rounds_line", SEARCH_PHASE_BACK_UP},
    [STEP_PLAIN_PLANT] = {"plain_plant", SEARCH_PHASE_SPLIT},
    [STEP_PLAIN_SPLIT] = {"plain_split", SEARCH_PHASE_SPLIT},
    [STEP_PLAIN_SEARCH] = {"plain_search", SEARCH_PHASE_LEAVES},
};

bool tree_summary_launch(RootSearch *root_search, TreeStep step, int ply, int blocks) {
    Searcher *searcher = root_search->searcher;
    Run *run = root_search->request->run;
    int block = step == STEP_SOLVE_LEAVES ? searcher->tree.solver_block : TREE_BLOCK;
    Launch launch = {steps[step].kernel,
                     {{(uint32_t)blocks, 1, 1}, {(uint32_t)block, 1, 1}},
                     {{"ply", ply}},
                     (int)root_search->rounds,
                     (int)steps[step].phase};
    if (run && !run_launch(run, &launch))
        return false;
    searcher->kernels->launch(step, &searcher->tree, ply, blocks);
    if (step == STEP_EXPAND || step == STEP_PLAIN_PLANT || step == STEP_PLAIN_SPLIT)
        root_search->plies = ply + 1 + (step == STEP_PLAIN_SPLIT);
    if (!run)
        return true;
    run_stop_clock(run);
    bool whole = steps[step].phase == SEARCH_PHASE_LEAVES || step == STEP_LINE;
    double paused = omp_get_wtime();
    bool going = (!run_watched(run) ||
                  tree_summary_draw(root_search, steps[step].phase, whole ? -1 : ply)) &&
                 run_launched(run);
    root_search->start += omp_get_wtime() - paused; /* a viewer's time is not the search's */
    return going;
}

bool tree_summary_due(const RootSearch *root_search) {
    return root_search->request->progress &&
           omp_get_wtime() - root_search->last_report >= SECONDS_BETWEEN_REPORTS;
}

void tree_summary_report(RootSearch *root_search, SearchPhase phase, bool now) {
    const SearchRequest *request = root_search->request;
    double time = omp_get_wtime();
    root_search->result->nodes = root_search_nodes(root_search);
    root_search->result->rounds = root_search->rounds;
    root_search->result->seconds = time - root_search->start;
    if (!request->progress || (!now && !tree_summary_due(root_search)))
        return;
    root_search->last_report = time;
    if (tree_summary_draw(root_search, phase, -1))
        request->progress(request->context, root_search->result,
                          &root_search->searcher->tree_summary);
}
