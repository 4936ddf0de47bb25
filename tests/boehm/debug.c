/* The debug allocator. */
#include "support/test.h"

#include <signal.h>
#include <stdio.h>

#define SITE "origin.c", 4711

static void *slots[BATCH];

typedef void *debug_allocator(size_t, const char *, int);

static struct batch *targets_held_by(debug_allocator *allocate)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **holder = slots[i] = allocate(3 * sizeof(void *), SITE);
        holder[2] = batch_target(batch);
    }
    return batch;
}

static struct batch *dropped(debug_allocator *allocate)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        batch_watch(batch, allocate(40, SITE));
    return batch;
}

TEST(a_debug_object_follows_its_header)
{
    void *objects[] = {GC_debug_malloc(40, SITE), GC_debug_malloc(MIB, SITE), GC_debug_malloc_replacement(40),
                       GC_debug_generic_or_special_malloc(40, GC_I_NORMAL, SITE)};
    assert_int_equal(GC_debug_header_size, GC_get_debug_header_size());
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        assert_ptr_equal(GC_USR_PTR_FROM_BASE(GC_base(objects[i])), objects[i]);
        assert_int_equal((uintptr_t)objects[i] % 16, 0);
        assert_filled(objects[i], 0, 40);
    }
}

TEST(debug_objects_are_scanned_like_their_plain_sort)
{
    assert_kept(targets_held_by(GC_debug_malloc));
    assert_kept(targets_held_by(GC_debug_malloc_ignore_off_page));
    assert_kept(targets_held_by(GC_debug_malloc_stubborn));
    assert_kept(targets_held_by(GC_debug_malloc_uncollectable));
    assert_reclaimed(targets_held_by(GC_debug_malloc_atomic));
    assert_reclaimed(targets_held_by(GC_debug_malloc_atomic_ignore_off_page));
    assert_reclaimed(targets_held_by(GC_debug_malloc_atomic_uncollectable));
}

TEST(debug_objects_are_reclaimed_like_their_plain_sort)
{
    assert_reclaimed(dropped(GC_debug_malloc));
    assert_reclaimed(dropped(GC_debug_malloc_atomic));
    assert_kept(dropped(GC_debug_malloc_uncollectable));
    assert_kept(dropped(GC_debug_malloc_atomic_uncollectable));
}

COLD_TEST(debug_objects_and_their_displacements_work_without_interior_pointers)
{
    GC_set_all_interior_pointers(0);
    GC_init();
    GC_debug_register_displacement(8);
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        slots[i] = (char *)batch_watch(batch, GC_debug_malloc(40, SITE)) + i % 2 * 8;
    assert_kept(batch);
}

TEST(debug_strdup_and_strndup_copy)
{
    assert_string_equal(GC_debug_strdup("collector", SITE), "collector");
    assert_string_equal(GC_debug_strndup("collector", 7, SITE), "collect");
    assert_null(GC_debug_strdup(NULL, SITE));
}

TEST(debug_realloc_keeps_contents_and_kind)
{
    char *object = memset(GC_debug_realloc(NULL, 40, SITE), 0x11, 40);
    object = GC_debug_realloc(object, 4000, SITE);
    assert_filled(object, 0x11, 40);
    assert_filled(object + 40, 0, 3960);
    assert_filled(GC_debug_realloc_replacement(object, 10), 0x11, 10);
    object = GC_debug_realloc(GC_debug_malloc_atomic(40, SITE), 4000, SITE);
    assert_int_equal(GC_get_kind_and_size(GC_base(object), NULL), GC_I_PTRFREE);
    assert_null(GC_debug_realloc(object, 0, SITE));
}

TEST(debug_free_releases_what_an_uncollectable_object_held)
{
    struct batch *batch = targets_held_by(GC_debug_malloc_uncollectable);
    for (size_t i = 0; i < BATCH; i++)
        GC_debug_free(slots[i]);
    GC_debug_free(NULL);
    assert_reclaimed(batch);
}

