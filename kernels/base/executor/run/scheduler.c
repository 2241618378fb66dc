/* Each thread of a block is a fiber, which stops before every access, at the end of every pass of a
 * loop, and wherever it meets other threads. Of a warp's lanes, those that stand earliest in the
 * code move next. The compiler keeps the code in the order of the source, so lanes that took a
 * branch or stay in a loop catch up with the others before those move on. */
#include <stdio.h>

#include "kernels/base/executor/run/state.h"

Executor executor;
uint64_t executor_interval;

/* Lets the lanes go on that wait, in `lane`'s way, for the same lanes as it; unless `forced`, only
 * if none of those is missing. Returns them either way. */
static uint32_t meet(uint32_t lane, uint32_t among, bool forced) {
    const Thread *leader = &executor.lanes[lane];
    uint32_t members = 0;
    EACH_LANE(other, among) {
        const Thread *thread = &executor.lanes[other];
        members |= (uint32_t)(thread->mask == leader->mask && thread->kind == leader->kind)
                   << other;
    }
    if (!forced && leader->mask & executor.warp->live & ~members)
        return members;
    executor.warp->meeting &= ~members, executor.meeting.lanes = members;
    for (uint32_t i = 0; i < WARP_LANES; i++)
        executor.meeting.values[i] = members >> i & 1 ? executor.lanes[i].value : 0;
    if (leader->kind == STOP_SYNC_WARP)
        requests_emit_arrival(ACCESS_SYNC_WARP, members);
    executor_interval += members == executor.warp->live;
    fibers_resume(members);
    return members;
}

static void try_meetings(uint32_t lanes) {
    while (lanes)
        lanes &= ~meet(__builtin_ctz(lanes), executor.warp->meeting, false);
}

/* The lanes' registers lie on their stacks. 0 if there is too much to look at. */
static uint64_t warp_state(void) {
    uint64_t hash = executor.warp->asleep;
    EACH_LANE(lane, executor.warp->live) {
        const Thread *thread = &executor.lanes[lane];
        const uintptr_t *word = thread->fiber;
        if (thread->calls - word > 512)
            return 0;
        for (hash = mix(hash, thread->owed); word < thread->calls; word++)
            hash = mix(hash, *word);
    }
    return hash;
}

/* After a pass of a loop: whether its lanes wait for another thread. */
static bool spinning(void) {
    Spin *spin = &executor.spin;
    bool polled = spin->polled;
    spin->polled = false, spin->passes++;
    if (spin->changes != executor.changes) {
        spin->changes = executor.changes, spin->state = spin->samples = spin->polls = 0;
        return false;
    }
    if (polled && ++spin->polls % POLL_PASSES == 0)
        return executor.unproven = true;
    if (!polled && spin->passes % 64)
        return false;
    uint64_t state = warp_state();
    if (state && state == spin->state)
        return true;
    if (!(spin->samples & (spin->samples + 1)))
        spin->state = state;
    spin->samples++;
    return false;
}

static void next_pass(uint32_t lanes) {
    uint32_t passes = MAX_OWED, stopped = 0;
    EACH_LANE(lane, lanes) {
        uint32_t owed = executor.lanes[lane].owed;
        passes = owed < passes ? owed : passes;
        stopped |= (uint32_t)!owed << lane;
    }
    EACH_LANE(lane, lanes & ~stopped) {
        Thread *thread = &executor.lanes[lane];
        thread->owed -= passes ? passes : 1;
        thread->place = place_of(thread);
    }
    fibers_resume(stopped);
    if (spinning())
        executor.warp->asleep |= lanes;
}

static void speak(const Thread *thread) {
    const KernelObserver *observer = executor.observer;
    const char *text = (const char *)thread->value; // NOLINT(performance-no-int-to-ptr)
    executor.changes++;
    if (thread->kind != STOP_PRINT) {
        fiber_report(thread, (KernelFault){text ? FAULT_ASSERT : FAULT_TRAP, .text = text});
        fibers_abandon(1u << (thread - executor.lanes));
    } else if (observer->print) {
        observer->print(observer->context, text, thread->mask);
    } else {
        fwrite(text, 1, thread->mask, stdout);
    }
}

/* Where a thread stands in the function that it called at some depth. */
static uintptr_t pc_at(const Thread *thread, uint32_t depth) {
    if (thread->owed)
        return depth == 1 ? thread->owed_pc : 0;
    return depth < thread->depth ? thread->calls[depth] : depth == thread->depth ? thread->pc : 0;
}

static bool earlier(const Thread *a, const Thread *b) {
    for (uint32_t depth = 1;; depth++) {
        uintptr_t in_a = pc_at(a, depth), in_b = pc_at(b, depth);
        if (in_a != in_b || !in_a)
            return in_a < in_b;
    }
}

