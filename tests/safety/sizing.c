/* When the heap grows, shrinks or is collected, in programs that could lead the rule astray. */
#include "support/finalization.h"
#include "support/test.h"
#include "support/worker.h"

#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static size_t peak_heap_bytes;
static size_t shrinkings;

static void note_resize(GC_word bytes)
{
    static size_t previous_bytes;
    shrinkings += bytes < previous_bytes;
    previous_bytes = bytes;
    peak_heap_bytes = bytes > peak_heap_bytes ? bytes : peak_heap_bytes;
}

static void *make_much_garbage(void *unused)
{
    make_garbage(64 * MIB);
    return unused;
}

/* On one processor, the thread that has collected is the last to run again. */
TEST(threads_that_keep_nothing_keep_the_heap_small)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    GC_set_on_heap_resize(note_resize);
    run_threads(32, make_much_garbage);
    assert_at_most(peak_heap_bytes, 12 * MIB);
}

TEST(a_heap_whose_needs_come_and_go_stops_shrinking)
{
    enum {
        ROUNDS = 20
    };
    GC_set_on_heap_resize(note_resize);
    for (int round = 0; round < ROUNDS; round++) {
        GC_free(GC_malloc_atomic(32 * MIB));
        for (GC_word first = GC_get_gc_no(); GC_get_gc_no() < first + 4;)
            make_garbage(MIB);
    }
    assert_in_range(shrinkings, 1, ROUNDS / 4);
}

TEST(growing_weak_tables_bring_a_cycle_without_any_allocation)
{
    enum {
        LINKS = 500000
    };
    void **links = unscanned_memory(LINKS * sizeof *links);
    void *target = GC_malloc(1);
    GC_word before = GC_get_gc_no();
    for (size_t i = 0; i < LINKS; i++) {
        links[i] = target;
        GC_general_register_disappearing_link(&links[i], target);
    }
    assert_in_range(GC_get_gc_no() - before, 1, 30);
    assert_ptr_equal(links[0], target);
}

/* Were each a file descriptor, the usual limit would be enough. */
TEST(finalizers_of_small_objects_do_not_pile_up)
{
    size_t finalized = 0;
    for (size_t registered = 1; registered <= 20000; registered++) {
        counted_object(GC_register_finalizer, &finalized);
        assert_at_most(registered - finalized, 1000);
    }
}

/* The program may hold a lock that its finalizers need. */
TEST(registering_a_finalizer_runs_no_other)
{
    size_t finalized = 0;
    for (size_t i = 0; i < 5000; i++) {
        void *object = GC_malloc(1);
        size_t before = finalized;
        GC_register_finalizer(object, count_finalization, &finalized, NULL, NULL);
        assert_int_equal(finalized, before);
    }
    assert_at_least(finalized, 3000);
}

static atomic_bool cycle_has_begun;

static void note_cycle(void)
{
    cycle_has_begun = true;
}

static void *collect_once(void *unused)
{
    GC_gcollect();
    return unused;
}

static int allocate_while_a_cycle_waits(struct dl_phdr_info *module, size_t size, void *collector)
{
    (void)module;
    (void)size;
    assert_int_equal(GC_pthread_create(collector, NULL, collect_once, NULL), 0);
    while (!cycle_has_begun)
        sched_yield();
    assert_non_null(GC_malloc(8 * MIB));
    return 1;
}

/* The cycle holds the collector's lock and waits for the loader's, which the allocating thread holds. */
TEST(a_thread_inside_the_loader_can_grow_the_heap_while_a_cycle_waits_for_it)
{
    pthread_t collector;
    GC_set_start_callback(note_cycle);
    dl_iterate_phdr(allocate_while_a_cycle_waits, &collector);
    assert_int_equal(GC_pthread_join(collector, NULL), 0);
}

static void do_nothing(void *object, void *data)
{
    (void)object;
    (void)data;
}

TEST_WITH(objects_that_wait_for_finalizers_earn_no_larger_heap, "GC_FREE_SPACE_DIVISOR=1")
{
    GC_set_on_heap_resize(note_resize);
    for (size_t i = 0; i < 10000; i++)
        GC_register_finalizer(GC_malloc(20000), do_nothing, NULL, NULL, NULL);
    assert_at_most(peak_heap_bytes, 16 * MIB);
}

TEST(objects_that_wait_for_disposal_earn_no_larger_heap)
{
    static const struct GC_finalizer_closure closure = {do_nothing, NULL};
    GC_init_finalized_malloc();
    GC_set_on_heap_resize(note_resize);
    for (size_t i = 0; i < 3000000; i++)
        GC_finalized_malloc(100, &closure);
    assert_at_most(peak_heap_bytes, 8 * MIB);
}

static GC_word cycles_for_garbage(size_t bytes)
{
    GC_word before = GC_get_gc_no();
    make_garbage(bytes);
    return GC_get_gc_no() - before;
}

TEST_WITH(a_heap_just_under_softmx_does_not_thrash, "LUCIDGC_OPTIONS=softmx=50m")
{
    size_t bytes = 49 * MIB;
    struct list *live = list_new(bytes);
    assert_at_most(cycles_for_garbage(64 * MIB), 30);
    assert_list_intact(live, bytes);
}

TEST(many_live_links_make_cycles_rarer)
{
    enum {
        LINKS = 1000000
    };
    void **links = unscanned_memory(LINKS * sizeof *links);
    void *target = GC_malloc(1);
    for (size_t i = 0; i < LINKS; i++)
        GC_general_register_disappearing_link(&links[i], target);
    assert_at_most(cycles_for_garbage(128 * MIB), 15);
    GC_reachable_here(target);
}