TEST(debug_ptr_store_and_dirty_stores_a_strong_reference)
{
    void **holder = GC_debug_malloc(sizeof slots, SITE);
    struct batch *batch = batch_new();
    GC_debug_change_stubborn(holder);
    for (size_t i = 0; i < BATCH; i++)
        GC_debug_ptr_store_and_dirty(&holder[i], batch_target(batch));
    GC_debug_end_stubborn_change(holder);
    assert_kept(batch);
    GC_reachable_here(holder);
}

static void count_user_pointer(void *object, void *counter)
{
    assert_ptr_equal(GC_USR_PTR_FROM_BASE(GC_base(object)), object);
    ++*(size_t *)counter;
}

static size_t finalized_with(void (*register_finalizer)(void *, GC_finalization_proc, void *,
                                                        GC_finalization_proc *, void **),
                             bool self_referring)
{
    size_t *finalized = unscanned_memory(sizeof *finalized);
    for (size_t i = 0; i < BATCH; i++) {
        void **object = GC_debug_malloc(40, SITE);
        *object = self_referring ? object : NULL;
        GC_finalization_proc old = NULL;
        void *old_data = NULL;
        register_finalizer(object, count_user_pointer, slots, NULL, NULL);
        register_finalizer(object, count_user_pointer, finalized, &old, &old_data);
        assert_ptr_equal(old, count_user_pointer);
        assert_ptr_equal(old_data, slots);
    }
    collect();
    GC_invoke_finalizers();
    return *finalized;
}

TEST(debug_finalizers_get_the_user_pointer_and_keep_their_order)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    assert_at_least(finalized_with(GC_debug_register_finalizer, false), MOST);
    assert_at_least(finalized_with(GC_debug_register_finalizer_unreachable, false), MOST);
    assert_at_least(finalized_with(GC_debug_register_finalizer_ignore_self, true), MOST);
    assert_at_least(finalized_with(GC_debug_register_finalizer_no_order, true), MOST);
    assert_int_equal(finalized_with(GC_debug_register_finalizer, true), 0);
}

static void write_and_collect(ptrdiff_t offset)
{
    GC_init();
    slots[0] = GC_debug_malloc(40, SITE);
    ((volatile char *)slots[0])[offset] = 1;
    collect_times(2);
}

SCENARIO(write_the_last_byte)
{
    write_and_collect(39);
}

SCENARIO(write_past_the_end)
{
    write_and_collect(40);
}

SCENARIO(write_before_the_start)
{
    write_and_collect(-1);
}

COLD_TEST(a_collection_reports_overwritten_bounds_with_the_allocation_site)
{
    assert_string_equal(output_of(write_the_last_byte, ""), "");
    assert_contains(output_of(write_past_the_end, ""), "origin.c:4711");
    assert_contains(output_of(write_before_the_start, ""), "origin.c:4711");
}

SCENARIO(free_an_overrun_object)
{
    GC_init();
    slots[0] = GC_debug_malloc(40, SITE);
    ((volatile char *)slots[0])[40] = 1;
    GC_debug_free(slots[0]);
}

COLD_TEST(debug_free_reports_an_overrun)
{
    assert_contains(output_of(free_an_overrun_object, ""), "origin.c:4711");
}

static void announce_abort(const char *message)
{
    fprintf(stderr, "the abort function got %s\n", message ? "a message" : "null");
}

SCENARIO(free_static_data)
{
    GC_init();
    GC_set_abort_func(announce_abort);
    GC_debug_free(slots);
}

COLD_TEST(debug_free_of_a_foreign_pointer_aborts_through_the_abort_function)
{
    struct outcome outcome = run_scenario(free_static_data, "");
    assert_int_equal(outcome.signal, SIGABRT);
    assert_contains(outcome.output, "the abort function got a message");
}

SCENARIO(give_up_for_lack_of_memory)
{
    GC_init();
    GC_set_abort_func(announce_abort);
    GC_abort_on_oom();
}

COLD_TEST(abort_on_oom_exits_through_the_abort_function)
{
    struct outcome outcome = run_scenario(give_up_for_lack_of_memory, "");
    assert_int_equal(outcome.exit_status, 1);
    assert_contains(outcome.output, "the abort function got null");
}
