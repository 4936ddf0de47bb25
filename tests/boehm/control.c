/* Starting, preventing and abandoning collections, and sizing the heap. */
#include "support/test.h"

#include <stdlib.h>

static bool policy_is_chosen(void)
{
    const char *options = getenv("LUCIDGC_OPTIONS");
    return options && strstr(options, "policy=");
}

static int never(void)
{
    return 0;
}

static int always(void)
{
    return 1;
}

static GC_word collections_during_garbage(size_t bytes)
{
    GC_word before = GC_get_gc_no();
    make_garbage(bytes);
    return GC_get_gc_no() - before;
}

TEST(disable_nests_and_overrides_explicit_collections)
{
    GC_disable();
    GC_disable();
    struct batch *batch = batch_dropped();
    GC_enable();
    assert_true(GC_is_disabled());
    assert_int_equal(GC_dont_gc, 1);
    assert_int_equal(collections_during_garbage(48 * MIB), 0);
    assert_int_equal(GC_try_to_collect(never), 0);
    assert_kept(batch);
    GC_enable();
    assert_false(GC_is_disabled());
    assert_reclaimed(batch);
}

TEST(the_dont_gc_variable_disables_collection)
{
    GC_dont_gc = 1;
    assert_true(GC_is_disabled());
    assert_kept(batch_dropped());
}

TEST(without_automatic_collection_only_explicit_ones_run)
{
    GC_set_disable_automatic_collection(1);
    assert_int_equal(collections_during_garbage(48 * MIB), 0);
    assert_reclaimed(batch_dropped());
}

TEST(try_to_collect_completes_unless_it_is_stopped)
{
    GC_word before = GC_get_gc_no();
    assert_int_equal(GC_try_to_collect(always), 0);
    assert_int_equal(GC_get_gc_no(), before);
    struct batch *batch = batch_dropped();
    wipe_stack();
    assert_int_equal(GC_try_to_collect(never), 1);
    assert_at_most(batch_survivors(batch), FEW);
}

static int patience;

static int when_patience_ends(void)
{
    return patience-- <= 0;
}

TEST(a_collection_abandoned_at_any_point_loses_nothing)
{
    void *slots[BATCH];
    struct batch *batch = batch_in(slots);
    struct list *list = list_new(4 * MIB);
    for (int calls = 0; calls < 300; calls += 1 + calls / 2) {
        patience = calls;
        GC_try_to_collect(when_patience_ends);
        make_garbage(MIB);
        assert_list_intact(list, 4 * MIB);
    }
    assert_kept(batch);
    GC_reachable_here(slots);
}

TEST(the_default_stop_function_stops_gcollect_but_not_gcollect_and_unmap)
{
    GC_set_stop_func(always);
    GC_word before = GC_get_gc_no();
    collect();
    assert_int_equal(GC_get_gc_no(), before);
    GC_gcollect_and_unmap();
    assert_at_least(GC_get_gc_no(), before + 1);
}

TEST(collect_a_little_runs_out_of_work)
{
    struct list *list = list_new(4 * MIB);
    size_t calls = 0;
    while (GC_collect_a_little())
        assert_at_most(++calls, 1000000);
    assert_list_intact(list, 4 * MIB);
}

TEST(collect_a_little_collects_when_a_collection_is_due)
{
    GC_disable();
    struct batch *batch = batch_dropped();
    make_garbage(64 * MIB);
    GC_enable();
    wipe_stack();
    while (GC_collect_a_little())
        continue;
    assert_at_most(batch_survivors(batch), FEW);
}

TEST(asking_for_incremental_collection_loses_nothing)
{
    if (!getenv("GC_ENABLE_INCREMENTAL") && !policy_is_chosen())
        assert_false(GC_is_incremental_mode());
    GC_enable_incremental();
    assert_int_equal(GC_incremental_protection_needs() & (GC_PROTECTS_STACK | GC_PROTECTS_STATIC_DATA), 0);
    struct list **lists = GC_malloc(BATCH * sizeof(void *));
    for (size_t i = 0; i < BATCH; i++) {
        GC_start_incremental_collection();
        lists[i] = list_new(16 * KIB);
        make_garbage(64 * KIB);
    }
    for (size_t i = 0; i < BATCH; i++)
        assert_list_intact(lists[i], 16 * KIB);
    assert_reclaimed(batch_dropped());
}

TEST(expand_hp_adds_free_memory)
{
    size_t before = GC_get_heap_size();
    assert_int_equal(GC_expand_hp(64 * MIB), 1);
    assert_in_range(GC_get_heap_size() - before, 64 * MIB, 72 * MIB);
    assert_at_least(GC_get_free_bytes(), 64 * MIB);
}

/* Nix relies on this to finish most evaluations without collecting. */
TEST(an_expanded_heap_is_used_before_collecting)
{
    assert_int_equal(GC_expand_hp(128 * MIB), 1);
    assert_at_most(collections_during_garbage(32 * MIB), 1);
}

TEST(the_heap_stays_within_its_maximum_until_that_is_lifted)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_max_heap_size(16 * MIB);
    assert_int_equal(GC_expand_hp(32 * MIB), 0);
    assert_null(GC_malloc_atomic(32 * MIB));
    struct list *list = list_new(6 * MIB);
    make_garbage(48 * MIB);
    assert_at_most(GC_get_heap_size(), 16 * MIB);
    assert_list_intact(list, 6 * MIB);
    GC_set_max_heap_size(0);
    assert_non_null(GC_malloc_atomic(32 * MIB));
}

TEST(dont_expand_collects_rather_than_grows)
{
    struct list *list = list_new(16 * MIB);
    assert_true(GC_expand_hp(2 * MIB));
    GC_set_dont_expand(1);
    size_t size = GC_get_heap_size();
    make_garbage(48 * MIB);
    assert_at_most(GC_get_heap_size(), size);
    assert_non_null(GC_malloc_atomic(64 * MIB));
    assert_list_intact(list, 16 * MIB);
}

static void drop_a_spike(void)
{
    static void *objects[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = memset(GC_malloc_atomic(256 * KIB), 1, 256 * KIB);
    explicit_bzero(objects, sizeof objects);
    wipe_stack();
}

static void assert_spike_unmapped(void)
{
    assert_at_least(GC_get_unmapped_bytes(), 32 * MIB);
    assert_at_most(GC_get_heap_size(), 20 * MIB);
    assert_at_most(resident_bytes(), 28 * MIB);
    assert_at_least(GC_get_obtained_from_os_bytes(), 50 * MIB);
    assert_filled(GC_malloc(32 * MIB), 0, 32 * MIB);
}

TEST(gcollect_and_unmap_returns_free_memory)
{
    drop_a_spike();
    for (int i = 0; i < 3; i++)
        GC_gcollect_and_unmap();
    assert_spike_unmapped();
}

TEST(gcollect_can_be_made_to_unmap)
{
    GC_set_force_unmap_on_gcollect(1);
    drop_a_spike();
    collect_times(3);
    assert_spike_unmapped();
}

TEST(a_second_init_changes_nothing)
{
    void *slots[BATCH];
    struct batch *batch = batch_in(slots);
    GC_init();
    assert_kept(batch);
    GC_reachable_here(slots);
}

TEST(deinit_can_be_called_twice)
{
    GC_deinit();
    GC_deinit();
    assert_false(GC_is_init_called());
}