static uint32_t earliest(uint32_t lanes) {
    const Thread *best = &executor.lanes[__builtin_ctz(lanes)];
    uint32_t group = 0;
    EACH_LANE(lane, lanes) {
        const Thread *thread = &executor.lanes[lane];
        if (thread->place == best->place)
            group |= 1u << lane;
        else if (earlier(thread, best))
            best = thread, group = 1u << lane;
    }
    return group;
}

static void take_step(uint32_t lanes) {
    const Thread *first = &executor.lanes[__builtin_ctz(lanes)];
    if (!requests_may_be_copy(first, lanes)) {
        requests_emit_held();
        executor.buffers[1].invalid = executor.buffers[1].misaligned = 0;
    }
    executor.buffers[0].invalid = executor.buffers[0].misaligned = 0;
    switch (first->owed ? STOP_LOOP : (StopKind)first->kind) {
    case STOP_LOAD:
    case STOP_VOLATILE_LOAD:
        requests_load(lanes, first->kind == STOP_VOLATILE_LOAD);
        break;
    case STOP_STORE:
    case STOP_ATOMIC:
    case STOP_BLOCK_ATOMIC:
    case STOP_ATOMIC_EXCHANGE:
    case STOP_ATOMIC_COMPARE:
        requests_store(first->kind == STOP_STORE ? ACCESS_STORE : ACCESS_ATOMIC, lanes);
        break;
    case STOP_LOOP:
        next_pass(lanes);
        break;
    case STOP_BARRIER:
        executor.warp->at_barrier |= lanes, executor.changes++;
        requests_emit_arrival(ACCESS_BARRIER, lanes);
        break;
    case STOP_SYNC_WARP:
    case STOP_EXCHANGE:
        executor.warp->meeting |= lanes;
        try_meetings(lanes);
        break;
    case STOP_PRINT:
    case STOP_ASSERT:
    case STOP_TRAP:
        EACH_LANE(lane, lanes) {
            speak(&executor.lanes[lane]);
        }
        fibers_resume(lanes);
    }
}

static void check_stopped(void) {
    const KernelObserver *observer = executor.observer;
    if (++executor.steps % 256 == 0 && running() && observer->stopped &&
        observer->stopped(observer->context))
        executor.outcome->end = LAUNCH_STOPPED;
}

/* Runs a warp until its lanes have ended, wait at a barrier or spin, or it has had a long turn. */
static void run_warp(Warp *warp) {
    executor.warp = warp, executor.lanes = &executor_threads[(warp - executor.warps) * WARP_LANES];
    executor.spin = (Spin){.changes = executor.changes};
    executor_interval++;
    uint32_t released = warp->released;
    warp->asleep = warp->released = 0;
    fibers_resume(released);
    while (check_stopped(), running()) {
        uint32_t ready = warp->live & ~(warp->at_barrier | warp->meeting | warp->asleep);
        uint32_t meeting = warp->meeting;
        if (ready && executor.spin.passes >= TURN_PASSES) {
            executor.changes++;
            break;
        }
        if (ready) {
            take_step(earliest(ready));
            continue;
        }
        requests_emit_held();
        try_meetings(meeting);
        if (meeting != warp->meeting)
            continue;
        if (!meeting || warp->asleep & warp->live)
            break;
        /* A mask names lanes that will never come. */
        meet(__builtin_ctz(earliest(meeting)), meeting, true);
    }
    requests_emit_held();
}

static bool is_live(uint32_t thread) {
    return executor.warps[thread / WARP_LANES].live >> thread % WARP_LANES & 1;
}

static void pass_barrier(uint32_t warp_count) {
    const Thread *first = NULL, *other = NULL;
    executor.barrier.threads = executor.barrier.agreed = 0;
    for (const Thread *thread = executor_threads; thread < executor_threads + executor.thread_count;
         thread++) {
        bool live = is_live(thread - executor_threads);
        if (live && !first)
            first = thread;
        if (!other && (live ? thread->pc != first->pc : !executor.lost_thread))
            other = thread;
        executor.barrier.threads += live, executor.barrier.agreed += live && thread->value;
    }
    if (first && other)
        fiber_report(
            first,
            (KernelFault){FAULT_BARRIER, .other = other - executor_threads,
                          .other_pc = is_live(other - executor_threads) ? file_pc(other->pc) : 0});
    for (Warp *warp = executor.warps; warp < executor.warps + warp_count; warp++)
        warp->released = warp->live, warp->at_barrier = 0;
    if (executor.lost_thread) /* which is no fault of the barrier's */
        memset(executor.outcome->returned, 0xff, sizeof executor.outcome->returned);
    if (executor.observer->pass_barrier && running())
        executor.observer->pass_barrier(executor.observer->context, executor.block);
    memset(executor.outcome->returned, 0, sizeof executor.outcome->returned);
}

