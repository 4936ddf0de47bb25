/* Defaults, and that each getter returns what its setter or its variable was given. */
#include "support/test.h"

extern GC_abort_func GC_on_abort; /* Exported, but in no header. */

TEST(the_defaults_are_those_of_debians_library)
{
    assert_int_equal(GC_get_version() >> 8, 0x802);
    assert_int_equal(GC_get_gc_no(), 1);
    assert_int_equal(GC_get_free_space_divisor(), 3);
    assert_int_equal(GC_get_all_interior_pointers(), 1);
    assert_int_equal(GC_get_java_finalization(), 1);
    assert_int_equal(GC_get_finalize_on_demand(), 0);
    assert_int_equal(GC_get_find_leak(), 0);
    assert_int_equal(GC_get_no_dls(), 0);
    assert_int_equal(GC_get_dont_expand(), 0);
    assert_int_equal(GC_get_max_retries(), 0);
    assert_int_equal(GC_get_min_bytes_allocd(), 1);
    assert_int_equal(GC_get_allocd_bytes_per_finalizer(), 10000);
    assert_int_equal(GC_get_time_limit_tv().tv_nsec, 0);
    assert_int_equal(GC_get_manual_vdb_allowed(), 0);
    assert_non_null(GC_get_warn_proc());
    assert_non_null(GC_get_abort_func());
    assert_int_equal(GC_get_stop_func()(), 0);
}

#define assert_round_trip(name, value)                                                                       \
    do {                                                                                                     \
        GC_set_##name(value);                                                                                \
        assert_true(GC_get_##name() == (value));                                                             \
    } while (0)

#define assert_round_trip_with_variable(name, value)                                                         \
    do {                                                                                                     \
        __typeof__(GC_##name) original = GC_##name;                                                          \
        assert_round_trip(name, value);                                                                      \
        assert_true(GC_##name == (value));                                                                   \
        GC_##name = original;                                                                                \
        assert_true(GC_get_##name() == original);                                                            \
    } while (0)

COLD_TEST(settings_and_their_variables_are_one_thing)
{
    assert_round_trip_with_variable(all_interior_pointers, 0);
    assert_round_trip_with_variable(dont_expand, 1);
    assert_round_trip_with_variable(dont_precollect, 1);
    assert_round_trip_with_variable(finalize_on_demand, 1);
    assert_round_trip_with_variable(find_leak, 1);
    assert_round_trip_with_variable(free_space_divisor, 7);
    assert_round_trip_with_variable(full_freq, 7);
    assert_round_trip_with_variable(java_finalization, 0);
    assert_round_trip_with_variable(max_retries, 7);
    assert_round_trip_with_variable(no_dls, 1);
    assert_round_trip_with_variable(non_gc_bytes, 7);
    assert_round_trip_with_variable(time_limit, 7);
    assert_false(GC_is_init_called());
}

TEST(tuning_values_are_remembered)
{
    assert_round_trip(allocd_bytes_per_finalizer, 7);
    assert_round_trip(disable_automatic_collection, 1);
    assert_round_trip(force_unmap_on_gcollect, 1);
    assert_round_trip(manual_vdb_allowed, 1);
    assert_round_trip(max_prior_attempts, 7);
    assert_round_trip(min_bytes_allocd, 7);
    assert_round_trip(rate, 7);
}

TEST(the_time_limit_keeps_its_nanoseconds)
{
    GC_set_time_limit_tv((struct GC_timeval_s){.tv_ms = 7, .tv_nsec = 500});
    assert_int_equal(GC_get_time_limit(), 7);
    GC_set_time_limit(9);
    assert_int_equal(GC_get_time_limit_tv().tv_ms, 9);
    assert_int_equal(GC_get_time_limit_tv().tv_nsec, 500);
}

/* Stands for a callback of any type. Nothing happens that would call it. */
static void callback(void)
{
    fail();
}

TEST(callbacks_are_remembered)
{
    assert_round_trip_with_variable(finalizer_notifier, callback);
    assert_round_trip_with_variable(on_heap_resize, (GC_on_heap_resize_proc)callback);
    assert_round_trip_with_variable(oom_fn, (GC_oom_func)callback);
    assert_round_trip(abort_func, (GC_abort_func)callback);
    assert_ptr_equal(GC_on_abort, callback);
    assert_round_trip(await_finalize_proc, (GC_await_finalize_proc)callback);
    assert_round_trip(on_collection_event, (GC_on_collection_event_proc)callback);
    assert_round_trip(on_thread_event, (GC_on_thread_event_proc)callback);
    assert_round_trip(push_other_roots, callback);
    assert_round_trip(start_callback, callback);
    assert_round_trip(stop_func, (GC_stop_func)callback);
    assert_round_trip(toggleref_func, (GC_toggleref_func)callback);
    assert_round_trip(warn_proc, (GC_warn_proc)callback);
}

/* This is how Neko starts. The program has its own copy of each variable that it names. */
COLD_TEST(variables_set_before_the_start_take_effect)
{
    static void *unregistered[BATCH];
    GC_all_interior_pointers = 0;
    GC_no_dls = 1;
    GC_init();
    GC_clear_roots();
    assert_int_equal(GC_size(GC_malloc(16)), 16);
    assert_reclaimed(batch_in(unregistered));
}

COLD_TEST(dont_precollect_skips_the_first_collection)
{
    GC_set_dont_precollect(1);
    GC_init();
    assert_int_equal(GC_get_gc_no(), 0);
}

COLD_TEST(the_marker_count_shows_in_parallel)
{
    GC_set_markers_count(3);
    GC_init();
    GC_start_mark_threads();
    assert_int_equal(GC_get_parallel(), 2);
    assert_int_equal(GC_parallel, 2);
}

static GC_word collections_with_divisor(GC_word divisor)
{
    GC_set_free_space_divisor(divisor);
    collect();
    GC_word before = GC_get_gc_no();
    make_garbage(96 * MIB);
    return GC_get_gc_no() - before;
}

TEST(a_smaller_divisor_collects_less_often)
{
    GC_set_free_space_divisor(12);
    struct list *list = list_new(12 * MIB);
    GC_word frequent = collections_with_divisor(12);
    assert_at_most(collections_with_divisor(1), frequent - 1);
    GC_reachable_here(list);
}
