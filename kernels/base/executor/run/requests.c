/* Turns the accesses at which some lanes have stopped into requests for the observer. */
#include "kernels/base/executor/run/state.h"

/* Which lanes of the running warp have used a word since they all last met. */
typedef struct {
    uintptr_t address;
    uint64_t interval;
    uint32_t users, storers;
} Use;

static Use uses[4096];

static void begin_request(WarpRequest *request, AccessKind kind, uint32_t lanes) {
    request->pc = file_pc(executor.lanes[__builtin_ctz(lanes)].pc);
    request->block = executor.block, request->warp = executor.warp - executor.warps,
    request->kind = kind;
}

/* Whether another lane has used a word, with a store on either side. */
static bool note_use(uintptr_t address, uint32_t lane, bool stores) {
    Use *use = &uses[mix(0, address) % (sizeof uses / sizeof *uses)];
    if (use->address != address || use->interval != executor_interval)
        *use = (Use){.address = address, .interval = executor_interval};
    use->users |= 1u << lane, use->storers |= (uint32_t)stores << lane;
    return (stores ? use->users : use->storers) & ~(1u << lane);
}

/* Of two accesses whose order matters, it is enough that the later one waits for the warp. */
static void learn(const Step *step, const Thread *first, Range range) {
    KernelSite *site = kernel_site(executor.launch->module->shortcuts, first->pc);
    if (site->pc != first->pc)
        *site = (KernelSite){first->pc, .first_block = executor.quiet_blocks};
    site->ordered |= first->kind > STOP_STORE || step->bytes > 64;
    EACH_LANE(lane, step->bytes > 64 ? 0 : step->lanes) {
        for (size_t done = 0; done < step->bytes; done += 4)
            site->ordered |=
                note_use((uintptr_t)step->at[lane] + done, lane, step->request.kind != ACCESS_LOAD);
    }
    bool free = !site->ordered && executor.quiet_blocks - site->first_block >= LEARNING_BLOCKS;
    site->start = range.start;
    site->bytes = free && range.bytes >= step->bytes ? range.bytes - step->bytes + 1 : 0;
}

/* Finds where the lanes' addresses lie, reports the bad ones, and notes what the others hold. */
static void prepare(Step *step, AccessKind kind, uint32_t lanes) {
    const Thread *first = &executor.lanes[__builtin_ctz(lanes)];
    size_t bytes = first->value;
    uintptr_t all_bits = 0;
    Range range = {0};
    begin_request(&step->request, kind, lanes);
    step->lanes = lanes, step->bytes = bytes, step->changed = false;
    step->invalid = step->misaligned = 0;
    memset(step->of_space, 0, sizeof step->of_space);
    EACH_LANE(lane, lanes) {
        uintptr_t address = (uintptr_t)(step->at[lane] = executor.lanes[lane].address);
        if (!holds(&range, address, bytes) &&
            (range = addresses_range(address), !holds(&range, address, bytes))) {
            step->invalid |= 1u << lane;
            range.space = range.space == SPACE_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
        }
        step->of_space[range.space] |= 1u << lane;
        step->request.addresses[lane] = address - range.base;
        all_bits |= address;
    }
    if (!executor.observed)
        learn(step, first, range);
    /* The compiler vouches for an alignment of 8 at most, so 16 bytes may be two accesses. */
    all_bits |= bytes | (first->aggregate ? 4 : 16);
    size_t aligned = all_bits & -all_bits, needed = first->aggregate ? 1 : bytes < 8 ? bytes : 8;
    step->piece = aligned < needed ? bytes : aligned;
    EACH_LANE(lane, aligned < needed ? lanes & ~step->invalid : 0) {
        step->misaligned |= (uint32_t)((uintptr_t)step->at[lane] % needed != 0) << lane;
    }
    EACH_LANE(lane, step->invalid | step->misaligned) {
        range = addresses_range((uintptr_t)step->at[lane]);
        fiber_report(&executor.lanes[lane],
                     (KernelFault){step->invalid >> lane & 1 ? FAULT_ADDRESS : FAULT_MISALIGNED,
                                   .access = kind,
                                   .space = step->of_space[SPACE_SHARED] >> lane & 1,
                                   .bytes = step->piece, .address = step->request.addresses[lane],
                                   .array = range.array});
    }
    EACH_LANE(lane, lanes & ~step->invalid) {
        if (step->piece == bytes)
            copy_value(step->request.values[lane], step->at[lane], bytes);
        else if (kind != ACCESS_LOAD)
            memcpy(executor.replaced[lane], step->at[lane],
                   bytes < sizeof *executor.replaced ? bytes : sizeof *executor.replaced);
    }
    if (kind != ACCESS_LOAD) {
        memcpy(executor.outcome->replaced, step->request.values, sizeof executor.outcome->replaced);
        executor.outcome->block_scope = first->kind == STOP_BLOCK_ATOMIC;
        executor.outcome->exchange = first->kind == STOP_ATOMIC_EXCHANGE;
    }
}

