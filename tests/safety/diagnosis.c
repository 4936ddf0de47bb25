/* The options for finding a crash: poison, verify and collect-every. */
#include "support/test.h"

#include <signal.h>

enum {
    POISON = 0xDB
};

/* A free cell's first words are the collector's. */
static bool is_poisoned(const unsigned char *object, size_t bytes)
{
    for (size_t i = 2 * sizeof(void *); i < bytes; i++)
        if (object[i] != POISON)
            return false;
    return true;
}

static const size_t sizes[] = {40, 1000, 40000};

TEST_WITH(poison_overwrites_freed_objects, "LUCIDGC_OPTIONS=poison")
{
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        void *objects[] = {GC_malloc(sizes[s]), GC_malloc_atomic(sizes[s]),
                           GC_malloc_uncollectable(sizes[s])};
        for (size_t i = 0; i < COUNT_OF(objects); i++) {
            GC_free(memset(objects[i], 0x11, sizes[s]));
            assert_true(is_poisoned(objects[i], sizes[s]));
        }
        assert_filled(GC_malloc(sizes[s]), 0, sizes[s]);
    }
}

TEST_WITH(poison_overwrites_collected_objects_at_once, "LUCIDGC_OPTIONS=poison,initial-heap=32m")
{
    void **lost = unscanned_memory(BATCH * sizeof(void *));
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        for (size_t i = 0; i < BATCH; i++)
            lost[i] = memset(GC_malloc(sizes[s]), 0x11, sizes[s]);
        collect();
        size_t poisoned = 0;
        for (size_t i = 0; i < BATCH; i++)
            poisoned += is_poisoned(lost[i], sizes[s]);
        assert_at_least(poisoned, MOST);
    }
}

static void free_twice(size_t bytes)
{
    void *object = GC_malloc(bytes);
    GC_free(object);
    GC_free(object);
    collect();
}

SCENARIO(free_a_small_object_twice)
{
    free_twice(40);
}

SCENARIO(free_a_large_object_twice)
{
    free_twice(MIB);
}

SCENARIO(free_the_middle_of_an_object)
{
    GC_free((char *)GC_malloc(100) + 16);
    collect();
}

SCENARIO(free_static_data)
{
    GC_init();
    GC_free((void *)sizes);
    collect();
}

SCENARIO(free_twice_with_another_between)
{
    void *first = GC_malloc(40);
    void *second = GC_malloc(40);
    GC_malloc(40);
    GC_free(first);
    GC_free(second);
    GC_free(first);
    collect();
}

SCENARIO(write_after_free)
{
    char *object = GC_malloc(100);
    GC_malloc(100);
    GC_free(object);
    object[50] = 1;
    collect();
}

static void assert_verifier_stops(void (*scenario)(void))
{
    struct outcome outcome = run_scenario(scenario, "LUCIDGC_OPTIONS=verify");
    assert_starts_with(outcome.output, "lucidgc: verify:");
    assert_int_equal(outcome.signal, SIGABRT);
}

COLD_TEST(verify_stops_at_a_double_free)
{
    assert_verifier_stops(free_a_small_object_twice);
    assert_verifier_stops(free_a_large_object_twice);
    assert_verifier_stops(free_twice_with_another_between);
}

COLD_TEST(verify_stops_at_a_write_to_freed_memory)
{
    assert_verifier_stops(write_after_free);
}

COLD_TEST(verify_stops_at_a_free_of_something_that_is_no_object)
{
    assert_verifier_stops(free_the_middle_of_an_object);
    assert_verifier_stops(free_static_data);
}

TEST_WITH(collect_every_collects_at_that_interval, "LUCIDGC_OPTIONS=collect-every=64k")
{
    GC_word before = GC_get_gc_no();
    make_garbage(100 * (64 * KIB));
    assert_in_range(GC_get_gc_no() - before, 70, 130);
    before = GC_get_gc_no();
    for (int i = 0; i < 100; i++)
        GC_malloc_atomic(100 * KIB);
    assert_in_range(GC_get_gc_no() - before, 90, 101);
}

TEST_WITH(collect_every_respects_disable, "LUCIDGC_OPTIONS=collect-every=64k")
{
    GC_disable();
    struct batch *batch = batch_dropped();
    make_garbage(MIB);
    assert_int_equal(batch_survivors(batch), BATCH);
}
