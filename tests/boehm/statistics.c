/* What the collector reports about the heap. */
#include "support/test.h"

#include <time.h>

/* Exported for runtimes that allocate from lists of their own, but in no header. */
void GC_incr_bytes_allocd(size_t bytes);
void GC_incr_bytes_freed(size_t bytes);

TEST(each_collection_advances_the_number_by_one)
{
    GC_word before = GC_get_gc_no();
    collect_times(3);
    assert_int_equal(GC_get_gc_no(), before + 3);
    assert_int_equal(GC_gc_no, before + 3);
}

TEST(allocated_bytes_are_counted_in_all_and_since_the_last_collection)
{
    collect();
    GC_disable();
    size_t total = GC_get_total_bytes();
    make_garbage(4 * MIB);
    GC_malloc_atomic(4 * MIB);
    assert_in_range(GC_get_bytes_since_gc(), 7 * MIB, 9 * MIB);
    assert_in_range(GC_get_total_bytes() - total, 7 * MIB, 9 * MIB);
    total = GC_get_total_bytes();
    GC_enable();
    collect();
    assert_at_most(GC_get_bytes_since_gc(), 64 * KIB);
    assert_at_least(GC_get_total_bytes(), total);
}

TEST(the_total_never_falls)
{
    size_t total = 0;
    for (size_t i = 0; i < 100000; i++) {
        void *object = GC_malloc(i % 700);
        if (i % 3 == 0)
            GC_free(object);
        if (i % 5000 == 0)
            collect();
        assert_at_least(GC_get_total_bytes(), total);
        total = GC_get_total_bytes();
    }
}

