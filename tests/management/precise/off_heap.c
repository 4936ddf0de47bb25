/* The off-heap area, and footprints. */
#include "management/precise/runtime.h"

static bool is_off_heap(const struct blob *blob)
{
    const char *start = (const char *)blob;
    const char *end = start + lgc_object_size(blob);
    lgc_heap heap = heap_now();
    bool is_outside = start >= heap.off_heap_base && end <= heap.off_heap_top;
    assert_int_not_equal(is_outside, start >= heap.base && end <= heap.top);
    return is_outside;
}

static uint64_t smallest_off_heap_bytes(void)
{
    size_t bytes = MIB;
    while (!is_off_heap(new_blob(bytes)))
        bytes *= 2;
    assert_false(is_off_heap(new_blob(bytes - LGC_ALIGNMENT)));
    return bytes;
}

TEST_UNDER(ANY_POLICY, objects_go_off_heap_from_the_chosen_size)
{
    assert_int_equal(measured_with("", smallest_off_heap_bytes), 8 * MIB);
    assert_int_equal(measured_with("off-heap-from=2m", smallest_off_heap_bytes), 2 * MIB);
}

TEST_UNDER(ANY_POLICY, off_heap_objects_count_towards_the_heap_and_its_maximum)
{
    start("off-heap-from=1m,max-heap=16m");
    assert_int_equal(heap_now().off_heap_used_bytes, 0);
    keep_blobs(MIB, LARGE_BYTES);
    keep_blobs(6 * MIB, 2 * MIB);
    size_t bytes = 3 * lgc_object_footprint(kept.objects[kept.count - 1]);
    assert_about(bytes, 6 * MIB);
    assert_int_equal(heap_now().off_heap_used_bytes, bytes);
    assert_int_equal(heap_now().usage.used_bytes, MIB + bytes);
    assert_int_equal(pool_at(large_pool()).now.used_bytes, MIB + bytes);
    assert_in_range(keep_until_full(2 * MIB), 6 * MIB, 8 * MIB);
}

TEST_UNDER(COLLECTING, memory_of_a_dead_off_heap_object_goes_back)
{
    start("off-heap-from=1m,initial-heap=64m");
    keep(new_blob(2 * MIB));
    const struct blob *doomed = new_blob(8 * MIB);
    assert_true(is_resident(doomed, 8 * MIB));
    collect_for(LGC_CAUSE_ALLOCATION);
    assert_false(is_resident(doomed, 8 * MIB));
    assert_about(heap_now().off_heap_used_bytes, 2 * MIB);
    assert_kept_intact();
}

TEST_UNDER(COLLECTING, stored_hash_adds_to_the_footprint_but_not_the_size)
{
    start("compact=always");
    keep(new_blob(SMALL_BYTES));
    lgc_hash(lgc_this_thread(), kept.objects[0]);
    collect();
    assert_int_equal(lgc_object_size(kept.objects[0]), SMALL_BYTES);
    assert_in_range(lgc_object_footprint(kept.objects[0]), SMALL_BYTES + 8, SMALL_BYTES + 16);
}
