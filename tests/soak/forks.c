#include "chores.h"
#include "table.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_CHORES = 50
};

static _Noreturn void live_as_child(struct random *random, bool has_loader)
{
    /* So that a child that hangs ends with its parent. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    library_claim = !has_loader;
    do_chores(random, CHILD_CHORES);
    door_collect(one_in(random, 2));
    run_threads(random, random_below(random, 3), false);
    door_collect(true);
    door_run_finalizers();
    do_chores(random, CHILD_CHORES);
    table_check();
    /* exit runs the loader's destructors, and writes the profile and the dump. */
    if (has_loader && one_in(random, 4))
        exit(EXIT_SUCCESS);
    _exit(EXIT_SUCCESS);
}

static void *await_child(void *data)
{
    pid_t child = *(pid_t *)data;
    int status;
    while (waitpid(child, &status, 0) < 0)
        REQUIRE(errno == EINTR, "cannot wait for a child: %m");
    REQUIRE(status == 0, "the child %d ended with the wait status %#x", child, (unsigned)status);
    return NULL;
}

void fork_child(struct random *random)
{
    /* Otherwise the fork may catch another thread in the middle of dlopen or dlclose. */
    bool has_loader = one_in(random, 2) && try_claim(&library_claim);
    pid_t child = fork();
    REQUIRE(child >= 0, "cannot fork: %m");
    if (child == 0)
        live_as_child(random, has_loader);
    if (has_loader)
        library_claim = false;
    door_block(await_child, &child);
    counts.forks++;
}
