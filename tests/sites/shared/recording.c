/* Programs for test_sites.py, which names the options. */
#include "sites/harness/sites.h"

#include <signal.h>
#include <stdlib.h>

SITE void leak(void)
{
    keep(door_try_node());
}

SITE void litter(void)
{
    assert_non_null(door_try_blob(SMALL_BYTES));
}

static void litter_as_worker(void)
{
    pthread_setname_np(pthread_self(), "worker");
    for (size_t bytes = 0; bytes < 48 * MIB; bytes += SMALL_BYTES)
        litter();
}

static size_t supply_frame(lgc_site_frame *frames, size_t capacity, void *function)
{
    (void)capacity;
    frames[0] = (lgc_site_frame){.function = function, .file = "lists.scm", .line = 7};
    return 1;
}

static void leak_and_litter(void)
{
    start(getenv("SCENARIO_OPTIONS"));
    lgc_set_frame_source(supply_frame, "remember");
    for (size_t bytes = 0; bytes < 16 * MIB; bytes += sizeof(struct node))
        leak();
    lgc_set_frame_source(NULL, NULL);
    struct peer *peer = peer_start();
    peer_run(peer, litter_as_worker);
    peer_end(peer);
    if (under(COLLECTING))
        collect();
}

SCENARIO(leaks_and_exits)
{
    leak_and_litter();
}

SCENARIO(leaks_and_is_killed)
{
    leak_and_litter();
    (void)raise(SIGKILL);
}
