/* The table of thread-local buffers. */
#include "statistics/harness/tables.h"

static lgc_size_row sum_of_buffers(lgc_allocation_profile profile)
{
    lgc_size_row sum = {0};
    for (const lgc_size_row *row = profile.buffers; row < profile.buffers + profile.buffer_row_count; row++) {
        assert_true(row->size_bytes > sum.size_bytes);
        assert_int_equal(class_of(row->bytes / row->count), row->size_bytes);
        sum = (lgc_size_row){row->size_bytes, sum.count + row->count, sum.bytes + row->bytes};
    }
    return sum;
}

TEST_UNDER(FLAT, buffers_add_up_to_what_was_allocated_in_them)
{
    start_counting("");
    make_garbage(4 * MIB, 64);
    make_garbage(MIB, LARGE_BYTES);
    assert_in_range(sum_of_buffers(profile_at(LGC_AREA_TENURED, NOW)).bytes, 4 * MIB, 4 * MIB + 64 * KIB);
}

TEST_UNDER(OPTTHRUPUT, buffers_between_survivors_have_the_size_of_the_room_there)
{
    start_counting(door_is_precise ? "compact=never,initial-buffer=64k" : "");
    keep_blobs(4 * MIB, 1024);
    thin_out(4);
    collect();
    make_garbage(3 * MIB / 2, 1024);
    lgc_allocation_profile profile = profile_at(LGC_AREA_TENURED, NOW);
    /* A gap, or all the free cells of a span. */
    size_t room_bytes = door_is_precise ? 3 * KIB : 12 * KIB;
    size_t count = 3 * MIB / 2 / room_bytes;
    assert_in_range(row_of(profile.buffers, profile.buffer_row_count, room_bytes).count, count - 2,
                    count + 1);
    assert_in_range(sum_of_buffers(profile).count, count, count + 2);
}

TEST_UNDER(GENCON, tenured_buffers_are_those_of_promotion_and_the_nursery_lists_none)
{
    start_counting("gc-threads=1");
    keep_blobs(2 * MIB, 64);
    assert_int_equal(profile_at(LGC_AREA_NURSERY, NOW).buffer_row_count, 0);
    assert_int_equal(profile_at(LGC_AREA_TENURED, NOW).buffer_row_count, 0);
    collect();
    assert_in_range(sum_of_buffers(profile_at(LGC_AREA_TENURED, NOW)).bytes, 2 * MIB, 2 * MIB + 64 * KIB);
}
