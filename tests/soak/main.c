/* The program that tests/soak/soak watches. For each byte of its input it works for a round, and then prints
 * its counts. Between rounds it has one thread of its own, no child, and no library open. */
#include "chores.h"
#include "table.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS_IN_ROUND = 12,
    FORK_ODDS = 16
};

struct counts counts;

void fail(const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "soak fault in process %d: %s\n", getpid(), message);
    abort();
}

static void *await_round(void *is_wanted)
{
    char byte;
    ssize_t got;
    while ((got = read(STDIN_FILENO, &byte, 1)) < 0)
        REQUIRE(errno == EINTR, "cannot read: %m");
    *(bool *)is_wanted = got;
    return NULL;
}

static void print_counts(void)
{
#define X(name) printf(#name "=%zu ", counts.name);
    COUNTS(X)
#undef X
    printf("\n");
    fflush(stdout);
}

int main(int count, char **arguments)
{
    REQUIRE(count == 4, "usage: %s SEED SLOTS LIBRARY", arguments[0]);
    struct random random = {strtoull(arguments[1], NULL, 10)};
    door_start();
    table_init(strtoull(arguments[2], NULL, 10), &random);
    library_init(arguments[3]);
    fibers_init();
    signals_init();
    for (bool is_wanted = true; is_wanted; door_block(await_round, &is_wanted)) {
        run_threads(&random, THREADS_IN_ROUND, true);
        if (!counts.forks || one_in(&random, FORK_ODDS))
            fork_child(&random);
        print_counts();
    }
    door_collect(true);
    door_run_finalizers();
    table_check();
    print_counts();
    return EXIT_SUCCESS;
}
