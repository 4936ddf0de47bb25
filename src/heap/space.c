#include "heap/space.h"

#include "os/cpu.h"

#define GROUP_BYTES ((size_t)GROUP_BLOCKS * BLOCK_BYTES)
#define CHUNK_BYTES OS_HUGE_PAGE_BYTES
#define CHUNK_BLOCKS (CHUNK_BYTES / BLOCK_BYTES)

/* Small pages up to here, so that a small program pays only for what it touches. */
#define HUGE_PAGES_FROM_BYTES (2 * MIB)
/* A huge page of marks serves 32 MB of heap; from here on, half of one wasted is under 2%. */
#define HUGE_MARKS_FROM_BYTES (64 * MIB / GRANULE_BYTES)
/* Addresses are free until touched, and each extension costs several system calls. */
#define SMALLEST_EXTENSION_BYTES (8 * MIB)
/* Block numbers fit 32 bits with room to spare. */
#define LARGEST_SPACE_BYTES ((size_t)16 << 40)

struct space space;

struct table {
    char *start;
    size_t heap_bytes_per_entry;
    size_t entry_bytes;
    size_t mapped_bytes;
};

enum {
    MARKS,
    SPANS,
    GROUPS,
    GENERATIONS,
    /* From here on only for precise objects. */
    CARDS,
    DECKS,
    TABLE_COUNT
};

static struct {
    struct os_region region;
    struct table tables[TABLE_COUNT];
    size_t table_count;
    bool executable;
} layout = {.tables = {
                [MARKS] = {.heap_bytes_per_entry = GRANULE_BYTES, .entry_bytes = 1},
                [SPANS] = {.heap_bytes_per_entry = BLOCK_BYTES, .entry_bytes = sizeof(struct span)},
                [GROUPS] = {.heap_bytes_per_entry = GROUP_BYTES, .entry_bytes = sizeof(struct block_group)},
                [GENERATIONS] = {.heap_bytes_per_entry = BLOCK_BYTES, .entry_bytes = 1},
                [CARDS] = {.heap_bytes_per_entry = 1 << CARD_SHIFT, .entry_bytes = 1},
                [DECKS] = {.heap_bytes_per_entry = 1 << DECK_SHIFT, .entry_bytes = 1},
            }};

/* Searches read a cache line past the last entry. */
static size_t table_bytes(const struct table *table, size_t heap_bytes)
{
    size_t bytes = heap_bytes / table->heap_bytes_per_entry * table->entry_bytes + CPU_LINE_BYTES;
    return round_up(bytes, bytes > HUGE_MARKS_FROM_BYTES ? OS_HUGE_PAGE_BYTES : OS_PAGE_BYTES);
}

/* The upper half of the addresses. The heap stops short of it by the cards that a search may overrun. */
static void set_off_heap_area_aside(void)
{
    size_t half_bytes = round_down(space.largest_bytes / 2, CHUNK_BYTES);
    space.off_heap_base = space.base + half_bytes;
    space.off_heap_top = space.off_heap_base + half_bytes;
    size_t mapped_card_bytes = table_bytes(&layout.tables[CARDS], half_bytes);
    size_t overrun_bytes = mapped_card_bytes > HUGE_MARKS_FROM_BYTES ? OS_HUGE_PAGE_BYTES : OS_PAGE_BYTES;
    space.largest_bytes = half_bytes - 2 * (overrun_bytes << CARD_SHIFT);
}

bool space_init(struct space_needs needs)
{
    if (!os_region_find(&layout.region))
        return false;
    layout.executable = needs.executable;
    layout.table_count = needs.precise ? TABLE_COUNT : GENERATIONS + needs.ages;
    /* The tables need less than a tenth, and each starts on a huge page of its own. */
    size_t available_bytes = layout.region.bytes / 10 * 9 - layout.table_count * OS_HUGE_PAGE_BYTES;
    space.largest_bytes = min_size(round_down(available_bytes, CHUNK_BYTES), LARGEST_SPACE_BYTES);
    space.base = layout.region.start;
    char *next = space.base + space.largest_bytes;
    for (struct table *table = layout.tables; table < layout.tables + layout.table_count; table++) {
        table->start = next;
        next += round_up(table_bytes(table, space.largest_bytes), OS_HUGE_PAGE_BYTES);
    }
    space.marks = (uint8_t *)layout.tables[MARKS].start;
    space.spans = (struct span *)layout.tables[SPANS].start;
    space.groups = (struct block_group *)layout.tables[GROUPS].start;
    space.generations = (uint8_t *)layout.tables[GENERATIONS].start;
    space.cards = (uint8_t *)layout.tables[CARDS].start;
    space.decks = (uint8_t *)layout.tables[DECKS].start;
    if (needs.precise)
        set_off_heap_area_aside();
    return true;
}

static void prefer_huge_from(char *origin, size_t from, size_t start, size_t end)
{
    start = max_size(start, from);
    if (start < end)
        os_prefer_huge_pages(origin + start, end - start, true);
}

