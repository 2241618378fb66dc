/* The threads of a block as fibers, and the services at which a kernel's code stops them. */
#include <sys/mman.h>

#include "kernels/base/executor/run/state.h"

/* Boost.Context, whose own header is C++. */
typedef struct {
    void *from, *data;
} Transfer;
Transfer jump_fcontext(void *to, void *data);
Transfer ontop_fcontext(void *to, void *data, Transfer (*first)(Transfer));
void *make_fcontext(void *top, size_t bytes, void (*start)(Transfer));

Thread executor_threads[MAX_THREADS];
static uint64_t ticks;

/* For memory that is not ours, where a sanitizer's memcpy would object. */
static void copy_unchecked(volatile char *to, const volatile char *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        to[i] = from[i];
}

static Transfer keep_fiber(Transfer transfer) {
    *(void **)transfer.data = transfer.from;
    return transfer;
}

/* Switches to the next lane that is to move, or after the last to the scheduler. ontop_fcontext is
 * the faster, since the processor foresees its return, but it cannot start a fiber. */
static inline void pass_on(void **fiber) {
    void *to = executor.scheduler;
    executor.current = NULL;
    if (executor.pending) {
        executor.current = &executor.lanes[__builtin_ctz(executor.pending)];
        executor.pending &= executor.pending - 1;
        *executor.thread_index = executor.current->index;
        to = executor.current->fiber;
    }
    if (executor.current && !executor.current->pc)
        jump_fcontext(to, fiber);
    else
        ontop_fcontext(to, fiber, keep_fiber);
}

/* A hook comes before its store, so the stored value is fetched when the lane next stops. */
static inline void settle(uint32_t lane) {
    Step *step = executor.storing;
    if (executor.undoing >> lane & 1)
        copy_unchecked(step->at[lane], executor.undone, step->bytes);
    else if (step->piece == step->bytes)
        step->changed |= copy_value(step->request.values[lane], step->at[lane], step->bytes);
}

static inline void stop(Thread *thread, StopKind kind, void *pc) {
    uint32_t lane = thread - executor.lanes;
    if (executor.storing)
        settle(lane);
    thread->kind = kind, thread->pc = (uintptr_t)pc, thread->place = place_of(thread);
    pass_on(&thread->fiber);
    if (executor.undoing >> lane & 1)
        copy_unchecked(executor.undone, executor.storing->at[lane], executor.storing->bytes);
}

void fiber_end(Thread *thread) {
    executor.warp->live &= ~(1u << (thread - executor.lanes));
    executor.changes++;
    pass_on(&thread->fiber);
}

void fiber_note_trouble(Thread *thread, FaultKind kind, uintptr_t pc) {
    thread->trouble = kind, thread->trouble_pc = pc;
    executor.troubled |= 1u << (thread - executor.lanes);
}

static void fiber_start(Transfer transfer) {
    keep_fiber(transfer);
    Thread *thread = executor.current;
    executor.launch->call(executor.launch);
    if (executor.storing)
        settle(thread - executor.lanes);
    fiber_end(thread);
}

static void on_access(const void *address, size_t bytes, StopKind kind, bool aggregate, void *pc) {
    Thread *thread = executor.current;
    if ((uintptr_t)address - (uintptr_t)thread->stack < STACK_BYTES || !bytes)
        return;
    thread->address = (char *)address, thread->value = bytes, thread->aggregate = aggregate;
    executor.compares |= kind == STOP_ATOMIC_COMPARE;
    stop(thread, kind, pc);
}

static const KernelMeeting *on_meet(StopKind kind, uint32_t mask, uint64_t value, void *pc) {
    executor.current->mask = mask, executor.current->value = value;
    stop(executor.current, kind, pc);
    return kind == STOP_BARRIER ? &executor.barrier : &executor.meeting;
}

static void on_loop(void *pc) {
    Thread *thread = executor.current;
    if (thread->depth == 1 && thread->owed < MAX_OWED &&
        (!thread->owed || thread->owed_pc == (uintptr_t)pc))
        thread->owed++, thread->owed_pc = (uintptr_t)pc;
    else
        stop(thread, STOP_LOOP, pc);
}

