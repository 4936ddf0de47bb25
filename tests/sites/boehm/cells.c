/* The ways in which a cell reaches a program that uses Boehm's interface, and leaves it. */
#include "sites/harness/sites.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>

#define TOTAL_BYTES (32 * MIB)
#define CELL_BYTES 64

static void *objects[4096];

SITE void *first(size_t bytes)
{
    return GC_malloc(bytes - 1);
}

SITE void *second(size_t bytes)
{
    return GC_malloc(bytes - 1);
}

TEST_UNDER(FLAT, a_cell_that_is_freed_and_reused_at_once_is_sampled_and_dies)
{
    start(SAMPLING);
    for (size_t bytes = 0; bytes < TOTAL_BYTES; bytes += CELL_BYTES) {
        GC_free(first(CELL_BYTES));
        GC_free(second(CELL_BYTES));
    }
    assert_estimates(sum_of("first").allocated_bytes, TOTAL_BYTES);
    assert_estimates(sum_of("second").allocated_bytes, TOTAL_BYTES);
    assert_int_equal(sum_of("first").live_bytes, 0);
    assert_true(GC_get_heap_size() <= MIB);
}

/* A round fills two of a thread's lists, so some cells come back through the heap and some do not. */
TEST_UNDER(FLAT, cells_that_are_freed_in_rounds_are_counted_once)
{
    enum {
        ROUND = 100 * KIB / CELL_BYTES,
        ROUNDS = 1500
    };
    start("sites,sample-interval=64k");
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < ROUND; i++)
            objects[i] = first(CELL_BYTES);
        for (size_t i = 0; i < ROUND; i++)
            GC_free(objects[i]);
    }
    assert_estimates_at(64 * KIB, sum_of("first").allocated_bytes, (size_t)ROUNDS * ROUND * CELL_BYTES);
    assert_int_equal(sum_of("first").live_bytes, 0);
}

static void free_all(void)
{
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        GC_free(objects[i]);
}

TEST_UNDER(FLAT, objects_of_any_size_die_when_another_thread_frees_them)
{
    start(SAMPLING);
    struct peer *peer = peer_start();
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        objects[i] = first((size_t)16 << i % 12);
    assert_true(sum_of("first").live_bytes > 16 * MIB);
    peer_run(peer, free_all);
    assert_int_equal(sum_of("first").live_bytes, 0);
    peer_end(peer);
}

SITE void *enlarge(void *object)
{
    return GC_realloc(object, 4 * KIB - 1);
}

TEST_UNDER(FLAT, a_moved_object_belongs_to_whoever_has_moved_it)
{
    start(SAMPLING);
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        objects[i] = enlarge(first(KIB));
    assert_int_equal(sum_of("first").live_bytes, 0);
    assert_estimates(sum_of("enlarge").live_bytes, COUNT_OF(objects) * 4 * KIB);
}

static void *batch;

static inline void **take(void)
{
    if (!batch)
        GC_generic_malloc_many(CELL_BYTES, GC_I_NORMAL, &batch);
    void **object = batch;
    batch = GC_NEXT(object);
    GC_NEXT(object) = NULL;
    return object;
}

SITE void *take_to_keep(void)
{
    return take();
}

SITE void *take_to_drop(void)
{
    return take();
}

TEST_UNDER(OPTTHRUPUT, a_batch_s_objects_belong_to_those_who_take_them)
{
    start(SAMPLING);
    for (size_t bytes = 0; bytes < TOTAL_BYTES / 4; bytes += CELL_BYTES) {
        keep(take_to_keep());
        take_to_drop();
        GC_free(take_to_drop());
        take_to_drop();
    }
    GC_gcollect();
    assert_estimates(sum_of("take_to_keep").live_bytes, TOTAL_BYTES / 4);
    assert_estimates(sum_of("take_to_drop").allocated_bytes, TOTAL_BYTES / 4 * 3);
    assert_about(sum_of("take_to_drop").live_bytes, 0);
}

static const char *classify(const void *object, size_t bytes, int kind, void *data)
{
    (void)bytes;
    (void)kind;
    (void)data;
    return *(const uintptr_t *)object ? "written" : "blank";
}

TEST_UNDER(FLAT, a_sample_gets_its_type_once_it_is_written)
{
    start(SAMPLING);
    lgc_set_classifier(classify, NULL);
    for (size_t bytes = 0; bytes < TOTAL_BYTES; bytes += CELL_BYTES) {
        *(uintptr_t *)first(CELL_BYTES) = 1;
        uintptr_t *freed = second(CELL_BYTES);
        *freed = 1;
        GC_free(freed);
    }
    const char *functions[] = {"first", "second"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        assert_string_equal(sum_of(functions[i]).type, "written");
        assert_estimates(sum_of(functions[i]).most_bytes, TOTAL_BYTES);
    }
}
