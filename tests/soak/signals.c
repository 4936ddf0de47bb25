#include "chores.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TIMER_US = 3000,
    SIGNAL_STACK_BYTES = 64 * 1024,
    /* Long enough for some collections to stop a thread inside the handler. */
    HANDLER_SPINS = 20000,
};

static void handle(int number)
{
    (void)number;
    for (volatile int i = 0; i < HANDLER_SPINS; i++)
        continue;
    counts.signals++;
}

void signals_init(void)
{
    /* Without SA_RESTART, so that the collector's own system calls are cut short too. */
    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
    struct itimerval timer = {{0, TIMER_US}, {0, TIMER_US}};
    REQUIRE(sigaction(SIGALRM, &action, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0 &&
                setitimer(ITIMER_REAL, &timer, NULL) == 0,
            "cannot set up signals: %m");
}

void send_signal(void)
{
    REQUIRE(raise(SIGUSR1) == 0 && kill(getpid(), SIGUSR1) == 0, "cannot send a signal: %m");
}

void with_signal_stack(void (*body)(void *data), void *data)
{
    stack_t stack = {.ss_sp = malloc(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
    REQUIRE(stack.ss_sp && sigaltstack(&stack, NULL) == 0, "cannot set a signal stack: %m");
    body(data);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(stack.ss_sp);
}
