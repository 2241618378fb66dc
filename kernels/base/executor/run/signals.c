/* Turns the signals that a kernel's code raises into faults of its threads. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernels/base/executor/run/state.h"

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };
static struct sigaction old_actions[SIGNAL_COUNT];

static void return_pages(void) {
    while (executor.borrowed_count)
        munmap(executor.borrowed[--executor.borrowed_count], getpagesize());
}

static bool borrow_page(void *address) {
    if (executor.borrowed_count == sizeof executor.borrowed / sizeof *executor.borrowed)
        return_pages();
    char *page = (char *)address - (uintptr_t)address % getpagesize();
    void *got = (uintptr_t)page < 1 << 16 ? NULL : addresses_map_zeros(page, getpagesize(), 0);
    if (got)
        executor.borrowed[executor.borrowed_count++] = got;
    return got && got == page;
}

#ifdef __x86_64__
/* Steps over a div or idiv. As on a GPU, the quotient is all ones and the remainder is the
 * dividend. Other processors do not trap. */
static bool skip_division(greg_t *registers) {
    const uint8_t *code = (const uint8_t *)registers[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
    code += *code == 0x66;
    bool wide = (*code & 0xf8) == 0x48;
    code += (*code & 0xf0) == 0x40;
    if ((*code & 0xfe) != 0xf6)
        return false;
    bool of_bytes = *code == 0xf6; /* both results are in ax */
    int mode = code[1] >> 6, base = code[1] & 7;
    code += 2;
    if (mode != 3 && base == 4)
        base = *code++ & 7;
    code += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    registers[REG_RIP] = (greg_t)code;
    greg_t ones = wide ? -1 : (greg_t)UINT32_MAX, dividend = registers[REG_RAX] & ones;
    registers[REG_RAX] = of_bytes ? (dividend & 0xff) << 8 | 0xff : ones;
    if (!of_bytes)
        registers[REG_RDX] = dividend;
    return true;
}
#endif

static void on_signal(int number, siginfo_t *info, void *context) {
    Thread *thread = pthread_equal(pthread_self(), executor.owner) ? executor.current : NULL;
    if (!thread) {
        for (int i = 0; i < SIGNAL_COUNT; i++)
            sigaction(SIGNALS[i], &old_actions[i], NULL);
        if (info->si_code <= 0)
            raise(number);
        return;
    }
    uintptr_t pc = thread->pc;
#ifdef __x86_64__
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    for (uint32_t i = 0; i < executor.fixed_count; i++)
        if (registers[REG_RIP] - executor.fixed[i].start < executor.fixed[i].bytes)
            pc = registers[REG_RIP] + 1;
    if (number == SIGFPE && skip_division(registers)) {
        fiber_note_trouble(thread, FAULT_DIVISION, pc);
        return;
    }
#endif
    (void)context;
    uint32_t lane = 1u << (thread - executor.lanes);
    bool reported = (executor.buffers[0].invalid | executor.buffers[1].invalid) & lane;
    if (reported && number == SIGSEGV && info->si_code == SEGV_MAPERR && borrow_page(info->si_addr))
        return;
    bool overflow = (uintptr_t)thread->stack - (uintptr_t)info->si_addr - 1 < GUARD_BYTES;
    bool vector =
        thread->kind < STOP_LOOP && thread->value == 16 && (uintptr_t)thread->address % 16;
    reported |= (executor.buffers[0].misaligned | executor.buffers[1].misaligned) & lane;
    if (overflow || !reported)
        fiber_note_trouble(thread,
                           overflow ? FAULT_STACK
                           : vector ? FAULT_MISALIGNED
                                    : FAULT_CRASH,
                           pc);
    executor.lost_thread = true;
    fiber_end(thread);
}

void signals_guard(void (*work)(void)) {
    static char signal_stack[1 << 16];
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, old_stack;
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigset_t wanted, old_mask;
    sigemptyset(&wanted);
    sigaltstack(&stack, &old_stack);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &action, &old_actions[i]), sigaddset(&wanted, SIGNALS[i]);
    pthread_sigmask(SIG_UNBLOCK, &wanted, &old_mask);
    work();
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &old_actions[i], NULL);
    sigaltstack(&old_stack, NULL);
    return_pages();
}
