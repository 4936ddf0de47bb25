/* A helper touches the next pages of a growing heap. */
#include "support/test.h"

#include <sys/mman.h>
#include <unistd.h>

#define CHUNK_BYTES (2 * MIB)

enum {
    PAGE_BYTES = 4096
};

/* Fills part of a heap that is ample, and returns the first whole chunk after the last object. */
static char *grow_by(size_t bytes, size_t object_bytes)
{
    assert_true(GC_expand_hp(512 * MIB));
    char *highest = NULL;
    for (size_t total = 0; total < bytes; total += object_bytes) {
        char *object = GC_malloc_atomic(object_bytes);
        highest = object > highest ? object : highest;
    }
    return (char *)((uintptr_t)(highest + object_bytes + CHUNK_BYTES - 1) & ~(CHUNK_BYTES - 1));
}

static bool is_resident(char *page)
{
    unsigned char state;
    assert_int_equal(mincore(page, PAGE_BYTES, &state), 0);
    return state & 1;
}

static bool becomes_resident(char *page, unsigned milliseconds)
{
    while (!is_resident(page) && milliseconds--)
        usleep(1000);
    return is_resident(page);
}

static bool system_can_touch_pages(void)
{
    return madvise(unscanned_memory(PAGE_BYTES), 0, MADV_POPULATE_WRITE) == 0;
}

TEST_WITH(a_few_pages_ahead_of_a_large_heap_are_touched_and_stay_zero, "GC_MARKERS=2")
{
    char *next = grow_by(129 * MIB, KIB);
    assert_int_equal(becomes_resident(next, 10000), system_can_touch_pages());
    assert_false(becomes_resident(next + 4 * CHUNK_BYTES, 50));
    for (size_t i = 0; i < 10000; i++)
        assert_filled(GC_malloc(KIB), 0, KIB);
}

TEST_WITH(pages_touched_ahead_are_given_back_with_the_rest, "GC_MARKERS=2")
{
    char *next = grow_by(129 * MIB, KIB);
    becomes_resident(next + 3 * CHUNK_BYTES - PAGE_BYTES, 10000);
    GC_gcollect_and_unmap();
    assert_false(is_resident(next + CHUNK_BYTES));
}

TEST_WITH(a_small_heap_starts_no_helper, "GC_MARKERS=2")
{
    assert_false(becomes_resident(grow_by(17 * MIB, KIB), 50));
    assert_int_equal(thread_count(), 1);
}

TEST_WITH(one_marker_means_one_thread_however_the_heap_grows, "GC_MARKERS=1")
{
    assert_false(becomes_resident(grow_by(129 * MIB, KIB), 50));
    assert_int_equal(thread_count(), 1);
}

TEST_WITH(large_objects_that_are_never_written_are_not_touched, "GC_MARKERS=2")
{
    size_t before_bytes = resident_bytes();
    assert_false(becomes_resident(grow_by(400 * MIB, 20 * MIB), 50));
    assert_at_most(resident_bytes(), before_bytes + 16 * MIB);
}
