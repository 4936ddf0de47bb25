#include "dirty/harness.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    USER_MODE_ONLY = 1,
    FEATURE_PROTECT_ASYNCHRONOUSLY = 1 << 15,
};

#define BALLAST_BYTES (256 * KIB)

static struct list *ballast;
static lgc_cycle latest;
static unsigned pauses;
static int open_cycles;

bool under_gencon(void)
{
    const char *policy = getenv("TESTED_POLICY");
    return policy && strcmp(policy, "gencon") == 0;
}

bool kernel_tracks_writes(void)
{
    int descriptor = (int)syscall(SYS_userfaultfd, O_CLOEXEC | USER_MODE_ONLY);
    if (descriptor < 0)
        return false;
    struct uffdio_api handshake = {.api = UFFD_API, .features = FEATURE_PROTECT_ASYNCHRONOUSLY};
    bool agrees = ioctl(descriptor, UFFDIO_API, &handshake) == 0;
    close(descriptor);
    return agrees && access("/proc/self/pagemap", R_OK) == 0;
}

static void note(const lgc_event *event, void *unused)
{
    (void)unused;
    pauses = event->kind == LGC_EVENT_CYCLE_START ? 0 : pauses + (event->kind == LGC_EVENT_PAUSE_END);
    open_cycles += (event->kind == LGC_EVENT_CYCLE_START) - (event->kind == LGC_EVENT_CYCLE_END);
    if (event->kind == LGC_EVENT_CYCLE_END)
        latest = *event->cycle;
}

void start(const char *options)
{
    char all[256];
    (void)snprintf(all, sizeof all, "policy=%s,verify,poison,concurrent-threads=1,initial-heap=64m,%s",
                   under_gencon() ? "gencon" : "optavgpause", options);
    setenv("LUCIDGC_OPTIONS", all, 1);
    GC_init();
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_START) | LGC_EVENT_BIT(LGC_EVENT_PAUSE_END) |
                     LGC_EVENT_BIT(LGC_EVENT_CYCLE_END),
                 note, NULL);
    ballast = list_new(BALLAST_BYTES);
}

/* The background thread comes to the end of the ballast last, and the program is not asked to stop. */
static void mark_concurrently(void)
{
    struct list *last = ballast;
    while (last->next)
        last = last->next;
    /* A cycle that began before the store might be past that end already. */
    while (open_cycles)
        GC_collect_a_little();
    GC_disable();
    GC_hidden_pointer end = GC_HIDE_POINTER(memcpy(last->padding, &(void *){GC_malloc(1)}, sizeof(void *)));
    GC_enable();
    GC_start_incremental_collection();
    while (GC_is_incremental_mode() && !GC_is_marked(*(void **)GC_REVEAL_POINTER(end)))
        usleep(1000);
    usleep(20 * 1000);
}

void scan_everything(void)
{
    wipe_stack();
    /* Blocks are protected only after a rest. */
    for (int i = 0; i < 3 && under_gencon(); i++)
        assert_true(lgc_collect_local());
    if (!under_gencon())
        mark_concurrently();
    GC_disable();
}

void collect_changes(void)
{
    GC_enable();
    wipe_stack();
    uint64_t earlier_id = latest.id;
    while (GC_collect_a_little())
        continue;
    if (latest.id == earlier_id)
        assert_true(lgc_collect_local());
}

void assert_changes_keep(const struct batch *batch)
{
    collect_changes();
    assert_last_cycle_used_pages(kernel_tracks_writes());
    assert_int_equal(batch_survivors(batch), BATCH);
    assert_kept(batch);
}

lgc_cycle last_cycle(void)
{
    return latest;
}

void assert_last_cycle_used_pages(bool is_expected)
{
    assert_int_equal(latest.type == LGC_CYCLE_SCAVENGE || pauses > 1, is_expected);
}
