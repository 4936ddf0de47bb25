#include "heap/blocks.h"

#include "heap/large_area.h"
#include "os/cpu.h"

#include <stdatomic.h>
#include <string.h>

/* Requests of up to this many blocks each remember where their search may start. */
enum {
    SEARCH_SIZES = 16
};
/* Holes too small for a large object stay resident while it goes to fresh memory. They are given
 * back once they exceed the capacity by this share and this amount. A program that makes that happen
 * again and again would pay for fresh pages each time, so the allowance grows with what is given back. */
enum {
    OVERSHOOT_DIVISOR = 16,
    OVERSHOOT_BLOCKS = 4 * MIB / BLOCK_BYTES
};

struct block_counts block_counts;

/* No run of n free blocks starts below search_from[n - 1]. Signed, for the vector instructions. */
static int32_t search_from[SEARCH_SIZES];

/* Since the heap last shrank. */
static size_t released_hole_blocks;

/* Since memory was last given back. */
static atomic_size_t touched_end_block;

static size_t mapped_blocks(void)
{
    return space.bytes / BLOCK_BYTES;
}

/* The first block in [from, end) that is free, or is not; `end` if there is none. */
static size_t find_block(size_t from, size_t end, bool free)
{
    while (from < end) {
        uint64_t bits = space.groups[from / GROUP_BLOCKS].free;
        bits = (free ? bits : ~bits) >> (from % GROUP_BLOCKS);
        if (bits)
            return min_size(from + (size_t)__builtin_ctzll(bits), end);
        from = round_down(from, GROUP_BLOCKS) + GROUP_BLOCKS;
    }
    return end;
}

/* The bits, in `block`'s group, of the blocks from it up to `end`. */
static uint64_t group_mask(size_t block, size_t end)
{
    size_t count = min_size(end - block, GROUP_BLOCKS - block % GROUP_BLOCKS);
    return (UINT64_MAX >> (GROUP_BLOCKS - count)) << (block % GROUP_BLOCKS);
}

#define FOR_EACH_GROUP_PART(block, first, end)                                                               \
    for (size_t(block) = (first); (block) < (end); (block) = round_down(block, GROUP_BLOCKS) + GROUP_BLOCKS)

static size_t count_dirty(size_t first, size_t end)
{
    size_t dirty = end - first;
    FOR_EACH_GROUP_PART (block, first, end) {
        /* Counting bits is a call, and blocks that are used again are all dirty. */
        uint64_t clean = ~space.groups[block / GROUP_BLOCKS].dirty & group_mask(block, end);
        dirty -= clean ? (size_t)__builtin_popcountll(clean) : 0;
    }
    return dirty;
}

static void add_free(size_t first, size_t end, bool dirty)
{
    FOR_EACH_GROUP_PART (block, first, end) {
        struct block_group *group = &space.groups[block / GROUP_BLOCKS];
        uint64_t mask = group_mask(block, end);
        group->free |= mask;
        group->dirty |= dirty ? mask : 0;
    }
    /* They may complete a run that starts a little lower. */
    cpu_cap_numbers(search_from, SEARCH_SIZES, (int32_t)excess(first, SEARCH_SIZES - 1));
}

static bool map_more(size_t count)
{
    size_t added = space_extend(count * BLOCK_BYTES);
    if (added)
        add_free(max_size(mapped_blocks() - added, 1), mapped_blocks(), false);
    block_counts.refusals += !added;
    return added != 0;
}

bool blocks_map(size_t count)
{
    return count < mapped_blocks() || map_more(count + 1 - mapped_blocks());
}

/* The lowest run of `count` free blocks; failing that, the free blocks at the very end, if any. */
static size_t find_run(size_t count)
{
    size_t end = mapped_blocks();
    size_t hinted = min_size(count, SEARCH_SIZES);
    bool passed_hinted_run = false;
    for (size_t first = (size_t)search_from[hinted - 1];;) {
        first = find_block(first, end, true);
        size_t after = find_block(first, min_size(first + count, end), false);
        if (!passed_hinted_run)
            search_from[hinted - 1] = (int32_t)first;
        if (after - first == count || after == end)
            return first;
        passed_hinted_run |= after - first >= hinted;
        first = after;
    }
}

