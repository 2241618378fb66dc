/* Running a search for a viewer, and checking the frames of a saved one. */
#include "engine/search/watch.h"

#include "engine/search/searcher.h"

enum { WATCH_DEPTH = 6, WATCH_SOLVE_EMPTIES = 14, WATCH_MEMORY = 256 << 20 };

extern const char embedded_kernels_othello_plain_h[], embedded_kernels_othello_rounds_h[];

RunKind search_run_kind(const Searcher *searcher) {
    if (searcher->method == SEARCH_PLAIN)
        return (RunKind){"search", KERNEL_PLAIN, embedded_kernels_othello_plain_h};
    bool rounds = searcher->method == SEARCH_ROUNDS;
    return (RunKind){"search", KERNEL_TUNED, rounds ? embedded_kernels_othello_rounds_h : NULL};
}

bool search_run_job(const RunSetup *setup, const Job *job, Failure *failure) {
    const SearchJob *asked = job->other;
    SearchSetup search = {setup->device, job->kernel == KERNEL_PLAIN ? SEARCH_PLAIN : SEARCH_ROUNDS,
                          setup->memory ? setup->memory : WATCH_MEMORY, 0};
    Searcher *searcher = searcher_open(&search, failure);
    if (!searcher)
        return false;
    RunKind kind = search_run_kind(searcher);
    SearchRequest request = {
        .depth = asked->depth, .seconds = asked->seconds, .run = run_open(setup, &kind, failure)};
    if (!request.depth && !request.seconds &&
        position_empties(&asked->position) > WATCH_SOLVE_EMPTIES)
        request.depth = WATCH_DEPTH;
    SearchResult result;
    bool searched =
        request.run && search_position(searcher, &asked->position, &request, &result, failure);
    bool closed = request.run && run_close(request.run, NULL);
    searcher_close(searcher);
    return searched && closed;
}

static bool within(int64_t value, int64_t low, int64_t high) {
    return value >= low && value <= high;
}

static bool branch_sound(const SearchBranch *branch, int64_t row, int64_t rows) {
    return within(branch->parent, row ? 0 : -1, row - 1) &&
           within(branch->move, MOVE_NONE, BOARD_MAX_SQUARES - 1) &&
           within(branch->player, BLACK, NOBODY) &&
           within(branch->lower, -BOARD_MAX_SQUARES, BOARD_MAX_SQUARES) &&
           within(branch->upper, -BOARD_MAX_SQUARES, BOARD_MAX_SQUARES) &&
           within(branch->guess, -BOARD_MAX_SQUARES, BOARD_MAX_SQUARES) &&
           within(branch->state, BRANCH_WAITING, BRANCH_CUT) && within(branch->cut_by, 0, rows - 1);
}

bool search_check_frame(const Frame *frame) {
    const Buffer *board = frame_buffer(frame, "board");
    const SearchSummary *summary =
        frame_data(frame, "summary", ELEMENT_I64, 1, sizeof *summary / sizeof(int64_t));
    const SearchBranch *top =
        frame_data(frame, "top", ELEMENT_I64, SEARCH_TOP_NODES, sizeof *top / sizeof(int64_t));
    if (!board || board->type != ELEMENT_U8 || board->rows > BOARD_MAX_SIDE ||
        board->columns > BOARD_MAX_SIDE ||
        !position_size_valid((int)board->columns, (int)board->rows) || !summary || !top ||
        !within(summary->rows, 1, SEARCH_TOP_NODES) ||
        !within(summary->best, 0, summary->rows - 1) || !within(summary->mover, BLACK, WHITE) ||
        !within(summary->phase, SEARCH_PHASE_SPLIT, SEARCH_PHASE_THREADS))
        return false;
    for (int64_t row = 0; row < summary->rows; row++)
        if (!branch_sound(top + row, row, summary->rows))
            return false;
    return true;
}