static bool extend_tables(size_t heap_bytes)
{
    for (struct table *table = layout.tables; table < layout.tables + layout.table_count; table++) {
        size_t bytes = table_bytes(table, heap_bytes);
        if (bytes <= table->mapped_bytes)
            continue;
        if (os_region_commit(&layout.region, table->start + table->mapped_bytes, bytes - table->mapped_bytes,
                             false) != OS_COMMITTED)
            return false;
        prefer_huge_from(table->start, HUGE_MARKS_FROM_BYTES, table->mapped_bytes, bytes);
        table->mapped_bytes = bytes;
    }
    return true;
}

/* Steps over anything that somebody else has mapped in the way; its blocks never become free. */
static bool extend_by(size_t bytes)
{
    for (size_t gap = 0; space.bytes + gap + bytes <= space.largest_bytes; gap = 2 * gap + CHUNK_BYTES) {
        size_t start = space.bytes + gap;
        enum os_commit_result result =
            os_region_commit(&layout.region, space.base + start, bytes, layout.executable);
        if (result == OS_OCCUPIED)
            continue;
        if (result == OS_REFUSED)
            return false;
        if (!extend_tables(start + bytes)) {
            os_region_uncommit(&layout.region, space.base + start, bytes);
            return false;
        }
        prefer_huge_from(space.base, HUGE_PAGES_FROM_BYTES, start, start + bytes);
        space.has_gaps |= gap != 0;
        __atomic_store_n(&space.bytes, start + bytes, __ATOMIC_RELEASE);
        return true;
    }
    return false;
}

size_t space_extend(size_t bytes)
{
    size_t needed_bytes = round_up(bytes, CHUNK_BYTES);
    if (needed_bytes < SMALLEST_EXTENSION_BYTES && extend_by(SMALLEST_EXTENSION_BYTES))
        return SMALLEST_EXTENSION_BYTES / BLOCK_BYTES;
    return extend_by(needed_bytes) ? needed_bytes / BLOCK_BYTES : 0;
}

enum os_commit_result space_map_off_heap(char *start, size_t bytes, size_t used_bytes)
{
    enum os_commit_result result = os_region_commit(&layout.region, start, bytes, layout.executable);
    if (result != OS_COMMITTED)
        return result;
    result = os_region_commit(&layout.region, space.cards + (space_offset(start) >> CARD_SHIFT),
                              bytes >> CARD_SHIFT, false);
    if (result == OS_COMMITTED)
        os_prefer_huge_pages(start, round_down(used_bytes, OS_HUGE_PAGE_BYTES), true);
    else
        os_region_uncommit(&layout.region, start, bytes);
    return result;
}

void space_unmap_off_heap(char *start, size_t bytes)
{
    os_region_uncommit(&layout.region, start, bytes);
    os_region_uncommit(&layout.region, space.cards + (space_offset(start) >> CARD_SHIFT),
                       bytes >> CARD_SHIFT);
}

static struct block_group *first_group_of_chunk(size_t block)
{
    return &space.groups[round_down(block, CHUNK_BLOCKS) / GROUP_BLOCKS];
}

bool space_wants_huge_page(size_t block)
{
    return block * BLOCK_BYTES >= HUGE_PAGES_FROM_BYTES &&
           !LOAD_RELAXED(first_group_of_chunk(block)->small_pages);
}

/* The kernel would otherwise fill the hole again to make a huge page of the chunk. */
static void use_small_pages(size_t block, bool small_pages)
{
    size_t chunk_offset = round_down(block, CHUNK_BLOCKS) * BLOCK_BYTES;
    struct block_group *group = first_group_of_chunk(block);
    if (chunk_offset < HUGE_PAGES_FROM_BYTES || group->small_pages == small_pages)
        return;
    STORE_RELAXED(group->small_pages, small_pages);
    os_prefer_huge_pages(space.base + chunk_offset, CHUNK_BYTES, !small_pages);
}

bool space_release(size_t first_block, size_t blocks)
{
    size_t end_block = first_block + blocks;
    for (size_t chunk = round_down(first_block, CHUNK_BLOCKS); chunk < end_block; chunk += CHUNK_BLOCKS)
        use_small_pages(chunk, chunk < first_block || chunk + CHUNK_BLOCKS > end_block);
    size_t marks_start = round_up(first_block * BLOCK_BYTES / GRANULE_BYTES, OS_PAGE_BYTES);
    size_t marks_end = round_down(end_block * BLOCK_BYTES / GRANULE_BYTES, OS_PAGE_BYTES);
    if (marks_start < marks_end)
        os_release(space.marks + marks_start, marks_end - marks_start);
    return os_release(space.base + first_block * BLOCK_BYTES, blocks * BLOCK_BYTES);
}

void space_prepare(size_t first_block, size_t blocks)
{
    /* Blocks are taken in rising order, so a chunk is full again when its last block goes. */
    size_t end_block = first_block + blocks;
    for (size_t chunk = round_down(first_block, CHUNK_BLOCKS); chunk + CHUNK_BLOCKS <= end_block;
         chunk += CHUNK_BLOCKS)
        use_small_pages(chunk, false);
}

size_t space_round_capacity(size_t bytes)
{
    /* Block 0 takes room in the first chunk. */
    if (bytes < HUGE_PAGES_FROM_BYTES)
        return round_up(bytes, BLOCK_BYTES);
    return round_up(bytes + BLOCK_BYTES, CHUNK_BYTES) - BLOCK_BYTES;
}
