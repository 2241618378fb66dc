/* Turns the top of the device's tree into the SearchTree that people look at. */
#include "engine/search/inquiry.h"
#include "engine/search/minimax.h"
#include "kernels/othello/bounds.h"

#define MINIMAX_COUNTABLE 400000.0

/* What the outline needs of a row beside what it shows. */
typedef struct {
    int node, ply;
    int alpha, beta; /* the scores that still matter there */
} Place;

typedef struct {
    Inquiry *inquiry;
    SearchTree *tree;
    Place places[SEARCH_TOP_NODES];
    int rows;
} Outline;

static int64_t saturated(double count) {
    return count < 0x1p63 ? (int64_t)count : INT64_MAX;
}

static void measure_minimax(Inquiry *inquiry) {
    int depth = smaller(inquiry->pass.depth, inquiry->empties);
    if (inquiry->minimax_depth == depth)
        return;
    inquiry->minimax_depth = depth;
    double total = 0;
    for (int i = 0; i < inquiry->move_count; i++) {
        Position after = inquiry_after(inquiry, inquiry->moves + i);
        total += inquiry->moves[i].minimax = minimax_estimate(&after, depth - 1);
    }
    /* A search that is played against, not watched, has no time to spare for counting. */
    inquiry->minimax_counted = total < MINIMAX_COUNTABLE / (inquiry->request->run ? 1 : 50);
    for (int i = 0; i < inquiry->move_count && inquiry->minimax_counted; i++) {
        Position after = inquiry_after(inquiry, inquiry->moves + i);
        inquiry->moves[i].minimax = minimax_count(&after, depth - 1);
    }
}

static SearchBranch *add_row(Outline *outline, int parent, int move, Color player, Entry bounds,
                             int node) {
    int row = outline->rows++;
    outline->places[row] = (Place){node, parent < 0 ? 0 : outline->places[parent].ply + 1, 0, 0};
    outline->tree->top[row] = (SearchBranch){
        .parent = parent,
        .move = move,
        .player = player,
        .lower = bounds.lower,
        .upper = bounds.upper,
        .guess = clamped(whole_discs(bounds.guess), bounds.lower, bounds.upper),
    };
    return outline->tree->top + row;
}

/* Gives the rows from `first` on, which are siblings, their windows and states. Each comes marked
 * as searching or waiting. */
static void judge_siblings(Outline *outline, int first) {
    SearchBranch *top = outline->tree->top;
    Place above = outline->places[top[first].parent];
    bool maximising = top[first].player == outline->inquiry->root.mover;
    bool rivals = above.ply > 0 || !outline->inquiry->request->every_move;
    for (int row = first; row < outline->rows; row++) {
        int alpha = above.alpha, beta = above.beta, rival = 0;
        for (int other = first; other < outline->rows && rivals; other++) {
            if (other != row && maximising && top[other].lower > alpha)
                alpha = (int)top[other].lower, rival = other;
            if (other != row && !maximising && top[other].upper < beta)
                beta = (int)top[other].upper, rival = other;
        }
        outline->places[row].alpha = alpha, outline->places[row].beta = beta;
        Place window = alpha < beta ? outline->places[row] : above;
        if (top[row].lower == top[row].upper || top[row].upper <= window.alpha ||
            top[row].lower >= window.beta)
            top[row].state = BRANCH_SEARCHED;
        else if (alpha >= beta)
            top[row].state = BRANCH_CUT, top[row].cut_by = rival;
    }
}

/* A move's node is fresher than its RootMove in the middle of a round. */
static void add_root_move(Outline *outline, const RootMove *move) {
    const Inquiry *inquiry = outline->inquiry;
    const Searcher *searcher = inquiry->searcher;
    const RootMove *original = move->mirror_of < 0 ? move : inquiry->moves + move->mirror_of;
    bool under_root = searcher->method == SEARCH_PLAIN || !inquiry->request->every_move;
    int node = inquiry->plies > under_root ? original->node : -1;
    Entry bounds = original->bounds;
    if (node >= 0)
        bounds = entry_updated(bounds, entry_opposed(searcher->entries[node]));
    SearchBranch *branch =
        add_row(outline, 0, move->move, inquiry->root.mover, bounds, move == original ? node : -1);
    bool active = node >= 0 ? searcher->links[node].role != ROLE_IDLE : original->searching;
    branch->state = active ? BRANCH_SEARCHING : BRANCH_WAITING;
    branch->leaves = (int64_t)move->round_leaves;
    branch->all_leaves = (int64_t)move->pass_leaves;
    branch->nodes = (int64_t)move->pass_nodes;
    branch->minimax = saturated(move->minimax);
    if (node >= 0 && move == original && searcher->method == SEARCH_PLAIN) {
        branch->leaves = branch->all_leaves = searcher->links[node].leaves;
        branch->nodes = (int64_t)searcher->links[node].work;
    } else if (node >= 0 && move == original && !move->round_leaves) {
        branch->all_leaves += branch->leaves = searcher->links[node].leaves;
        branch->nodes += searcher->links[node].leaves ? (int64_t)searcher->links[node].work : 0;
    }
}

