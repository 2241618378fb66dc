/* Solving many small endings, each step as the work of one thread.
 *
 * A fork is a position whose moves any thread may take, and a job is one of those moves. At first
 * the forks are the endings themselves, and one thread goes through all the moves of each. When
 * they run out, busy threads turn the bottoms of their stacks into forks too, and write tickets
 * that call idle ones there. Nobody waits: whoever ends a fork's last job goes on above it. */
#pragma once

#include "kernels/othello/endings.h"
#include "kernels/othello/walker.h"

enum {
    FORK_MIN_EMPTIES = 7,
    ENDING_STEPS_AT_ONCE = 32,
    ENDING_REPLY_COST = 3 * WEIGHT_UNIT, /* what each reply takes off a move's promise */
};

typedef struct {
    int fork; /* -1: none */
    int8_t rank;
    int8_t floor, ceiling; /* its window, for the side that makes the move */
} EndingJob;

/* Its board and scores are those after any forced pass. */
typedef struct {
    Board board;
    EndingJob above; /* the job that it has taken over */
    int ending;
    uint32_t best;         /* the highest fork_key so far */
    int begun, unfinished; /* of its moves */
    int offered;           /* not 0 once its tickets are written */
    int8_t alpha, beta, count;
    bool passed;
    uint8_t moves[ENDINGS_MAX_EMPTIES]; /* bit indices, by rank */
} Fork;

typedef struct {
    Walker walker;
    EndingJob job;
    uint32_t steps;
    bool busy;
} EndingWalk;

/* Orders moves by score, and equal ones by rank, so the best does not depend on who ends first. */
PORTABLE uint32_t fork_key(int score, int rank) {
    return (uint32_t)(score + 128) << 8 | (uint32_t)(255 - rank);
}

PORTABLE int key_score(uint32_t key) {
    return (int)(key >> 8) - 128;
}

PORTABLE int key_rank(uint32_t key) {
    return 255 - (int)(key & 255);
}

PORTABLE Fork *fork_at(const EndingBatch *batch, int index) {
    return (Fork *)batch->forks + index;
}

/* Leaves:  the ending is a fork with a ticket, and its moves are ranked by the evaluation. */
PORTABLE void ending_plant(const EndingBatch *batch, const Setting *setting, int ending) {
    Fork *fork = fork_at(batch, ending);
    Board board = board_of_squares(batch->roots[ending].mine, batch->roots[ending].theirs);
    bool passed = !board_moves(board, setting->squares);
    EndingAnswer answer = {1, board_score(board, setting->area), ENDING_OVER};
    Fork made = {passed ? board_pass(board) : board,
                 {-1, 0, 0, 0},
                 ending,
                 fork_key(WALK_NO_SCORE, 0),
                 0,
                 0,
                 0,
                 (int8_t)(-setting->area - 1),
                 (int8_t)(setting->area + 1),
                 0,
                 passed,
                 {0}};
    int costs[ENDINGS_MAX_EMPTIES];
    for (Bits moves = board_moves(made.board, setting->squares); moves; moves &= moves - 1) {
        Board after = board_play(made.board, bits_first(moves));
        Bits replies = board_moves(after, setting->squares);
        int cost =
            evaluate_finely(setting, after, replies) + ENDING_REPLY_COST * bits_count(replies);
        int at = made.unfinished++;
        for (; at > 0 && costs[at - 1] > cost; at--)
            costs[at] = costs[at - 1], made.moves[at] = made.moves[at - 1];
        costs[at] = cost, made.moves[at] = (uint8_t)bits_first(moves);
    }
    made.count = (int8_t)made.unfinished;
    *fork = made;
    batch->tickets[ending] = ending;
    batch->answers[ending] = answer;
}

/* Whether the fork or one above it is cut off, so that its other moves no longer matter. */
PORTABLE bool fork_moot(const EndingBatch *batch, int index) {
    for (; index >= batch->count; index = fork_at(batch, index)->above.fork)
        if (key_score(shared_read(&fork_at(batch, index)->best)) >= fork_at(batch, index)->beta)
            return true;
    return false;
}