static void emit(Step *step) {
    WarpRequest *request = &step->request;
    uint32_t lanes = step->lanes & ~step->of_space[SPACE_PRIVATE];
    if (!running() || !executor.observed)
        return;
    executor.outcome->accesses += __builtin_popcount(lanes) * (step->bytes / step->piece);
    request->bytes = step->piece;
    for (size_t done = 0; done < step->bytes; done += step->piece) {
        EACH_LANE(lane, step->piece < step->bytes ? lanes : 0) {
            request->addresses[lane] += done ? step->piece : 0;
            if (step->invalid >> lane & 1)
                continue;
            copy_value(request->values[lane], step->at[lane] + done, step->piece);
            /* What a long struct replaced is not kept, and is taken to have differed. */
            if (request->kind != ACCESS_LOAD && done < sizeof *executor.replaced)
                copy_value(executor.outcome->replaced[lane], executor.replaced[lane] + done,
                           step->piece);
            else if (request->kind != ACCESS_LOAD)
                executor.outcome->replaced[lane][0] = ~request->values[lane][0];
        }
        for (int space = SPACE_GLOBAL; space <= SPACE_SHARED; space++) {
            request->space = space, request->lanes = step->of_space[space];
            request->invalid = step->invalid & request->lanes;
            if (request->lanes)
                executor.observer->request(executor.observer->context, request);
        }
    }
}

void requests_emit_held(void) {
    if (executor.held)
        emit(executor.held);
    executor.held = NULL;
}

void requests_emit_arrival(AccessKind kind, uint32_t lanes) {
    WarpRequest *request = &executor.buffers[0].request;
    begin_request(request, kind, lanes);
    request->lanes = lanes, request->invalid = request->bytes = request->space = 0;
    if (executor.observed)
        executor.observer->request(executor.observer->context, request);
}

static void resume_storing(Step *step) {
    if (step->invalid && step->bytes > sizeof executor.undone)
        fibers_abandon(step->invalid);
    executor.storing = step, executor.undoing = step->invalid;
    fibers_resume(step->lanes);
    executor.storing = NULL, executor.undoing = 0;
    executor.changes += step->changed || step->piece < step->bytes;
}

static void note_poll(const Step *step) {
    char *at = step->at[__builtin_ctz(step->lanes)];
    executor.spin.polled |= at == executor.spin.polled_at;
    executor.spin.polled_at = at;
}

/* The hooks of a struct's copy come in the order store, load, and the copy follows both. So a store
 * that has changed nothing is held back, until the next step shows whether it is such a one. */
void requests_store(AccessKind kind, uint32_t lanes) {
    Step *step = &executor.buffers[1];
    prepare(step, kind, lanes);
    resume_storing(step);
    if (kind == ACCESS_ATOMIC)
        note_poll(step);
    if (kind == ACCESS_STORE && !step->changed)
        executor.held = step;
    else
        emit(step);
}

bool requests_may_be_copy(const Thread *first, uint32_t lanes) {
    const Step *held = executor.held;
    return held && !first->owed && first->kind == STOP_LOAD && held->lanes == lanes &&
           held->bytes == first->value && file_pc(first->pc) - held->request.pc < 48;
}

/* Its lanes have moved on to their next stops. */
static bool is_guess(const Step *step) {
    uintptr_t pc = step->request.pc,
              *known = &executor.guesses[pc % (sizeof executor.guesses / sizeof pc)];
    EACH_LANE(lane, step->lanes & executor.warp->live) {
        if (executor.lanes[lane].kind == STOP_ATOMIC_COMPARE &&
            executor.lanes[lane].address == step->at[lane])
            *known = pc;
    }
    return *known == pc;
}

void requests_load(uint32_t lanes, bool is_volatile) {
    Step *step = &executor.buffers[0], *held = executor.held;
    prepare(step, ACCESS_LOAD, lanes);
    executor.outcome->polls |= is_volatile && step->of_space[SPACE_GLOBAL];
    if (is_volatile)
        note_poll(step);
    if (held) {
        uintptr_t pc = held->request.pc,
                  *known = &executor.copies[pc % (sizeof executor.copies / sizeof pc)];
        resume_storing(held);
        if (held->changed || held->bytes > 8 || held->piece < held->bytes)
            *known = pc;
        if (*known != pc)
            requests_emit_held();
    } else {
        fibers_resume(lanes);
    }
    executor.outcome->guess = executor.compares && is_guess(step);
    emit(step);
    executor.outcome->guess = false;
    requests_emit_held();
}