static void add_children(Outline *outline, int row) {
    const Searcher *searcher = outline->inquiry->searcher;
    Place place = outline->places[row];
    if (place.node < 0 || place.ply >= SEARCH_TOP_PLIES || place.alpha >= place.beta)
        return;
    Link link = searcher->links[place.node];
    int laid_out = outline->inquiry->plies;
    int end = searcher->counts.start[laid_out - 1] + counts_size(&searcher->counts, laid_out - 1);
    if (link.role != ROLE_INNER || link.first + link.count > smaller(end, SEARCHER_TOP_NODES) ||
        outline->rows + link.count > SEARCH_TOP_NODES)
        return;
    Color last = (Color)outline->tree->top[row].player,
          player = link.passed ? last : color_other(last);
    int first = outline->rows;
    for (int node = link.first; node < link.first + link.count; node++) {
        Link child = searcher->links[node];
        Entry entry = searcher->entries[node];
        SearchBranch *branch =
            add_row(outline, row, child.move, player,
                    player == outline->inquiry->root.mover ? entry_opposed(entry) : entry, node);
        branch->state = child.role == ROLE_IDLE ? BRANCH_WAITING : BRANCH_SEARCHING;
        branch->leaves = branch->all_leaves = child.leaves;
    }
    judge_siblings(outline, first);
}

/* Row 0 sums up the root's moves. */
static void complete_root(Outline *outline, SearchSummary *summary) {
    SearchBranch *top = outline->tree->top;
    double minimax = 1;
    int best = outline->inquiry->best + 1;
    top->lower = top->upper = top->guess = -outline->inquiry->area;
    for (int row = 1; row <= outline->inquiry->move_count; row++) {
        top->lower = larger((int)top->lower, (int)top[row].lower);
        top->upper = larger((int)top->upper, (int)top[row].upper);
        top->guess = larger((int)top->guess, (int)top[row].guess);
        top->leaves += top[row].leaves, top->all_leaves += top[row].all_leaves;
        top->nodes += top[row].nodes;
        minimax += outline->inquiry->moves[row - 1].minimax;
        summary->all_nodes += (int64_t)outline->inquiry->moves[row - 1].nodes + top[row].nodes;
        best = top[row].lower > top[best].lower ? row : best;
    }
    top->state = top->lower >= top->upper ? BRANCH_SEARCHED : BRANCH_SEARCHING;
    summary->best = outline->inquiry->move_count ? best : 0;
    summary->nodes = top->nodes;
    summary->minimax = top->minimax = saturated(minimax);
}

bool outline_draw(Inquiry *inquiry, SearchPhase phase, int ply) {
    Searcher *searcher = inquiry->searcher;
    if (inquiry->plies && !searcher_read(searcher, SEARCHER_TOP_NODES, inquiry->failure))
        return false;
    measure_minimax(inquiry);
    memset(&searcher->outline, 0, sizeof searcher->outline);
    Outline outline = {.inquiry = inquiry, .tree = &searcher->outline};
    add_row(&outline, -1, MOVE_NONE, NOBODY, entry_blank(inquiry->area), -1);
    bool asking = inquiry->question != SEARCH_NO_QUESTION;
    outline.places->alpha = asking ? inquiry->question : -inquiry->area;
    outline.places->beta = asking ? inquiry->question + 1 : inquiry->area;
    for (int i = 0; i < inquiry->move_count; i++)
        add_root_move(&outline, inquiry->moves + i);
    if (inquiry->move_count)
        judge_siblings(&outline, 1);
    for (int row = 1; row < outline.rows; row++)
        add_children(&outline, row);

    SearchSummary *summary = &searcher->outline.summary;
    *summary = (SearchSummary){
        .mover = inquiry->root.mover,
        .empties = inquiry->empties,
        .depth = inquiry->minimax_depth,
        .confidence = selectivity_confidence(inquiry->pass.selectivity),
        .round = (int64_t)inquiry->rounds,
        .phase = phase,
        .ply = ply,
        .question = inquiry->question,
        .freed = (int64_t)inquiry->freed,
        .minimax_counted = inquiry->minimax_counted,
        .rows = outline.rows,
    };
    complete_root(&outline, summary);
    for (int level = 0; level < inquiry->plies; level++)
        summary->kept += counts_size(&searcher->counts, level);
    if (inquiry->plies)
        summary->leaves = searcher->method == SEARCH_PLAIN
                              ? counts_size(&searcher->counts, inquiry->plies - 1)
                              : searcher->counts.jobs;
    return true;
}

bool outline_begin_run(Inquiry *inquiry) {
    Searcher *searcher = inquiry->searcher;
    Run *run = inquiry->request->run;
    const Position *root = &inquiry->root;
    for (int i = 0; i < inquiry->area; i++)
        searcher->board[i] =
            (uint8_t)position_at(root, square_at(i % root->width, i / root->width));
    const size_t word = sizeof(int64_t);
    const Buffer shown[] = {
        {"board", ELEMENT_U8, (size_t)root->height, (size_t)root->width, searcher->board},
        {"summary", ELEMENT_I64, 1, sizeof(SearchSummary) / word, &searcher->outline.summary},
        {"top", ELEMENT_I64, SEARCH_TOP_NODES, sizeof(SearchBranch) / word, searcher->outline.top},
    };
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        run_show(run, shown + i, false);
    SearchPhase phase = SEARCH_PHASE_THREADS;
    if (searcher->method != SEARCH_TUNED) {
        const Tree *tree = &searcher->tree;
        run_show(run, &(Buffer){"ply sizes", ELEMENT_I32, 1, TREE_MAX_PLIES, tree->counts->asked},
                 searcher->device.gpu);
        run_show(run,
                 &(Buffer){"entries", ELEMENT_I8, SEARCHER_TOP_NODES, sizeof(Entry), tree->entries},
                 searcher->device.gpu);
        phase = searcher->method == SEARCH_PLAIN ? SEARCH_PHASE_SPLIT : SEARCH_PHASE_EXPAND;
    }
    return outline_draw(inquiry, phase, -1) && run_begin(run);
}
