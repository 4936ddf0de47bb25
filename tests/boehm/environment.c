/* The GC_ variables of the environment. Those of leak finding and gcj are tested with their topics. */
#include "support/test.h"

#include <stdio.h>

TEST_WITH(initial_heap_size_sets_the_first_size, "GC_INITIAL_HEAP_SIZE=48M")
{
    assert_in_range(GC_get_heap_size(), 48 * MIB, 56 * MIB);
}

TEST_WITH(a_size_can_be_in_plain_bytes, "GC_INITIAL_HEAP_SIZE=50331648")
{
    assert_in_range(GC_get_heap_size(), 48 * MIB, 56 * MIB);
}

TEST_WITH(a_malformed_size_does_not_stop_the_program, "GC_INITIAL_HEAP_SIZE=lots")
{
    assert_at_most(GC_get_heap_size(), 16 * MIB);
    assert_list_intact(list_new(MIB), MIB);
}

TEST_WITH(maximum_heap_size_limits_the_heap, "GC_MAXIMUM_HEAP_SIZE=16384k")
{
    assert_non_null(GC_malloc_atomic(8 * MIB));
    assert_null(GC_malloc_atomic(32 * MIB));
}

TEST_WITH(dont_gc_disables_collection, "GC_DONT_GC=1")
{
    assert_true(GC_is_disabled());
    assert_kept(batch_dropped());
}

TEST_WITH(tuning_variables_show_in_the_getters,
          "GC_FREE_SPACE_DIVISOR=7 GC_FULL_FREQUENCY=8 GC_PAUSE_TIME_TARGET=9 GC_FORCE_UNMAP_ON_GCOLLECT=1 "
          "GC_USE_ENTIRE_HEAP=1")
{
    assert_int_equal(GC_get_free_space_divisor(), 7);
    assert_int_equal(GC_get_full_freq(), 8);
    assert_int_equal(GC_get_time_limit(), 9);
    assert_int_equal(GC_get_force_unmap_on_gcollect(), 1);
    assert_int_equal(GC_use_entire_heap, 1);
}

TEST_WITH(markers_sets_the_number_of_marking_threads, "GC_MARKERS=3")
{
    GC_start_mark_threads();
    assert_int_equal(GC_get_parallel(), 2);
}

TEST_WITH(nprocs_sets_the_number_of_marking_threads, "GC_NPROCS=5")
{
    GC_start_mark_threads();
    assert_int_equal(GC_get_parallel(), 4);
}

TEST_WITH(one_marker_means_no_other_thread, "GC_MARKERS=1")
{
    GC_start_mark_threads();
    struct list *list = list_new(32 * MIB);
    collect();
    assert_int_equal(GC_get_parallel(), 0);
    assert_int_equal(thread_count(), 1);
    GC_reachable_here(list);
}

TEST_WITH(disable_incremental_overrides_the_program, "GC_DISABLE_INCREMENTAL=1 LUCIDGC_OPTIONS=")
{
    GC_enable_incremental();
    assert_false(GC_is_incremental_mode());
}

TEST_WITH(an_unmap_threshold_of_zero_keeps_memory_mapped, "GC_UNMAP_THRESHOLD=0")
{
    GC_free(memset(GC_malloc_atomic(32 * MIB), 1, 32 * MIB));
    collect_times(10);
    assert_int_equal(GC_get_unmapped_bytes(), 0);
}

SCENARIO(turn_interior_pointers_off_in_vain)
{
    static void *slots[BATCH];
    GC_set_all_interior_pointers(0);
    GC_init();
    assert_kept(batch_displaced_in(slots, 24));
    puts("kept");
}

COLD_TEST(all_interior_pointers_overrides_the_program)
{
    assert_string_equal(output_of(turn_interior_pointers_off_in_vain, "GC_ALL_INTERIOR_POINTERS=1"),
                        "kept\n");
}

SCENARIO(collect_twice)
{
    GC_init();
    make_garbage(MIB);
    collect_times(2);
}

COLD_TEST(the_collector_is_silent_unless_asked_for_statistics_or_dumps)
{
    assert_string_equal(output_of(collect_twice, ""), "");
    assert_string_not_equal(output_of(collect_twice, "GC_PRINT_STATS=1"), "");
    assert_string_not_equal(output_of(collect_twice, "GC_PRINT_VERBOSE_STATS=1"), "");
    assert_contains(output_of(collect_twice, "GC_PRINT_ADDRESS_MAP=1"), "[stack]");
    assert_string_not_equal(output_of(collect_twice, "GC_DUMP_REGULARLY=1"), "");
}

COLD_TEST(log_file_takes_the_statistics)
{
    const char *path = scratch_file();
    char environment[100];
    snprintf(environment, sizeof environment, "GC_PRINT_STATS=1 GC_LOG_FILE=%s", path);
    assert_string_equal(output_of(collect_twice, environment), "");
    assert_string_not_equal(read_file(path), "");
}
