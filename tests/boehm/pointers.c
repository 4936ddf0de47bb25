/* Which words count as pointers, and the questions that a program can ask about one. */
#include "support/test.h"

#include <signal.h>

static void *slots[BATCH];

static void start_without_interior_pointers(void)
{
    GC_set_all_interior_pointers(0);
    GC_init();
}

TEST(base_and_size_describe_an_object_from_any_of_its_bytes)
{
    for (size_t bytes = 1; bytes < 8 * MIB; bytes += 1 + bytes / 5) {
        char *object = GC_malloc_atomic(bytes);
        for (size_t offset = 0; offset < bytes; offset += 1 + bytes / 50)
            assert_ptr_equal(GC_base(object + offset), object);
        assert_ptr_equal(GC_base(object + bytes), object);
        assert_in_range(GC_size(object), bytes + 1, 2 * bytes + 16);
        size_t size = 0;
        assert_int_equal(GC_get_kind_and_size(object, &size), GC_I_PTRFREE);
        assert_int_equal(size, GC_size(object));
    }
}

TEST(addresses_outside_the_heap_belong_to_no_object)
{
    char *object = GC_malloc(100);
    void *outside[] = {NULL, slots, &object, unscanned_memory(1), (void *)"literal", (void *)UINTPTR_MAX};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_null(GC_base(outside[i]));
        assert_false(GC_is_heap_ptr(outside[i]));
    }
    assert_true(GC_is_heap_ptr(object));
    assert_true(GC_is_heap_ptr(object + 99));
}

TEST(the_plausible_bounds_cover_a_growing_heap)
{
    for (size_t i = 0; i < 24; i++) {
        size_t bytes = (size_t)16 << i;
        char *object = slots[i] = GC_malloc_atomic(bytes);
        assert_in_range((uintptr_t)object, (uintptr_t)GC_least_plausible_heap_addr,
                        (uintptr_t)GC_greatest_plausible_heap_addr - bytes);
    }
}

TEST(interior_pointers_keep_objects_by_default)
{
    assert_int_equal(GC_get_all_interior_pointers(), 1);
    assert_kept(batch_displaced_in(slots, 13));
    void **holder = GC_malloc(sizeof slots);
    assert_kept(batch_displaced_in(holder, TARGET_BYTES - 1));
    GC_reachable_here(holder);
}

TEST(a_pointer_just_past_the_end_keeps_the_object)
{
    assert_int_equal(GC_size(GC_malloc(16)), 32);
    for (size_t bytes = 16; bytes <= 64 * KIB; bytes *= 4) {
        struct batch *batch = batch_new();
        for (size_t i = 0; i < BATCH; i++) {
            slots[i] = (char *)batch_watch(batch, GC_malloc_atomic(bytes)) + bytes;
            GC_malloc_atomic(bytes); /* A dead neighbour, so that no slot points to the next member. */
        }
        assert_kept(batch);
    }
}

TEST(a_pointer_near_the_start_keeps_an_ignore_off_page_object)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        slots[i] = (char *)batch_watch(batch, GC_malloc_atomic_ignore_off_page(100 * KIB)) + 255;
    assert_kept(batch);
}

COLD_TEST(without_interior_pointers_no_byte_is_added)
{
    start_without_interior_pointers();
    assert_int_equal(GC_size(GC_malloc(16)), 16);
    assert_int_equal(GC_size(GC_malloc_many(16)), 16);
}

COLD_TEST(without_interior_pointers_the_last_word_is_scanned)
{
    start_without_interior_pointers();
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **holder = slots[i] = GC_malloc(16 * (i + 1));
        holder[2 * i + 1] = batch_target(batch);
    }
    assert_kept(batch);
}

COLD_TEST(without_interior_pointers_static_data_and_the_heap_need_the_base)
{
    start_without_interior_pointers();
    assert_kept(batch_in(slots));
    assert_reclaimed(batch_displaced_in(slots, 24));
    void **holder = GC_malloc(sizeof slots);
    assert_reclaimed(batch_displaced_in(holder, 24));
    GC_reachable_here(holder);
}

