/* The choice between huge and small pages, on a system whose prices and clocks the test sets. */
#include "support/test.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CHUNK_BYTES (2 * MIB)

enum {
    QUICK_US = 100,
    USUAL_US = 600,
    SLOW_US = 5000,
    US_PER_S = 1000000,
};

static long now_us = US_PER_S, huge_price_us, small_price_us;
static size_t huge_chunks, small_chunks;
static void *without_huge_page;
static bool refuses_to_touch;

int fake_clock(clockid_t clock, struct timespec *now) __asm__("clock_gettime");
int fake_clock(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){now_us / US_PER_S, now_us % US_PER_S * 1000};
    return 0;
}

int fake_advice(void *start, size_t bytes, int advice) __asm__("madvise");
int fake_advice(void *start, size_t bytes, int advice)
{
    if (advice == MADV_NOHUGEPAGE)
        without_huge_page = start;
    if (advice == MADV_HUGEPAGE && start == without_huge_page)
        without_huge_page = NULL;
    if (advice != MADV_POPULATE_WRITE)
        return (int)syscall(SYS_madvise, start, bytes, advice);
    bool is_small = start == without_huge_page;
    now_us += is_small ? small_price_us : huge_price_us;
    ++*(is_small ? &small_chunks : &huge_chunks);
    if (refuses_to_touch)
        errno = EINVAL;
    return -refuses_to_touch;
}

/* The objects are never written, and only the first call makes room for them. */
static void grow_by(size_t chunks, long huge_us, long small_us)
{
    if (GC_get_heap_size() < 2048 * MIB)
        assert_true(GC_expand_hp(2048 * MIB));
    huge_price_us = huge_us;
    small_price_us = small_us;
    huge_chunks = small_chunks = 0;
    for (size_t bytes = 0; bytes < chunks * CHUNK_BYTES; bytes += 16 * KIB)
        assert_non_null(GC_malloc_atomic(16 * KIB - 1));
}

TEST_WITH(quick_huge_pages_are_asked_for_once_each, "GC_MARKERS=1")
{
    grow_by(20, QUICK_US, USUAL_US);
    assert_int_equal(huge_chunks, 20);
    assert_int_equal(small_chunks, 0);
}

TEST_WITH(a_slow_huge_page_is_followed_by_small_ones_for_a_while, "GC_MARKERS=1")
{
    grow_by(20, SLOW_US, USUAL_US);
    assert_int_equal(huge_chunks, 1);
    assert_int_equal(small_chunks, 19);
    assert_null(without_huge_page);
    now_us += US_PER_S;
    grow_by(20, QUICK_US, USUAL_US);
    assert_int_equal(huge_chunks, 20);
}

TEST_WITH(huge_pages_return_if_small_ones_are_slow_too, "GC_MARKERS=1")
{
    grow_by(60, SLOW_US, SLOW_US);
    grow_by(20, SLOW_US, SLOW_US);
    assert_int_equal(huge_chunks, 20);
}

TEST_WITH(a_very_large_heap_has_huge_pages_at_any_price, "GC_MARKERS=1")
{
    grow_by(512, SLOW_US, USUAL_US);
    assert_at_most(huge_chunks, 4);
    grow_by(20, SLOW_US, USUAL_US);
    assert_int_equal(huge_chunks, 20);
}

TEST_WITH(a_refusal_leaves_errno_alone, "GC_MARKERS=1")
{
    grow_by(1, QUICK_US, USUAL_US);
    refuses_to_touch = true;
    errno = EDOM;
    grow_by(3, QUICK_US, USUAL_US);
    assert_int_equal(huge_chunks, 3);
    assert_int_equal(errno, EDOM);
}

TEST_WITH(a_chunk_with_a_hole_is_not_filled_again, "GC_MARKERS=1")
{
    static void *volatile kept[8];
    GC_disable();
    for (size_t index = 0; index < 8 * CHUNK_BYTES / (16 * KIB); index++) {
        void *object = GC_malloc_atomic(16 * KIB - 1);
        if (index % 128 == 64)
            kept[index / 128] = object;
    }
    GC_enable();
    GC_gcollect_and_unmap();
    grow_by(7, QUICK_US, USUAL_US);
    assert_int_equal(huge_chunks + small_chunks, 0);
    assert_non_null(kept[7]);
}