TEST(freed_bytes_are_counted_until_the_next_collection)
{
    void *objects[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = GC_malloc(1000);
    void *large = GC_malloc(200000);
    collect();
    for (size_t i = 0; i < BATCH; i++)
        GC_free(objects[i]);
    GC_free(large);
    assert_in_range(GC_get_expl_freed_bytes_since_gc(), 350000, 500000);
    collect();
    assert_int_equal(GC_get_expl_freed_bytes_since_gc(), 0);
}

TEST(the_program_can_add_to_the_counters)
{
    size_t allocated = GC_get_bytes_since_gc();
    size_t freed = GC_get_expl_freed_bytes_since_gc();
    GC_incr_bytes_allocd(4096);
    GC_incr_bytes_freed(1024);
    assert_int_equal(GC_get_bytes_since_gc(), allocated + 4096);
    assert_int_equal(GC_get_expl_freed_bytes_since_gc(), freed + 1024);
}

TEST(uncollectable_bytes_are_counted_until_freed)
{
    void *objects[BATCH];
    GC_set_non_gc_bytes(MIB);
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = i % 2 ? GC_malloc_uncollectable(100) : GC_malloc_atomic_uncollectable(100);
    assert_in_range(GC_get_non_gc_bytes(), MIB + 18 * KIB, MIB + 26 * KIB);
    for (size_t i = 0; i < BATCH; i++)
        GC_free(objects[i]);
    assert_in_range(GC_get_non_gc_bytes(), MIB - 2 * KIB, MIB + 2 * KIB);
}

static size_t used_bytes(void)
{
    assert_at_most(GC_get_free_bytes(), GC_get_heap_size());
    return GC_get_heap_size() - GC_get_free_bytes();
}

TEST(used_memory_follows_the_live_data)
{
    static struct list *lists[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        lists[i] = list_new(64 * KIB);
    collect();
    assert_in_range(used_bytes(), 12 * MIB, 16 * MIB);
    assert_in_range(GC_get_memory_use(), 12 * MIB, 16 * MIB);
    explicit_bzero(lists, sizeof lists);
    collect_times(2);
    assert_at_most(used_bytes(), 3 * MIB);
    assert_at_most(GC_get_memory_use(), 3 * MIB);
    struct GC_prof_stats_s stats;
    GC_get_prof_stats(&stats, sizeof stats);
    assert_at_least(stats.reclaimed_bytes_before_gc + stats.bytes_reclaimed_since_gc, 10 * MIB);
}

static void assert_agrees_with_the_getters(const struct GC_prof_stats_s *stats)
{
    assert_int_equal(stats->heapsize_full, GC_get_heap_size() + GC_get_unmapped_bytes());
    assert_int_equal(stats->free_bytes_full, GC_get_free_bytes() + GC_get_unmapped_bytes());
    assert_int_equal(stats->unmapped_bytes, GC_get_unmapped_bytes());
    assert_int_equal(stats->bytes_allocd_since_gc, GC_get_bytes_since_gc());
    assert_int_equal(stats->allocd_bytes_before_gc, GC_get_total_bytes() - GC_get_bytes_since_gc());
    assert_int_equal(stats->non_gc_bytes, GC_get_non_gc_bytes());
    assert_int_equal(stats->gc_no, GC_get_gc_no());
    assert_int_equal(stats->markers_m1, GC_get_parallel());
    assert_int_equal(stats->expl_freed_bytes_since_gc, GC_get_expl_freed_bytes_since_gc());
    assert_int_equal(stats->obtained_from_os_bytes, GC_get_obtained_from_os_bytes());
    assert_at_least(stats->obtained_from_os_bytes, stats->heapsize_full);
}

static void use_the_heap(void)
{
    list_new(8 * MIB);
    wipe_stack();
    GC_gcollect_and_unmap();
    GC_malloc_uncollectable(100);
    GC_free(GC_malloc(100 * KIB));
    make_garbage(10 * KIB);
}

TEST(prof_stats_agree_with_the_getters)
{
    use_the_heap();
    struct GC_prof_stats_s stats;
    assert_int_equal(GC_get_prof_stats(&stats, sizeof stats), sizeof stats);
    assert_agrees_with_the_getters(&stats);
    memset(&stats, 0, sizeof stats);
    GC_alloc_lock();
    assert_int_equal(GC_get_prof_stats_unsafe(&stats, sizeof stats), sizeof stats);
    assert_agrees_with_the_getters(&stats);
    GC_alloc_unlock();
}

TEST(prof_stats_fit_an_older_or_a_newer_struct)
{
    struct {
        struct GC_prof_stats_s known;
        GC_word unknown;
    } newer = {0};
    assert_int_equal(GC_get_prof_stats(&newer.known, sizeof newer), sizeof newer.known);
    assert_int_equal(newer.unknown, (GC_word)-1);
    struct GC_prof_stats_s older = {.free_bytes_full = 7};
    assert_int_equal(GC_get_prof_stats(&older, sizeof(GC_word)), sizeof(GC_word));
    assert_int_equal(older.heapsize_full, newer.known.heapsize_full);
    assert_int_equal(older.free_bytes_full, 7);
}

TEST(heap_usage_safe_agrees_with_the_getters)
{
    use_the_heap();
    GC_word usage[5];
    GC_get_heap_usage_safe(NULL, NULL, NULL, NULL, NULL);
    GC_get_heap_usage_safe(&usage[0], &usage[1], &usage[2], &usage[3], &usage[4]);
    assert_int_equal(usage[0], GC_get_heap_size());
    assert_int_equal(usage[1], GC_get_free_bytes());
    assert_int_equal(usage[2], GC_get_unmapped_bytes());
    assert_int_equal(usage[3], GC_get_bytes_since_gc());
    assert_int_equal(usage[4], GC_get_total_bytes());
}

TEST(the_size_map_gives_the_size_of_an_allocation)
{
    for (int bytes = 1; bytes <= 300; bytes++)
        assert_int_equal(GC_size(GC_malloc((size_t)bytes)), GC_get_size_map_at(bytes));
    assert_int_equal(GC_get_size_map_at(-1), (size_t)-1);
    assert_int_equal(GC_get_size_map_at(1 << 24), (size_t)-1);
}

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

TEST(collection_time_is_summed_once_measurement_has_started)
{
    struct list *list = list_new(16 * MIB);
    collect();
    assert_int_equal(GC_get_full_gc_total_time(), 0);
    uint64_t start_ms = now_ms();
    GC_start_performance_measurement();
    for (int i = 0; i < 1000 && GC_get_full_gc_total_time() == 0; i++)
        collect();
    assert_in_range(GC_get_full_gc_total_time(), 1, now_ms() - start_ms + 1);
    GC_reachable_here(list);
}
