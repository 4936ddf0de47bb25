/* Large objects, and the off-heap area. */
#include "test.h"

static bool is_off_heap(const void *object)
{
    lgc_heap heap = heap_now();
    return (const char *)object >= heap.off_heap_base && (const char *)object < heap.off_heap_top;
}

static struct bytes *new_touched_bytes(size_t bytes)
{
    struct bytes *object = new_bytes(bytes);
    memset(object->data, 1, bytes - sizeof *object);
    return object;
}

COLLECTING_TEST(objects_move_up_to_the_inline_limit_and_not_beyond, MOVING)
{
    void **small = keep(new_bytes(LGC_LARGEST_INLINE_BYTES)),
         **large = keep(new_bytes(LGC_LARGEST_INLINE_BYTES + 1));
    void *small_before = *small, *large_before = *large;
    lgc_collect_local();
    assert_ptr_not_equal(*small, small_before);
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_ptr_equal(*large, large_before);
}

POLICY_TEST(the_off_heap_area_takes_objects_from_its_threshold, "off-heap-from=2m")
{
    void **below = keep(new_bytes(2 * MIB - 8)), **at = keep(new_bytes(2 * MIB));
    assert_false(is_off_heap(*below));
    assert_true(is_off_heap(*at));
}

COLLECTING_TEST(the_memory_of_an_off_heap_object_goes_back_when_it_dies, NULL)
{
    void **root = keep(new_touched_bytes(64 * MIB));
    collect();
    size_t resident_before = resident_bytes();
    *root = NULL;
    assert_true(lgc_collect(LGC_CAUSE_ALLOCATION));
    assert_int_equal(heap_now().off_heap_used_bytes, 0);
    assert_at_most(resident_bytes(), resident_before - 60 * MIB);
}

COLLECTING_TEST(the_memory_of_large_objects_goes_back_when_the_program_is_idle, NULL)
{
    struct vector **objects = keep(new_vector(64));
    for (size_t i = 0; i < 64; i++)
        set_item(objects, i, new_touched_bytes(MIB));
    size_t resident_before = resident_bytes();
    *objects = NULL;
    assert_true(lgc_collect(LGC_CAUSE_IDLE));
    assert_at_most(resident_bytes(), resident_before - 48 * MIB);
}

COLLECTING_TEST(an_untouched_off_heap_object_takes_no_memory, NULL)
{
    size_t resident_before = resident_bytes();
    void **root = keep(new_bytes(GIB));
    collect_both_ways();
    assert_int_equal(lgc_object_size(*root), GIB);
    assert_at_most(resident_bytes(), resident_before + 32 * MIB);
}

COLLECTING_TEST(large_garbage_alone_brings_on_collections, NULL)
{
    for (size_t bytes = 20 * KIB; bytes < 32 * MIB; bytes *= 8) {
        for (size_t total = 0; total < 256 * MIB; total += bytes)
            new_bytes(bytes);
        assert_at_most(heap_now().usage.total_bytes, 96 * MIB);
    }
}

COLLECTING_TEST(a_growing_array_finds_room_again_and_again, "max-heap=64m")
{
    void **array = keep(NULL);
    for (int round = 0; round < 3; round++) {
        for (size_t bytes = 16 * KIB; bytes < 24 * MIB; bytes += bytes / 8)
            *array = new_bytes(bytes);
    }
}

COLLECTING_TEST(large_objects_share_the_heap_without_an_area_of_their_own,
                "large-object-area=off,max-heap=64m")
{
    a_growing_array_finds_room_again_and_again();
}

COLLECTING_TEST(every_element_of_an_off_heap_array_is_traced, "gc-threads=2,poison")
{
    enum {
        LENGTH = 1200000,
        STRIDE = 7
    };
    struct vector **vector = keep(new_vector(LENGTH));
    assert_true(is_off_heap(*vector));
    for (size_t i = 0; i < LENGTH; i += STRIDE)
        set_item(vector, LENGTH - 1 - i, new_pair(i));
    lgc_collect_local();
    assert_true(lgc_collect(LGC_CAUSE_DUMP));
    for (size_t i = 0; i < LENGTH; i += STRIDE)
        assert_pair((*vector)->items[LENGTH - 1 - i], i);
}
