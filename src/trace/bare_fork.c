#include "trace/bare_fork.h"

#include "os/lock.h"
#include "os/memory.h"
#include "os/output.h"
#include "trace/background.h"
#include "trace/helpers.h"
#include "trace/mutator.h"
#include "trace/slices.h"

#include <errno.h>

/* False in a child that has not yet forgotten its parent's threads. */
static atomic_bool *owns_threads;

/* True if one was taking a step. */
static bool forget_threads(void)
{
    helpers_reset_after_fork();
    slices_reset_after_fork();
    return background_reset_after_fork();
}

/* A child marks Boehm's objects afresh, since it cannot know the written pages. A step over precise objects
 * also cleans cards and sweeps, which cannot be undone. */
static void notice(void)
{
    if (!atomic_exchange(owns_threads, true) && forget_threads() && world.cooperative)
        os_fatal("this process was made without the handlers of fork, in the middle of the collector's work, "
                 "so its heap is unusable; call fork instead");
}

void bare_fork_watch(void)
{
    int saved_errno = errno;
    if (owns_threads) {
        notice();
    } else if ((owns_threads = os_map_unforked(OS_PAGE_BYTES))) {
        *owns_threads = true;
        os_on_stall = notice;
    }
    errno = saved_errno;
}

void bare_fork_rule_out(void)
{
    if (owns_threads)
        *owns_threads = true;
    forget_threads();
}
