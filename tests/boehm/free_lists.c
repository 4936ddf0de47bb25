/* Batches of objects that the program keeps as free lists of its own, as Guile and Nix do. */
#include "support/test.h"

static size_t length_of_cleared_list(void *list, size_t bytes)
{
    size_t length = 0;
    for (void **object = list; object; object = GC_NEXT(object), length++) {
        assert_ptr_equal(GC_base(object), object);
        assert_at_least(GC_size(object), bytes);
        assert_filled(object + 1, 0, bytes - sizeof(void *));
    }
    return length;
}

TEST(malloc_many_gives_objects_cleared_past_the_link)
{
    for (size_t bytes = 8; bytes < 50000; bytes += 8 + bytes / 4) {
        memset(GC_malloc(bytes), 0xFF, bytes);
        collect();
        assert_at_least(length_of_cleared_list(GC_malloc_many(bytes), bytes), 1);
    }
}

TEST(malloc_many_adds_the_extra_byte_and_generic_malloc_many_does_not)
{
    void *list = NULL;
    GC_generic_malloc_many(16, GC_I_NORMAL, &list);
    assert_int_equal(GC_size(list), 16);
    assert_int_equal(GC_size(GC_malloc_many(16)), 32);
}

TEST(a_held_list_survives_collections)
{
    void *list = GC_malloc_many(TARGET_BYTES);
    size_t length = length_of_cleared_list(list, TARGET_BYTES);
    assert_at_least(length, 2);
    collect();
    make_garbage(4 * MIB);
    assert_int_equal(length_of_cleared_list(list, TARGET_BYTES), length);
}

TEST(a_pointer_free_list_is_linked_too)
{
    void *list = NULL;
    GC_generic_malloc_many(32, GC_I_PTRFREE, &list);
    size_t length = 0;
    for (; list; list = GC_NEXT(list), length++)
        assert_int_equal(GC_get_kind_and_size(list, NULL), GC_I_PTRFREE);
    assert_at_least(length, 2);
}

TEST(lists_count_as_allocated_and_their_garbage_is_collected)
{
    size_t before = GC_get_total_bytes();
    size_t taken = 0;
    while (taken < 200 * MIB) {
        void *list = NULL;
        GC_generic_malloc_many(256, GC_I_NORMAL, &list);
        for (assert_non_null(list); list; list = GC_NEXT(list))
            taken += 256;
    }
    assert_at_least(GC_get_total_bytes() - before, taken / 10 * 9);
    assert_at_most(GC_get_heap_size(), 100 * MIB);
}

COLD_TEST(the_inline_allocator_builds_lasting_pairs)
{
    static void *free_lists[GC_TINY_FREELISTS];
    const uintptr_t count = 500000;
    GC_set_all_interior_pointers(0);
    GC_init();
    void **list = NULL;
    for (uintptr_t number = 1; number <= count; number++) {
        void *pair;
        GC_CONS(pair, number, list, free_lists);
        list = pair;
    }
    collect();
    for (uintptr_t number = count; number > 0; number--, list = list[1])
        assert_int_equal((uintptr_t)list[0], number);
    assert_null(list);
}

TEST(a_list_made_of_freed_objects_is_cleared_too)
{
    void *objects[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = memset(GC_malloc(200), 0xFF, 200);
    for (size_t i = 0; i < BATCH; i += 2)
        GC_free(objects[i]);
    for (size_t length = 0; length < BATCH;)
        length += length_of_cleared_list(GC_malloc_many(200), 200);
    for (size_t i = 1; i < BATCH; i += 2)
        assert_filled(objects[i], 0xFF, 200);
}