COLD_TEST(without_interior_pointers_the_stack_still_may_point_inside)
{
    start_without_interior_pointers();
    void *on_stack[BATCH];
    assert_kept(batch_displaced_in(on_stack, 24));
    GC_reachable_here(on_stack);
}

COLD_TEST(interior_pointers_can_be_turned_on_after_the_start)
{
    start_without_interior_pointers();
    GC_set_all_interior_pointers(1);
    assert_kept(batch_displaced_in(slots, 24));
}

COLD_TEST(only_registered_displacements_keep_objects)
{
    start_without_interior_pointers();
    GC_register_displacement(1);
    GC_register_displacement(17);
    assert_kept(batch_displaced_in(slots, 1));
    assert_kept(batch_displaced_in(slots, 17));
    assert_reclaimed(batch_displaced_in(slots, 2));
}

static size_t complaints;

static void complain(void *pointer)
{
    (void)pointer;
    complaints++;
}

static void complain_of_pair(void *first, void *second)
{
    (void)second;
    complain(first);
}

TEST(same_obj_complains_only_of_different_objects)
{
    GC_same_obj_print_proc = complain_of_pair;
    char *small = GC_malloc(100);
    char *large = GC_malloc(MIB);
    assert_ptr_equal(GC_same_obj(small + 50, small), small + 50);
    GC_same_obj(large + MIB - 1, large);
    GC_same_obj(slots, &complaints);
    assert_int_equal(complaints, 0);
    GC_same_obj(small, large);
    GC_same_obj(small, slots);
    assert_int_equal(complaints, 2);
}

SCENARIO(compare_different_objects)
{
    GC_same_obj(GC_malloc(8), GC_malloc(8));
}

COLD_TEST(a_failed_check_aborts_by_default)
{
    struct outcome outcome = run_scenario(compare_different_objects, "");
    assert_int_equal(outcome.signal, SIGABRT);
    assert_contains(outcome.output, "same_obj");
}

TEST(checked_increments_complain_of_leaving_the_object)
{
    GC_same_obj_print_proc = complain_of_pair;
    char *object = GC_malloc(100);
    void *cursor = object;
    assert_ptr_equal(GC_pre_incr(&cursor, 10), object + 10);
    assert_ptr_equal(GC_post_incr(&cursor, 10), object + 10);
    assert_ptr_equal(cursor, object + 20);
    assert_int_equal(complaints, 0);
    GC_pre_incr(&cursor, 500);
    assert_int_equal(complaints, 1);
}

COLD_TEST(is_valid_displacement_complains_of_unregistered_offsets)
{
    start_without_interior_pointers();
    GC_is_valid_displacement_print_proc = complain;
    GC_register_displacement(8);
    char *object = GC_malloc(100);
    assert_ptr_equal(GC_is_valid_displacement(object + 8), object + 8);
    GC_is_valid_displacement(slots);
    assert_int_equal(complaints, 0);
    assert_ptr_equal(GC_is_valid_displacement(object + 24), object + 24);
    assert_int_equal(complaints, 1);
}

TEST(is_visible_accepts_scanned_places_and_rejects_a_misaligned_one)
{
    GC_is_visible_print_proc = complain;
    char *object = GC_malloc(100);
    assert_ptr_equal(GC_is_visible(object + 8), object + 8);
    assert_ptr_equal(GC_is_visible(slots), slots);
    assert_ptr_equal(GC_is_visible(&object), &object);
    assert_int_equal(complaints, 0);
    GC_is_visible(object + 1);
    assert_int_equal(complaints, 1);
}

TEST(ptr_store_and_dirty_stores_a_strong_reference)
{
    void **holder = GC_malloc(sizeof slots);
    struct batch *batch = batch_new();
    GC_change_stubborn(holder);
    for (size_t i = 0; i < BATCH; i++)
        GC_ptr_store_and_dirty(&holder[i], batch_target(batch));
    GC_end_stubborn_change(holder);
    assert_kept(batch);
    assert_ptr_equal(GC_clear_stack(holder), holder);
}