static void limit_resident_holes(void)
{
    size_t capacity = block_counts.capacity;
    size_t earned = min_size(excess(released_hole_blocks, capacity), capacity);
    size_t allowance = max_size(max_size(capacity / OVERSHOOT_DIVISOR, OVERSHOOT_BLOCKS),
                                min_size(earned, excess(block_counts.most_resident, capacity)));
    size_t holes = excess(block_counts.used + block_counts.dirty_free, capacity);
    if (holes > allowance) {
        released_hole_blocks += holes;
        blocks_release_down_to(capacity);
    }
}

bool blocks_have_room(size_t count)
{
    size_t limit = min_size(block_counts.capacity, excess(block_counts.most_usable, block_counts.held_back));
    if (UNLIKELY(block_counts.used + count > limit))
        large_area_surrender(block_counts.used + count - limit);
    return block_counts.used + count <= limit;
}

size_t blocks_take(size_t count, size_t alignment, bool *zeroed)
{
    if (!blocks_have_room(count))
        return 0;
    size_t wanted = count + alignment - 1;
    size_t first;
    while ((first = find_run(wanted)) + wanted > mapped_blocks())
        if (!map_more(first + wanted - mapped_blocks()))
            return 0;
    size_t base_block = (uintptr_t)space.base / BLOCK_BYTES;
    first = round_up(base_block + first, alignment) - base_block;

    size_t end = first + count;
    size_t dirty = count_dirty(first, end);
    FOR_EACH_GROUP_PART (block, first, end)
        space.groups[block / GROUP_BLOCKS].free &= ~group_mask(block, end);
    block_counts.used += count;
    block_counts.dirty_free -= dirty;
    *zeroed = dirty == 0;
    if (dirty < count) {
        space_prepare(first, count);
        limit_resident_holes();
        if (block_counts.on_fresh_blocks)
            block_counts.on_fresh_blocks(first, end);
    }
    return first;
}

void blocks_give(size_t first, size_t count)
{
    memset(&space.spans[first], 0, count * sizeof(struct span));
    add_free(first, first + count, true);
    block_counts.used -= count;
    block_counts.dirty_free += count;
}

void blocks_soil(size_t first, size_t count)
{
    FOR_EACH_GROUP_PART (block, first, first + count)
        space.groups[block / GROUP_BLOCKS].dirty |= group_mask(block, first + count);
}

void blocks_set_capacity(size_t count)
{
    if (count < block_counts.capacity)
        released_hole_blocks = 0;
    large_area_surrender(excess(block_counts.used, count));
    block_counts.capacity = max_size(count, block_counts.used);
    block_counts.peak_capacity = max_size(block_counts.peak_capacity, block_counts.capacity);
}

static void release_run(size_t first, size_t end, size_t dirty)
{
    if (!space_release(first, end - first))
        return;
    FOR_EACH_GROUP_PART (block, first, end)
        space.groups[block / GROUP_BLOCKS].dirty &= ~group_mask(block, end);
    block_counts.dirty_free -= dirty;
}

bool blocks_are_fresh(size_t first, size_t end)
{
    return find_block(first, end, false) == end && !count_dirty(first, end) && space_wants_huge_page(end - 1);
}

void blocks_note_touched(size_t end_block)
{
    touched_end_block = max_size(touched_end_block, end_block);
}

bool blocks_are_touched_ahead(void)
{
    return touched_end_block != 0;
}

static void release_touched(void)
{
    size_t end = atomic_exchange(&touched_end_block, 0), first = end;
    while (first > 1 && block_is_free(first - 1) && !block_is_dirty(first - 1))
        first--;
    if (first < end)
        release_run(first, end, 0);
}

void blocks_release_down_to(size_t resident)
{
    release_touched();
    size_t end = mapped_blocks();
    while (end > 1) {
        size_t surplus =
            min_size(excess(block_counts.used + block_counts.dirty_free, resident), block_counts.dirty_free);
        if (!surplus)
            return;
        size_t first = end;
        size_t dirty = 0;
        while (dirty < surplus && block_is_free(first - 1))
            dirty += block_is_dirty(--first);
        if (dirty)
            release_run(first, end, dirty);
        end = first - !block_is_free(first - 1);
    }
}
