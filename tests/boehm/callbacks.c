/* The callbacks that follow a collection, and their order. */
#include "support/test.h"
#include "support/warnings.h"
#include "support/worker.h"

/* Steps other than the GC_EVENT_ ones. */
enum {
    START_CALLBACK = 100,
    ROOTS_CALLBACK
};

static int steps[64];
static size_t step_count;
static GC_push_other_roots_proc previous;
static pthread_t expected_thread;

static void record(int step)
{
    assert_true(step_count < COUNT_OF(steps));
    steps[step_count++] = step;
}

static void record_event(GC_EventType event)
{
    record((int)event);
}

static void record_thread_event(GC_EventType event, void *thread)
{
    assert_ptr_equal(thread, expected_thread);
    record((int)event);
}

static void record_start(void)
{
    record(START_CALLBACK);
}

static void record_roots(void)
{
    record(ROOTS_CALLBACK);
    previous();
}

static void record_one_collection(void)
{
    previous = GC_get_push_other_roots();
    GC_set_push_other_roots(record_roots);
    GC_set_start_callback(record_start);
    GC_set_on_collection_event(record_event);
    GC_set_on_thread_event(record_thread_event);
    collect();
}

static size_t position_of_only(int step)
{
    size_t position = 0;
    size_t count = 0;
    for (size_t i = 0; i < step_count; i++) {
        if (steps[i] == step) {
            position = i;
            count++;
        }
    }
    if (count != 1)
        fail_msg("step %d happened %zu times", step, count);
    return position;
}

static void assert_once_each_in_order(const int *order, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (position_of_only(order[i - 1]) > position_of_only(order[i]))
            fail_msg("step %d came before step %d", order[i], order[i - 1]);
}

TEST(collection_events_come_once_each_in_order)
{
    static const int order[] = {
        GC_EVENT_START,    GC_EVENT_PRE_STOP_WORLD,  GC_EVENT_POST_STOP_WORLD,  GC_EVENT_MARK_START,
        GC_EVENT_MARK_END, GC_EVENT_PRE_START_WORLD, GC_EVENT_POST_START_WORLD, GC_EVENT_END};
    static const int reclaim_order[] = {GC_EVENT_MARK_END, GC_EVENT_RECLAIM_START, GC_EVENT_RECLAIM_END,
                                        GC_EVENT_END};
    record_one_collection();
    assert_once_each_in_order(order, COUNT_OF(order));
    assert_once_each_in_order(reclaim_order, COUNT_OF(reclaim_order));
}

/* Crystal takes a lock in the first, which another thread may hold, and releases it in the second. */
TEST(the_start_callback_precedes_the_stop_and_the_roots_callback_follows_it)
{
    static const int order[] = {START_CALLBACK, GC_EVENT_PRE_STOP_WORLD, GC_EVENT_MARK_START, ROOTS_CALLBACK,
                                GC_EVENT_MARK_END};
    record_one_collection();
    assert_once_each_in_order(order, COUNT_OF(order));
}

TEST(thread_events_name_each_stopped_thread)
{
    static const int order[] = {GC_EVENT_PRE_STOP_WORLD,     GC_EVENT_THREAD_SUSPENDED,
                                GC_EVENT_POST_STOP_WORLD,    GC_EVENT_PRE_START_WORLD,
                                GC_EVENT_THREAD_UNSUSPENDED, GC_EVENT_POST_START_WORLD};
    expected_thread = worker_start(GC_pthread_create, worker_park)->thread;
    record_one_collection();
    assert_once_each_in_order(order, COUNT_OF(order));
}

static size_t starts;

static void count_start(void)
{
    starts++;
}

TEST(the_start_callback_is_called_for_automatic_collections_until_it_is_removed)
{
    GC_word before = GC_get_gc_no();
    GC_set_start_callback(count_start);
    while (GC_get_gc_no() < before + 3)
        make_garbage(KIB);
    assert_int_equal(starts, 3);
    GC_set_start_callback(NULL);
    collect();
    assert_int_equal(starts, 3);
}

static GC_word announced_size;

static void note_size(GC_word size)
{
    announced_size = size;
}

TEST(the_resize_callback_gets_the_new_size)
{
    GC_set_on_heap_resize(note_size);
    assert_true(GC_expand_hp(16 * MIB));
    assert_int_equal(announced_size, GC_get_heap_size());
    assert_non_null(GC_malloc_atomic(64 * MIB));
    assert_at_least(announced_size, 64 * MIB);
}

static size_t refused_bytes;

static void *offer_reserve(size_t bytes)
{
    refused_bytes = bytes;
    return GC_malloc(8); /* The lock is not held. */
}

TEST(the_result_of_the_out_of_memory_callback_is_returned)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_max_heap_size(16 * MIB);
    assert_null(GC_get_oom_fn()(1));
    assert_null(GC_malloc(64 * MIB));
    GC_set_oom_fn(offer_reserve);
    void *(*const allocators[])(size_t) = {GC_malloc, GC_malloc_atomic, GC_malloc_uncollectable,
                                           GC_malloc_ignore_off_page};
    for (size_t i = 0; i < COUNT_OF(allocators); i++) {
        refused_bytes = 0;
        assert_non_null(allocators[i](64 * MIB));
        assert_in_range(refused_bytes, 64 * MIB - 1, 64 * MIB + 16);
    }
}

TEST(warnings_go_to_the_warning_procedure)
{
    const struct warnings *warnings = record_warnings();
    GC_set_max_heap_size(16 * MIB);
    assert_null(GC_malloc(64 * MIB));
    assert_at_least(warnings->count, 1);
    assert_non_null(strcasestr(warnings->last, "out of memory"));
}
