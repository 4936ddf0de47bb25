/* The GC_ functions and the lgc_ functions act on one heap. */
#include "management/harness/test.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <unistd.h>

TEST_UNDER(ANY_POLICY, both_interfaces_report_the_same_sizes)
{
    start("");
    for (size_t bytes = 1; bytes < MIB; bytes = bytes * 3 + 1) {
        const void *object = GC_malloc(bytes);
        assert_int_equal(lgc_object_size(object), GC_size(object));
    }
    assert_int_equal(heap_now().usage.total_bytes, GC_get_heap_size());
    assert_int_equal(own_allocation().total_bytes, GC_get_total_bytes());
}

TEST_UNDER(COLLECTING, both_interfaces_see_each_others_collections)
{
    start("");
    GC_word count = GC_get_gc_no();
    collect();
    assert_int_equal(GC_get_gc_no(), count + 1);
    record(EVENT(CYCLE_END));
    GC_gcollect();
    assert_int_equal(last_record()->cycle.cause, LGC_CAUSE_EXPLICIT);
    GC_gcollect_and_unmap();
    assert_int_equal(last_record()->cycle.cause, LGC_CAUSE_RELEASE);
    assert_int_equal(statistics_now().cycles, 3);
}

TEST_UNDER(COLLECTING, disabled_collector_refuses_requests)
{
    start("");
    GC_disable();
    assert_false(lgc_collect(LGC_CAUSE_EXPLICIT));
    assert_false(lgc_collect_local());
    assert_int_equal(statistics_now().cycles, 0);
    GC_enable();
    collect();
}

TEST_UNDER(COLLECTING, explicit_gc_off_silences_GC_gcollect)
{
    start("explicit-gc=off");
    GC_gcollect();
    assert_int_equal(statistics_now().cycles, 0);
}

TEST_UNDER(ANY_POLICY, limits_that_the_program_sets_are_reported)
{
    start("");
    record(EVENT(HEAP_RESIZED));
    assert_true(GC_expand_hp(8 * MIB));
    assert_at_least(heap_now().usage.total_bytes, 8 * MIB);
    assert_int_equal(last_record()->event.bytes, heap_now().usage.total_bytes);
    assert_at_least(setting_of("min-heap").number, 8 * MIB);
    GC_set_max_heap_size(24 * MIB);
    assert_int_equal(heap_now().usage.max_bytes, 24 * MIB);
    assert_int_equal(setting_of("max-heap").number, 24 * MIB);
}

TEST_UNDER(ANY_POLICY, freeing_lowers_the_used_bytes_but_not_the_peak_or_the_allocated_ones)
{
    start("large-object-area=on,initial-heap=16m");
    keep_blobs(4 * MIB, LARGE_BYTES);
    keep_blobs(2 * MIB, SMALL_BYTES);
    while (kept.count)
        GC_free(kept.objects[--kept.count]);
    assert_at_most(heap_now().usage.used_bytes, SLACK_BYTES);
    assert_at_least(pool_at(large_pool()).peak.used_bytes, 4 * MIB);
    assert_int_equal(own_allocation().total_bytes, 6 * MIB);
    assert_int_equal(statistics_now().cycles, 0);
}

TEST_UNDER(ANY_POLICY, freeing_arms_a_usage_threshold_again)
{
    start("initial-heap=16m");
    record(EVENT(THRESHOLD_CROSSED));
    assert_true(lgc_set_threshold(large_pool(), LGC_THRESHOLD_USAGE, MIB, NULL));
    for (int i = 0; i < 3; i++) {
        GC_free(new_blob(2 * MIB));
        /* The collector looks at the used bytes as they grow. */
        GC_free(new_blob(LARGE_BYTES));
    }
    assert_int_equal(recording.count, 3);
}

