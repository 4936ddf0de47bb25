/* Forks and frees that come at a bad moment for a concurrent cycle. */
#include "dirty/harness.h"

#include <link.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define LIST_BYTES (16 * MIB)

/* Only the background thread marks the list, which takes it some milliseconds. */
COLD_TEST(a_fork_without_handlers_may_come_during_background_marking)
{
    start("verify=off");
    struct list *list = list_new(LIST_BYTES);
    for (useconds_t delay_us = 100; delay_us < 4000; delay_us *= 2) {
        collect();
        GC_start_incremental_collection();
        usleep(delay_us);
        pid_t child = _Fork();
        if (child == 0) {
            alarm(30);
            while (GC_collect_a_little())
                continue;
            collect();
            make_garbage(MIB);
            assert_list_intact(list, LIST_BYTES);
            _exit(EXIT_SUCCESS);
        }
        assert_int_equal(wait_for(child), 0);
    }
}

static atomic_bool holds_loader, pause_has_started;
static GC_hidden_pointer holders[2];

static void note_pause(const lgc_event *event, void *unused)
{
    (void)event;
    (void)unused;
    pause_has_started = true;
}

static int free_holders(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)module;
    (void)size;
    (void)unused;
    holds_loader = true;
    while (!pause_has_started)
        sched_yield();
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        GC_free(GC_REVEAL_POINTER(holders[i]));
    return 1;
}

static void *free_inside_loader(void *unused)
{
    dl_iterate_phdr(free_holders, NULL);
    return unused;
}

static NOINLINE struct batch *batch_in_holder(size_t index, size_t bytes)
{
    void **holder = GC_malloc_uncollectable(bytes);
    holders[index] = GC_HIDE_POINTER(holder);
    return batch_in(holder);
}

COLD_TEST(an_uncollectable_object_is_freed_even_if_a_cycle_waits_for_the_freeing_thread)
{
    start("");
    struct batch *batches[] = {batch_in_holder(0, MIB), batch_in_holder(1, BATCH * sizeof(void *))};
    scan_everything();
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, free_inside_loader, NULL), 0);
    while (!holds_loader)
        sched_yield();
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_PAUSE_START), note_pause, NULL);
    GC_enable();
    collect();
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        assert_reclaimed(batches[i]);
}