/* The kernel's own call is the same in every thread, and stays out of the hash. */
static void on_enter(void *pc) {
    Thread *thread = executor.current;
    if (thread->depth == MAX_DEPTH) {
        fiber_note_trouble(thread, FAULT_STACK, (uintptr_t)pc);
        fiber_end(thread);
    }
    if (thread->depth)
        thread->calls_hash += mix(thread->depth, (uintptr_t)pc << 12);
    thread->calls[thread->depth++] = (uintptr_t)pc;
}

static void on_leave(void) {
    Thread *thread = executor.current;
    if (thread->depth && --thread->depth)
        thread->calls_hash -= mix(thread->depth, thread->calls[thread->depth] << 12);
}

static void on_declare(const KernelVariable *variable) {
    if (variable->kind == VARIABLE_SHARED)
        addresses_place_array(variable);
    else if (!executor.dynamic)
        executor.dynamic = variable;
}

static uint64_t on_clock(void) {
    executor.changes++;
    return ticks += 64;
}

static void on_fence(bool block) {
    *(block ? &executor.outcome->block_fences : &executor.outcome->device_fences) = true;
}

static void on_return(void) {
    executor.outcome->returned[executor.warp - executor.warps] |=
        1u << (executor.current - executor.lanes);
}

const KernelServices FIBER_SERVICES = {
    on_access,          on_meet,           on_loop,  on_enter, on_leave, on_declare,
    addresses_allocate, addresses_release, on_clock, on_fence, on_return};

void fiber_report(const Thread *thread, KernelFault fault) {
    const KernelObserver *observer = executor.observer;
    if (!running())
        return;
    fault.fatal = fault.kind != FAULT_BARRIER && fault.kind != FAULT_DIVISION;
    fault.block = executor.block, fault.thread = thread - executor_threads;
    if (!fault.pc)
        fault.pc = file_pc(thread->pc);
    if (observer->fault ? observer->fault(observer->context, &fault) : !fault.fatal)
        return;
    fault.text = NULL;
    executor.outcome->end = LAUNCH_FAULTED, executor.outcome->fault = fault;
}

/* Runs each of some lanes of the warp until it next stops. */
void fibers_resume(uint32_t lanes) {
    if (!(executor.pending = running() ? lanes & executor.warp->live : 0))
        return;
    pass_on(&executor.scheduler);
    executor.changes += executor.launch->module->shortcuts->stored;
    executor.launch->module->shortcuts->stored = false;
    EACH_LANE(lane, executor.troubled) {
        const Thread *thread = &executor.lanes[lane];
        fiber_report(thread, (KernelFault){thread->trouble, .pc = file_pc(thread->trouble_pc)});
        executor.lost_thread |= thread->trouble != FAULT_DIVISION;
    }
    executor.troubled = 0;
}

void fibers_abandon(uint32_t lanes) {
    executor.warp->live &= ~lanes, executor.lost_thread = true, executor.changes++;
}

/* Stacks are kept for later launches. Their tops are staggered, to spread them over the cache. */
bool fibers_make(void) {
    for (uint32_t i = 0; i < executor.thread_count; i++) {
        Thread *thread = &executor_threads[i];
        if (thread->stack)
            continue;
        char *memory = addresses_map_zeros(NULL, GUARD_BYTES + STACK_BYTES, MAP_STACK);
        if (!memory)
            return false;
        mprotect(memory, GUARD_BYTES, PROT_NONE);
        thread->stack = memory + GUARD_BYTES;
        thread->calls = (uintptr_t *)(thread->stack + STACK_BYTES - i % 61 * 448) - MAX_DEPTH;
    }
    return true;
}

void fiber_begin(Thread *thread) {
    thread->fiber =
        make_fcontext(thread->calls, (char *)thread->calls - thread->stack, fiber_start);
    thread->pc = thread->calls_hash = thread->depth = thread->owed = 0;
    thread->kind = STOP_LOOP;
}
