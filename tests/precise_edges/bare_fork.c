/* A fork that runs no handlers, while a background thread works. */
#include "precise_edges/open_cycle.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NODES = 300000
};

/* The child either has a whole heap or says why not. */
static void fork_and_collect(struct pair **list)
{
    const char *messages = scratch_file();
    pid_t child = _Fork();
    if (child == 0) {
        alarm(30);
        assert_non_null(freopen(messages, "w", stderr));
        collect();
        make_garbage(MIB);
        assert_list(*list, NODES);
        _exit(EXIT_SUCCESS);
    }
    int status = wait_for(child);
    if (status) {
        assert_int_equal(WTERMSIG(status), SIGABRT);
        assert_contains(read_file(messages), "without the handlers of fork");
    }
}

TEST_BODY(child_of_a_fork_without_handlers_does_not_hang, "concurrent-threads=1")
UNDER(child_of_a_fork_without_handlers_does_not_hang, optavgpause)
static void child_of_a_fork_without_handlers_does_not_hang(void)
{
    struct pair **list = keep_list(NODES);
    build_shelves();
    for (useconds_t delay_us = 100; delay_us < 2000; delay_us *= 2) {
        open_cycle();
        usleep(delay_us);
        fork_and_collect(list);
    }
}
