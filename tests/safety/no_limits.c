/* Counts and shapes that overflow a fixed table or a fixed mark stack. */
#include "support/finalization.h"
#include "support/test.h"
#include "support/worker.h"

#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

TEST(there_can_be_tens_of_thousands_of_root_ranges)
{
    enum {
        RANGES = 100 * BATCH,
        STRIDE = 4
    };
    void **memory = unscanned_memory(RANGES * STRIDE * sizeof(void *));
    for (size_t i = 0; i < RANGES; i++)
        GC_add_roots(&memory[i * STRIDE], &memory[i * STRIDE + 1]);
    struct batch *in_ranges = batch_new();
    struct batch *in_gaps = batch_new();
    for (size_t i = RANGES / BATCH - 1; i < RANGES; i += RANGES / BATCH) {
        memory[i * STRIDE] = batch_target(in_ranges);
        memory[i * STRIDE + 2] = batch_target(in_gaps);
    }
    assert_kept(in_ranges);
    assert_reclaimed(in_gaps);
    GC_remove_roots(memory, memory + RANGES * STRIDE);
    assert_reclaimed(in_ranges);
}

TEST(there_can_be_thousands_of_exclusions)
{
    enum {
        EXCLUSIONS = 25 * BATCH
    };
    static void *memory[2 * EXCLUSIONS];
    for (size_t i = 0; i < EXCLUSIONS; i++)
        GC_exclude_static_roots(&memory[2 * i], &memory[2 * i + 1]);
    struct batch *excluded = batch_new();
    struct batch *scanned = batch_new();
    for (size_t i = EXCLUSIONS - BATCH; i < EXCLUSIONS; i++) {
        memory[2 * i] = batch_target(excluded);
        memory[2 * i + 1] = batch_target(scanned);
    }
    assert_kept(scanned);
    assert_reclaimed(excluded);
}

TEST(there_can_be_hundreds_of_threads)
{
    struct worker *workers[600];
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        workers[i] = worker_start(GC_pthread_create, hold_batch_on_stack);
    collect();
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        assert_int_equal(batch_survivors(workers[i]->batch), BATCH);
        worker_finish(workers[i], GC_pthread_join);
    }
}

static void *take_the_lock(void *unused)
{
    GC_alloc_lock();
    GC_alloc_unlock();
    return unused;
}

static size_t sleeps_so_far(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return (size_t)usage.ru_nvcsw;
}

/* If each woke every few milliseconds, thousands of them would leave the holder no processor. */
TEST(threads_that_wait_for_the_lock_in_a_crowd_seldom_wake)
{
    enum {
        WAKES_PER_SECOND = 20
    };
    pthread_t threads[256];
    GC_alloc_lock();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_the_lock, NULL), 0);
    time_t start = time(NULL);
    size_t earlier_sleeps = sleeps_so_far();
    sleep(1);
    size_t sleeps = sleeps_so_far() - earlier_sleeps, most_seconds = (size_t)(time(NULL) - start) + 1;
    GC_alloc_unlock();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_in_range(sleeps, 1, COUNT_OF(threads) * WAKES_PER_SECOND * most_seconds);
}

TEST(a_very_long_list_survives)
{
    struct list *list = list_new(192 * MIB);
    collect();
    make_garbage(8 * MIB);
    assert_list_intact(list, 192 * MIB);
}

TEST(a_very_wide_object_survives)
{
    const size_t width = 1000000;
    struct list **lists = GC_malloc(width * sizeof(void *));
    for (size_t i = 0; i < width; i++)
        lists[i] = list_new(128);
    collect();
    make_garbage(8 * MIB);
    for (size_t i = 0; i < width; i++)
        assert_list_intact(lists[i], 128);
}

enum {
    COMB_LENGTH = 400000,
    TOOTH_BYTES = 128
};

/* Whichever end a marker takes first, each step along the spine leaves it a tooth to come back to. */
static void **comb_new(void)
{
    void **spine = NULL;
    for (size_t i = 0; i < COMB_LENGTH; i++) {
        void **node = GC_malloc(3 * sizeof(void *));
        node[0] = list_new(TOOTH_BYTES);
        node[1] = spine;
        node[2] = list_new(TOOTH_BYTES);
        spine = node;
    }
    return spine;
}

static void assert_comb_intact(void **spine)
{
    for (size_t i = 0; i < COMB_LENGTH; i++, spine = spine[1]) {
        assert_list_intact(spine[0], TOOTH_BYTES);
        assert_list_intact(spine[2], TOOTH_BYTES);
    }
}

TEST_WITH(a_comb_that_fills_the_mark_stack_survives, "LUCIDGC_OPTIONS=poison")
{
    void **comb = comb_new();
    collect();
    assert_comb_intact(comb);
}

TEST_WITH(marking_loses_nothing_when_the_system_refuses_it_any_memory, "LUCIDGC_OPTIONS=poison")
{
    const size_t width = 100000;
    GC_disable();
    void **comb = comb_new();
    struct list **range = unscanned_memory(width * sizeof(void *));
    GC_add_roots(range, range + width);
    for (size_t i = 0; i < width; i++)
        range[i] = list_new(TOOTH_BYTES);
    struct batch *garbage = batch_dropped();
    GC_enable();

    limit_address_space(0);
    collect();
    assert_comb_intact(comb);
    for (size_t i = 0; i < width; i++)
        assert_list_intact(range[i], TOOTH_BYTES);
    assert_at_most(batch_survivors(garbage), FEW);
}

TEST(a_finalizable_object_can_reach_a_very_long_list)
{
    static size_t finalized;
    GC_set_finalize_on_demand(1);
    for (size_t i = 0; i < BATCH; i++)
        *counted_object(GC_register_finalizer, &finalized) = list_new(i == 0 ? 64 * MIB : 64);
    collect_and_finalize();
    assert_at_least(finalized, MOST);
}

TEST(an_object_can_be_larger_than_four_gibibytes)
{
    const size_t bytes = 4 * GIB + 5;
    char *object = GC_malloc_atomic(bytes);
    assert_non_null(object);
    object[bytes - 1] = 1;
    collect();
    assert_ptr_equal(GC_base(object + bytes - 1), object);
    assert_at_least(GC_size(object), bytes);
}