/* Sets the window for a move that is known to score `least` or more. Unless that is the best so
 * far, the move is only tested for being better. False if it need not be searched. */
PORTABLE bool job_aim(const EndingBatch *batch, const Setting *setting, EndingJob *job, int least) {
    const Fork *fork = fork_at(batch, job->fork);
    uint32_t best = shared_read(&fork->best);
    int floor = key_score(best) - (job->rank < key_rank(best));
    bool leads = least > floor || floor <= WALK_NO_SCORE;
    job->floor = (int8_t)larger(larger(floor, least - 1), fork->alpha);
    job->ceiling = (int8_t)(leads ? fork->beta : job->floor + 1);
    return floor < setting->area && !fork_moot(batch, job->fork);
}

PORTABLE void fork_raise(Fork *fork, uint32_t key) {
    uint32_t held = shared_read(&fork->best), found;
    while (held < key && (found = shared_replace(&fork->best, held, key)) != held)
        held = found;
}

/* Hands a job's score up as far as it ends forks, and leaves `job` at the last one that it reached.
 * True if that move has passed a test, and is now to be searched again. */
PORTABLE bool job_finish(const EndingBatch *batch, const Setting *setting, EndingJob *job,
                         int score) {
    for (;;) {
        Fork *fork = fork_at(batch, job->fork);
        if (score >= job->ceiling && score < fork->beta && job_aim(batch, setting, job, score))
            return true;
        if (!fork_moot(batch, job->fork))
            fork_raise(fork, fork_key(score, job->rank));
        shared_fence();
        if (shared_add(&fork->unfinished, -1) > 1)
            return false;
        shared_fence();
        uint32_t best = shared_read(&fork->best);
        score = fork->passed ? key_score(best) : -key_score(best);
        if (fork->above.fork < 0) {
            batch->answers[fork->ending].score = -score;
            batch->answers[fork->ending].move =
                fork->passed ? ENDING_PASS : square_of_bit(fork->moves[key_rank(best)]);
            return false;
        }
        *job = fork->above;
    }
}

/* Finds the next move to search: at the job's fork, or else by a ticket. False if there is none. */
PORTABLE bool job_find(const EndingBatch *batch, const Setting *setting, EndingJob *job) {
    for (;;) {
        int rank = job->fork < 0 ? 0 : shared_add(&fork_at(batch, job->fork)->begun, 1);
        if (job->fork >= 0 && rank < fork_at(batch, job->fork)->count) {
            job->rank = (int8_t)rank;
            if (job_aim(batch, setting, job, WALK_NO_SCORE) ||
                job_finish(batch, setting, job, WALK_NO_SCORE))
                return true;
        } else {
            int ticket = shared_add(&batch->counts->taken, 1);
            if (ticket >= batch->published)
                return false;
            job->fork = batch->tickets[ticket];
        }
    }
}

/* Ends the thread's job, if it has one, and starts the next. */
PORTABLE void walk_move_on(const EndingBatch *batch, const Setting *setting, EndingWalk *walk) {
    EndingJob *job = &walk->job;
    if (walk->busy)
        shared_add_word(&batch->answers[fork_at(batch, job->fork)->ending].steps, walk->steps);
    else
        job->fork = -1;
    walk->steps = 0;
    walk->busy = (walk->busy && job_finish(batch, setting, job, -walk->walker.value)) ||
                 job_find(batch, setting, job);
    if (!walk->busy)
        return;
    const Fork *fork = fork_at(batch, job->fork);
    Board board = board_play(fork->board, fork->moves[job->rank]);
    walk->walker =
        walker_start(setting, board, -job->ceiling, -job->floor, setting_empties(setting, board));
}

/* Turns the bottom frame, which is not the top one, into a fork. The walk goes on as its first
 * job, with its frames one place lower. False if there is no room. */
