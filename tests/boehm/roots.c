/* Static data, libraries and registered ranges as roots. */
#include "support/test.h"

#include <dlfcn.h>

static void *slots[BATCH];
static void *other_slots[BATCH] = {slots}; /* Initialised, so in another section. */

static void **plugin_slots(void *plugin)
{
    assert_non_null(plugin);
    return dlsym(plugin, "plugin_static_slots");
}

TEST(static_data_and_the_stack_are_roots)
{
    void *on_stack[BATCH];
    assert_kept(batch_in(slots));
    assert_kept(batch_in(other_slots));
    assert_kept(batch_in(on_stack));
    GC_reachable_here(on_stack);
}

TEST(other_memory_is_a_root_from_add_roots_to_remove_roots)
{
    void **range = unscanned_memory(sizeof slots);
    assert_reclaimed(batch_in(range));
    GC_add_roots(range, range + BATCH);
    struct batch *batch = batch_in(range);
    assert_kept(batch);
    GC_remove_roots(range, range + BATCH);
    assert_reclaimed(batch);
}

TEST(a_range_with_unaligned_ends_covers_the_words_inside)
{
    void **range = (void **)unscanned_memory(2 * sizeof slots) + 1;
    GC_add_roots((char *)range - 3, (char *)(range + BATCH) + 5);
    assert_kept(batch_in(range));
}

TEST(overlapping_ranges_cover_their_union)
{
    void **range = unscanned_memory(sizeof slots);
    GC_add_roots(range, range + 10);
    GC_add_roots(range, range + 100);
    GC_add_roots(range + 50, range + BATCH);
    GC_add_roots(range + 60, range + 70);
    assert_kept(batch_in(range));
}

TEST(remove_roots_removes_the_ranges_inside_the_region_and_no_others)
{
    void **inside = unscanned_memory(3 * sizeof slots);
    void **outside = inside + BATCH + 10;
    GC_add_roots(inside, inside + 100);
    GC_add_roots(inside + 100, inside + BATCH);
    GC_add_roots(outside, outside + BATCH);
    struct batch *removed = batch_in(inside);
    struct batch *left = batch_in(outside);
    GC_remove_roots(inside, inside + BATCH + 5);
    assert_reclaimed(removed);
    assert_kept(left);
}

/* As poke does. The strides are coprime with the count, so each pass visits every range out of order. */
TEST(ranges_can_be_added_and_removed_in_any_order)
{
    enum {
        RANGES = 2 * BATCH
    };
    void *(*ranges)[2] = unscanned_memory(RANGES * sizeof *ranges);
    struct batch *by_parity[] = {batch_new(), batch_new()};
    for (size_t i = 0; i < RANGES; i++) {
        size_t index = i * 37 % RANGES;
        GC_add_roots(ranges[index], ranges[index] + 1);
        ranges[index][0] = batch_target(by_parity[index % 2]);
    }
    for (size_t i = 0; i < RANGES; i += 2)
        GC_remove_roots(ranges[i * 91 % RANGES], ranges[i * 91 % RANGES] + 1);
    assert_reclaimed(by_parity[0]);
    assert_kept(by_parity[1]);
}

TEST(clear_roots_drops_added_ranges)
{
    void **range = unscanned_memory(sizeof slots);
    GC_add_roots(range, range + BATCH);
    struct batch *batch = batch_in(range);
    GC_clear_roots();
    assert_reclaimed(batch);
}

TEST(excluded_static_data_is_no_root)
{
    GC_exclude_static_roots(slots, slots + BATCH);
    assert_reclaimed(batch_in(slots));
    assert_kept(batch_in(other_slots));
}

TEST(an_exclusion_cuts_a_hole_in_an_added_range)
{
    void **before = unscanned_memory(3 * sizeof slots);
    void **hole = before + BATCH;
    void **after = hole + BATCH;
    GC_add_roots(before, after + BATCH);
    GC_exclude_static_roots(hole, after);
    assert_kept(batch_in(before));
    assert_reclaimed(batch_in(hole));
    assert_kept(batch_in(after));
}

TEST(clearing_the_exclusions_makes_the_data_a_root_again)
{
    GC_exclude_static_roots(slots, slots + BATCH);
    GC_clear_exclusion_table();
    GC_exclude_static_roots(other_slots, other_slots + 1); /* Boehm crashes on an empty table. */
    assert_kept(batch_in(slots));
}

TEST(a_library_opened_later_brings_its_static_data)
{
    collect();
    assert_kept(batch_in(plugin_slots(dlopen(PLUGIN_PATH, RTLD_NOW))));
}

TEST(gc_dlopen_opens_a_library_and_leaves_collection_enabled)
{
    assert_null(GC_dlopen("/no/such/library.so", RTLD_NOW));
    assert_kept(batch_in(plugin_slots(GC_dlopen(PLUGIN_PATH, RTLD_NOW))));
    assert_reclaimed(batch_dropped());
}

TEST(library_data_is_a_temporary_root_and_an_added_range_is_not)
{
    void **range = unscanned_memory(sizeof slots);
    void **in_library = plugin_slots(dlopen(PLUGIN_PATH, RTLD_NOW));
    GC_add_roots(range, range + BATCH);
    collect();
    assert_true(GC_is_tmp_root(in_library));
    assert_false(GC_is_tmp_root(range));
}

COLD_TEST(no_dls_leaves_only_the_added_roots)
{
    GC_set_no_dls(1);
    GC_init();
    GC_add_roots(other_slots, other_slots + BATCH);
    assert_reclaimed(batch_in(slots));
    assert_reclaimed(batch_in(plugin_slots(dlopen(PLUGIN_PATH, RTLD_NOW))));
    assert_kept(batch_in(other_slots));
}

static int is_not_the_plugin(const char *name, void *start, size_t bytes)
{
    (void)start;
    (void)bytes;
    return strcmp(name, PLUGIN_PATH) != 0;
}

TEST(the_static_roots_callback_filters_libraries)
{
    void **in_library = plugin_slots(dlopen(PLUGIN_PATH, RTLD_NOW));
    GC_register_has_static_roots_callback(is_not_the_plugin);
    assert_reclaimed(batch_in(in_library));
    assert_kept(batch_in(slots));
    GC_register_has_static_roots_callback(NULL);
    assert_kept(batch_in(in_library));
}
