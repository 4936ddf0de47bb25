/* How much memory and how many threads the collector takes. */
#include "support/test.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    PARTS = 512
};

static void *parts[PARTS];

static void hold_small_objects(size_t bytes)
{
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = list_new(bytes / PARTS);
}

static void hold_large_objects(size_t bytes)
{
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = memset(GC_malloc(bytes / PARTS), 0xEE, bytes / PARTS);
}

static void assert_spike_is_returned(void (*hold)(size_t))
{
    size_t before = resident_bytes();
    hold(128 * MIB);
    size_t spike = resident_bytes() - before;
    assert_at_least(spike, 120 * MIB);
    explicit_bzero(parts, sizeof parts);
    collect_times(3);
    assert_at_most(resident_bytes(), before + spike / 4);
}

TEST(three_collections_return_most_of_a_spike_of_small_objects)
{
    assert_spike_is_returned(hold_small_objects);
}

TEST(three_collections_return_most_of_a_spike_of_large_objects)
{
    assert_spike_is_returned(hold_large_objects);
}

static size_t peak_heap_during_garbage(size_t bytes)
{
    size_t peak = 0;
    for (size_t done = 0; done < bytes; done += MIB) {
        make_garbage(MIB);
        peak = GC_get_heap_size() > peak ? GC_get_heap_size() : peak;
    }
    return peak;
}

/* The divisor asks for a heap far above the soft maximum. */
TEST_WITH(the_heap_stays_under_softmx_while_the_live_data_fits,
          "LUCIDGC_OPTIONS=softmx=40m GC_FREE_SPACE_DIVISOR=1")
{
    hold_small_objects(28 * MIB);
    assert_at_most(peak_heap_during_garbage(128 * MIB), 40 * MIB);
}

TEST_WITH(the_heap_passes_softmx_when_it_must_and_returns_under_it, "LUCIDGC_OPTIONS=softmx=16m")
{
    hold_small_objects(48 * MIB);
    assert_at_least(GC_get_heap_size(), 48 * MIB);
    explicit_bzero(parts, sizeof parts);
    collect_times(3);
    assert_at_most(peak_heap_during_garbage(64 * MIB), 16 * MIB);
}

TEST_WITH(the_initial_heap_is_filled_before_the_first_collection, "LUCIDGC_OPTIONS=initial-heap=96m")
{
    GC_word before = GC_get_gc_no();
    assert_at_least(GC_get_heap_size(), 96 * MIB);
    make_garbage(80 * MIB);
    assert_int_equal(GC_get_gc_no(), before);
}

COLD_TEST(a_tiny_program_starts_no_thread_and_touches_little_memory)
{
    size_t before = resident_bytes();
    GC_init();
    GC_allow_register_threads();
    for (size_t i = 0; i < 20; i++)
        parts[i] = memset(i % 2 ? GC_malloc(16 * i) : GC_malloc_atomic(16 * i), 0xEE, 16 * i);
    collect();
    assert_int_equal(thread_count(), 1);
    assert_at_most(resident_bytes(), before + 3 * MIB / 2);
}

static size_t threads_while_marking;

/* It reads a file with the world stopped, which is safe since the test has only this thread. */
static void count_threads(GC_EventType event)
{
    if (event == GC_EVENT_MARK_END)
        threads_while_marking = thread_count();
}

static size_t threads_marking_a_large_heap(void)
{
    hold_small_objects(48 * MIB);
    collect();
    GC_set_on_collection_event(count_threads);
    collect();
    return threads_while_marking;
}

TEST_WITH(a_single_threaded_program_gets_helpers_for_a_large_heap, "LUCIDGC_OPTIONS=gc-threads=4")
{
    assert_in_range(threads_marking_a_large_heap(), 2, 4);
}

TEST_WITH(one_gc_thread_means_no_helper, "LUCIDGC_OPTIONS=gc-threads=1")
{
    assert_int_equal(threads_marking_a_large_heap(), 1);
}

TEST(core_dumps_hold_the_heap_but_not_the_unused_reservation)
{
    uintptr_t object = (uintptr_t)GC_malloc(100);
    size_t dumped_bytes = 0;
    bool holds_object = false;
    uintptr_t start = 0;
    uintptr_t end = 0;
    for (char *line = strtok(read_file("/proc/self/smaps"), "\n"); line; line = strtok(NULL, "\n")) {
        char *rest = NULL;
        uintptr_t number = strtoul(line, &rest, 16);
        if (*rest == '-') {
            start = number;
            end = strtoul(rest + 1, NULL, 16);
        } else if (strncmp(line, "VmFlags:", 8) == 0 && !strstr(line, " dd")) {
            dumped_bytes += end - start;
            holds_object |= start <= object && object < end;
        }
    }
    assert_true(holds_object);
    assert_at_most(dumped_bytes, 128 * MIB);
}

TEST_WITH(idle_helpers_end_and_return_when_needed, "LUCIDGC_OPTIONS=gc-threads=3")
{
    hold_small_objects(8 * MIB);
    collect();
    for (int waits = 0; waits < 2000 && thread_count() > 1; waits++)
        usleep(10000);
    assert_int_equal(thread_count(), 1);
    collect();
    assert_int_equal(thread_count(), 3);
}