PORTABLE bool walk_fork(const EndingBatch *batch, const Setting *setting, EndingWalk *walk,
                        WalkFrame frame) {
    int index = shared_add(&batch->counts->forks, 1), count = 1 + bits_count(frame.untried);
    if (index >= batch->capacity)
        return false;
    Fork made = {frame.board,
                 walk->job,
                 fork_at(batch, walk->job.fork)->ending,
                 fork_key(frame.best, 0),
                 1,
                 count,
                 0,
                 frame.alpha,
                 frame.beta,
                 (int8_t)count,
                 frame.passed,
                 {0}};
    *fork_at(batch, index) = made;
    EndingJob first = {index, 0, (int8_t)larger(frame.alpha, frame.best), frame.beta};
    Walker picker = walker_start(setting, frame.board, 0, 0, 0);
    for (int rank = 1; rank < count; rank++)
        fork_at(batch, index)->moves[rank] = (uint8_t)walker_pick(setting, &picker, &frame);
    walk->job = first, walk->walker.top--, walk->walker.depth--;
    return true;
}

/* Writes a ticket for each move that waits at the fork, once. Those of a fork whose first move is
 * still being searched would mostly be wasted. False if it wrote none. */
PORTABLE bool fork_offer(const EndingBatch *batch, int index) {
    Fork *fork = fork_at(batch, index);
    int waiting = fork->count - shared_read(&fork->begun);
    if (waiting <= 0 || key_score(shared_read(&fork->best)) == WALK_NO_SCORE ||
        shared_add(&fork->offered, 1))
        return false;
    int first = shared_add(&batch->counts->tickets, waiting);
    for (int at = first; at < smaller(first + waiting, ENDINGS_TICKETS_PER_FORK * batch->capacity);
         at++)
        batch->tickets[at] = index;
    return true;
}

/* Offers the waiting moves that are nearest to the root. Returns the walk's bottom frame. */
PORTABLE const WalkFrame *walk_share(const EndingBatch *batch, const Setting *setting,
                                     EndingWalk *walk, const WalkFrame *frames) {
    bool offered = false;
    for (int index = walk->job.fork; index >= 0; index = fork_at(batch, index)->above.fork)
        offered |= fork_offer(batch, index);
    int reach = offered ? 0 : smaller(walk->walker.top, walk->walker.depth - FORK_MIN_EMPTIES + 1);
    int ripe = 0;
    while (ripe < reach && (!frames[ripe].untried || frames[ripe].best == WALK_NO_SCORE))
        ripe++;
    const WalkFrame *bottom = frames;
    while (ripe < reach && bottom <= frames + ripe && walk_fork(batch, setting, walk, *bottom))
        bottom++;
    if (bottom > frames)
        fork_offer(batch, walk->job.fork);
    return bottom;
}

/* Needs:   the endings are planted, and the thread has ending_frames frames.
 * Threads: each goes on with the job that it had, and then finds others.
 * Leaves:  once no thread is counted as busy, every ending has its answer. */
PORTABLE void ending_solve_jobs(const EndingBatch *batch, const Setting *setting, WalkFrame *frames,
                                int thread) {
    EndingWalk walk = ((EndingWalk *)batch->walks)[thread];
    WalkFrame *kept = (WalkFrame *)batch->frames + (size_t)thread * ending_frames(batch->empties);
    bool going = walk.busy && !fork_moot(batch, walk.job.fork), looking = true;
    for (int i = 0; going && i <= walk.walker.top; i++)
        frames[i] = kept[i];
    for (int left = batch->steps;;) {
        /* Finding a job stalls the whole warp, so its threads do that at the same moments. */
        if (!going && looking) {
            walk_move_on(batch, setting, &walk);
            going = looking = walk.busy;
        }
        if (!warp_any(going) || left <= 0)
            break;
        for (int i = 0; i < ENDING_STEPS_AT_ONCE && warp_any(going); i++, left--)
            if (going)
                going = !walker_step(setting, &walk.walker, frames, true), walk.steps++;
    }
    if (walk.busy) {
        const WalkFrame *bottom =
            batch->sharing ? walk_share(batch, setting, &walk, frames) : frames;
        for (int i = 0; i <= walk.walker.top; i++)
            kept[i] = bottom[i];
        shared_add(&batch->counts->busy, 1);
    }
    ((EndingWalk *)batch->walks)[thread] = walk;
}
