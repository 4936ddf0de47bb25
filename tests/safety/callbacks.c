/* What programs do in their callbacks, and get away with under Boehm. */
#include "support/test.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static bool world_is_stopped;
static size_t calls;

static void follow_world(GC_EventType event)
{
    if (event == GC_EVENT_POST_STOP_WORLD || event == GC_EVENT_PRE_START_WORLD)
        world_is_stopped = event == GC_EVENT_POST_STOP_WORLD;
}

static void resized(GC_word bytes)
{
    assert_false(world_is_stopped);
    calls += bytes < 16 * MIB;
}

TEST(the_resize_callback_runs_with_the_world_running)
{
    GC_free(GC_malloc_atomic(32 * MIB));
    GC_set_on_collection_event(follow_world);
    GC_set_on_heap_resize(resized);
    collect_times(3);
    assert_at_least(calls, 1);
}

static int filter(const char *module, void *start, size_t bytes)
{
    (void)module;
    (void)start;
    (void)bytes;
    assert_false(world_is_stopped);
    return ++calls > 0;
}

TEST(the_filter_of_static_data_runs_with_the_world_running)
{
    GC_set_on_collection_event(follow_world);
    GC_register_has_static_roots_callback(filter);
    collect();
    assert_at_least(calls, 1);
}

static void **holder; /* in memory that is no root */

static void push_then_mark(void)
{
    GC_push_all_eager(holder, holder + 1);
    assert_true(GC_is_marked(*holder));
    GC_set_mark_bit(*holder);
}

TEST(marking_an_object_that_was_just_pushed_keeps_what_it_points_to)
{
    holder = unscanned_memory(sizeof *holder);
    *holder = GC_malloc(BATCH * sizeof(void *));
    GC_set_push_other_roots(push_then_mark);
    assert_kept(batch_in(*holder));
}

static void allocate_much(void)
{
    make_garbage(4 * MIB);
    calls++;
}

COLD_TEST(fork_handlers_that_are_older_than_the_collector_can_allocate)
{
    assert_int_equal(pthread_atfork(allocate_much, allocate_much, allocate_much), 0);
    GC_init();
    pid_t child = fork();
    assert_int_equal(calls, 2);
    collect();
    if (!child)
        _exit(EXIT_SUCCESS);
    assert_int_equal(wait_for(child), 0);
}