static void run_block(void) {
    uint32_t warp_count = (executor.thread_count + WARP_LANES - 1) / WARP_LANES;
    memset(executor.warps, 0, warp_count * sizeof *executor.warps);
    for (uint32_t i = 0; i < executor.thread_count; i++) {
        fiber_begin(&executor_threads[i]);
        executor.warps[i / WARP_LANES].released = executor.warps[i / WARP_LANES].live |=
            1u << i % WARP_LANES;
    }
    executor.lost_thread = false;
    memset(executor.outcome->returned, 0, sizeof executor.outcome->returned);
    for (uint32_t idle_rounds = 0; running();) {
        uint64_t changes = executor.changes;
        const Thread *busy = NULL;
        bool live = false;
        executor.unproven = false;
        for (Warp *warp = executor.warps; warp < executor.warps + warp_count; warp++) {
            run_warp(warp);
            live |= warp->live != 0;
            if (!busy && warp->live & ~warp->at_barrier)
                busy = &executor.lanes[__builtin_ctz(warp->live & ~warp->at_barrier)];
        }
        idle_rounds = changes == executor.changes ? idle_rounds + 1 : 0;
        if (!live)
            return;
        if (!busy) {
            pass_barrier(warp_count);
        } else if (idle_rounds > (executor.unproven ? POLL_ROUNDS / warp_count : 1)) {
            fiber_report(busy, (KernelFault){.kind = FAULT_STUCK});
            return;
        }
    }
}

static KernelIndex index_in(KernelIndex size, uint64_t flat) {
    return (KernelIndex){flat % size.x, flat / size.x % size.y, flat / size.x / size.y};
}

static void forget_sites(void) {
    memset(executor.launch->module->shortcuts, 0, sizeof(KernelShortcuts));
    executor.quiet_blocks = 0;
}

static void run_grid(void) {
    const KernelObserver *observer = executor.observer;
    KernelIndex grid = executor.launch->grid;
    executor.launch->module->attach(&FIBER_SERVICES);
    for (uint64_t block = 0; block < (uint64_t)grid.x * grid.y * grid.z && running(); block++) {
        BlockMode mode =
            observer->begin_block ? observer->begin_block(observer->context, block) : BLOCK_OBSERVE;
        check_stopped();
        if (mode == BLOCK_SKIP)
            continue;
        executor.block = block, executor.observed = mode == BLOCK_OBSERVE && observer->request;
        if (executor.observed && executor.quiet_blocks)
            forget_sites();
        executor.quiet_blocks += !executor.observed;
        *executor.launch->module->block_index = index_in(grid, block);
        run_block();
        if (observer->end_block && running())
            observer->end_block(observer->context, block);
    }
    if (executor.quiet_blocks)
        forget_sites();
    executor.launch->module->attach(NULL);
}

static bool valid_shape(const KernelLaunch *launch) {
    KernelIndex grid = launch->grid, block = launch->block;
    return grid.x - 1 < INT32_MAX && grid.y - 1 < 65535 && grid.z - 1 < 65535 &&
           block.x - 1 < MAX_THREADS && block.y - 1 < MAX_THREADS && block.z - 1 < 64 &&
           block.x * block.y * block.z <= MAX_THREADS && launch->shared_bytes <= KERNEL_MAX_SHARED;
}

void executor_run(const KernelLaunch *launch, const KernelObserver *observer,
                  LaunchOutcome *outcome) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    *outcome = (LaunchOutcome){.end = valid_shape(launch) ? LAUNCH_DONE : LAUNCH_INVALID};
    if (outcome->end != LAUNCH_DONE)
        return;
    pthread_mutex_lock(&turn);
    memset(&executor, 0, sizeof executor);
    executor.launch = launch, executor.observer = observer, executor.outcome = outcome;
    executor.owner = pthread_self(), executor.thread_index = launch->module->thread_index;
    executor.thread_count = launch->block.x * launch->block.y * launch->block.z;
    *launch->module->block_size = launch->block, *launch->module->grid_size = launch->grid;
    for (uint32_t i = 0; i < executor.thread_count; i++)
        executor_threads[i].index = index_in(launch->block, i);
    addresses_find_constants();
    if (fibers_make())
        signals_guard(run_grid);
    else
        outcome->end = LAUNCH_NO_MEMORY;
    pthread_mutex_unlock(&turn);
}