TEST_UNDER(ANY_POLICY, cells_that_are_freed_and_used_again_are_counted_and_reported_each_time)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    for (int i = 0; i < 200; i++) {
        if (i == 100)
            lgc_set_sampling_interval(0);
        GC_free(new_node());
    }
    assert_int_equal(recording.count, 100);
    assert_int_equal(own_allocation().total_bytes, 200 * sizeof(struct node));
}

static size_t length_of(void *list)
{
    size_t length = 0;
    for (; list; list = GC_NEXT(list))
        length++;
    return length;
}

TEST_UNDER(ANY_POLICY, every_object_of_a_batch_is_counted_and_reported)
{
    start("");
    size_t count = length_of(GC_malloc_many(63));
    assert_at_least(count, 2);
    assert_int_equal(own_allocation().total_bytes, count * 64);

    record(EVENT(ALLOCATION_SAMPLED) | EVENT(ALLOCATION_IN_RANGE));
    lgc_set_sampling_interval(0);
    lgc_set_size_range(64, 64);
    count = length_of(GC_malloc_many(63));
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_SAMPLED), count);
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_IN_RANGE), count);
}

TEST_UNDER(ANY_POLICY, objects_of_every_kind_are_reported)
{
    void *(*const allocators[])(size_t) = {GC_malloc, GC_malloc_atomic, GC_malloc_uncollectable,
                                           GC_malloc_ignore_off_page};
    start("");
    record(EVENT(ALLOCATION_IN_RANGE));
    lgc_set_size_range(0, SIZE_MAX);
    for (size_t i = 0; i < 2 * COUNT_OF(allocators); i++) {
        const void *object = allocators[i / 2](i % 2 ? 100 * KIB : 100);
        assert_int_equal(recording.count, i + 1);
        assert_ptr_equal(last_record()->event.object, object);
        assert_int_equal(last_record()->event.bytes, GC_size(object));
    }
}

static void *allocate_and_look(void *data)
{
    make_garbage(3 * KIB, KIB);
    assert_int_equal(own_allocation().thread_id, gettid());
    assert_int_equal(own_allocation().total_bytes, 3 * KIB);
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 2);
    return data;
}

TEST_UNDER(ANY_POLICY, thread_from_GC_pthread_create_is_counted_and_sampled)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    lgc_set_sampling_interval(KIB);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, allocate_and_look, NULL), 0);
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
    assert_int_equal(recording.count, 3);
}

TEST_UNDER(COLLECTING, no_cause_moves_an_object)
{
    start("compact=always");
    record(EVENT(COMPACTION_START));
    keep_blobs(4 * MIB, SMALL_BYTES);
    thin_out(8);
    assert_int_equal(collect_for(LGC_CAUSE_DUMP).compacted_bytes, 0);
    assert_int_equal(recording.count, 0);
    assert_kept_intact();
}

TEST_UNDER(ANY_POLICY, there_is_no_off_heap_area_card_table_or_inline_allocation)
{
    start("off-heap-from=1m");
    const char *object = (const char *)new_blob(2 * MIB);
    lgc_heap heap = heap_now();
    assert_in_range(object, heap.base, heap.top - 2 * MIB);
    assert_int_equal((uintptr_t)heap.off_heap_base | (uintptr_t)heap.off_heap_top | heap.off_heap_used_bytes,
                     0);
    lgc_jit_info jit;
    lgc_get_jit_info(&jit, sizeof jit);
    assert_int_equal(jit.barrier, LGC_BARRIER_NONE);
    assert_ptr_equal(jit.heap_base, heap.base);
    assert_false(jit.has_inline_allocation);
    assert_int_equal((uintptr_t)jit.card_table | jit.card_bytes | jit.card_shift | jit.limit_offset, 0);
}

TEST_UNDER(COLLECTING, managing_before_GC_init_starts_the_collector)
{
    record(EVENT(CYCLE_END));
    assert_string_equal(heap_now().policy, "optthruput");
    GC_INIT();
    GC_gcollect();
    assert_int_equal(recording.count, 1);
}
