/* Catching signals, and handing them on. */
#include "tui/term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static const int queued[] = {SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH};
static const int fatal[] = {SIGQUIT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct sigaction earlier[NSIG];
static int queue[2] = {-1, -1};
static void (*rescue_terminal)(void);
static atomic_bool asked_to_end;

static void on_fatal(int number, siginfo_t *information, void *context) {
    rescue_terminal();
    sigaction(number, &earlier[number], NULL);
    /* A sanitizer's handler reports where the fault was, so it needs the same context. */
    if (earlier[number].sa_flags & SA_SIGINFO)
        earlier[number].sa_sigaction(number, information, context);
    raise(number);
}

static void on_queued(int number, siginfo_t *information, void *context) {
    int saved = errno;
    if ((number == SIGINT || number == SIGTERM) && atomic_exchange(&asked_to_end, true))
        on_fatal(number, information, context);
    /* The write fails only if the pipe is full, and then the loop is awake already. */
    (void)!write(queue[1], &(unsigned char){(unsigned char)number}, 1);
    errno = saved;
}

static void install(int number, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigaction(number, &action, &earlier[number]);
}

bool signals_catch(void (*rescue)(void)) {
    static char spare_stack[1 << 16]; /* for a crash that used up the real one */
    stack_t present;
    if (queue[0] < 0 && pipe2(queue, O_CLOEXEC | O_NONBLOCK))
        return false;
    if (!sigaltstack(NULL, &present) && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    rescue_terminal = rescue;
    for (size_t i = 0; i < sizeof queued / sizeof *queued; i++)
        install(queued[i], on_queued);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        install(fatal[i], on_fatal);
    return true;
}

void signals_release(void) {
    for (size_t i = 0; i < sizeof queued / sizeof *queued; i++)
        sigaction(queued[i], &earlier[queued[i]], NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &earlier[fatal[i]], NULL);
}

int signals_descriptor(void) {
    return queue[0];
}

int signals_next(void) {
    unsigned char number;
    return read(queue[0], &number, 1) == 1 ? number : 0;
}

void signals_stop(void) {
    struct sigaction ours;
    sigaction(SIGTSTP, &earlier[SIGTSTP], &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}
