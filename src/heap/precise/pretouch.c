#include "heap/precise/pretouch.h"

/* A step for each so much of eden gets ahead even if all of that survives. */
#define STEP_BYTES (OS_HUGE_PAGE_BYTES / 4)

enum {
    CHUNK_BLOCKS = OS_HUGE_PAGE_BYTES / BLOCK_BYTES,
    /* Free blocks in memory may exceed the capacity by this share. More would be given back as holes. */
    AHEAD_DIVISOR = 20,
};

struct pretouch pretouch;

static bool is_wanted(void)
{
    size_t most_blocks =
        min_size(block_counts.most_resident, block_counts.capacity + block_counts.capacity / AHEAD_DIVISOR);
    return block_counts.dirty_free * BLOCK_BYTES < pretouch.wanted_bytes &&
           block_counts.used + block_counts.dirty_free + CHUNK_BLOCKS <= most_blocks;
}

static void plan_step(bool has_more)
{
    __atomic_store_n(&pretouch.eden_free_bytes,
                     has_more && is_wanted() ? excess(heap.eden.free_bytes, STEP_BYTES) : 0,
                     __ATOMIC_RELAXED);
}

void pretouch_plan(size_t wanted_bytes)
{
    pretouch.wanted_bytes = wanted_bytes;
    plan_step(true);
}

/* The lowest free block that is not in memory, which is the next to be taken of those; 0 if there is none. */
static size_t first_untouched(void)
{
    blocks_map(block_counts.used + block_counts.dirty_free + CHUNK_BLOCKS - large_area.off_heap_blocks);
    for (size_t group = 0; group * GROUP_BLOCKS < space.bytes / BLOCK_BYTES; group++) {
        uint64_t untouched = space.groups[group].free & ~space.groups[group].dirty;
        if (untouched)
            return group * GROUP_BLOCKS + (size_t)__builtin_ctzll(untouched);
    }
    return 0;
}

/* Another thread may have taken the memory by now, so this changes nothing. */
static void touch(void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += OS_PAGE_BYTES)
        __atomic_fetch_or((volatile char *)start + offset, 0, __ATOMIC_RELAXED);
}

/* False if it has found nothing to touch. */
static bool touch_chunk(bool (*is_needed)(void))
{
    heap_lock();
    size_t first = is_needed() ? first_untouched() : 0;
    size_t limit = min_size(round_up(first + 1, CHUNK_BLOCKS), space.bytes / BLOCK_BYTES);
    size_t count = 0;
    while (first && first + count < limit && block_is_free(first + count) && !block_is_dirty(first + count))
        count++;
    if (count) {
        space_prepare(first, count);
        blocks_soil(first, count);
        block_counts.dirty_free += count;
    }
    plan_step(count != 0);
    heap_unlock();
    char *start = space.base + first * BLOCK_BYTES;
    touch(start, count * BLOCK_BYTES);
    touch(mark_of(start), count * BLOCK_BYTES / GRANULE_BYTES);
    return count != 0;
}

static bool step_is_needed(void)
{
    return pretouch_is_due() && is_wanted();
}

void pretouch_step(void)
{
    touch_chunk(step_is_needed);
}

void pretouch_all(size_t bytes)
{
    pretouch.wanted_bytes = bytes;
    while (touch_chunk(is_wanted))
        continue;
    pretouch_plan(0);
}
