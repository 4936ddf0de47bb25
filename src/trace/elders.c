#include "trace/elders.h"

#include "heap/sticky.h"
#include "heap/written.h"
#include "trace/rescan.h"

enum {
    /* A fault and protecting again cost about as much as scanning two pages, so a block of four with this
     * much written is cheaper to scan whole. It is left exposed for some cycles, then tried again. */
    HOT_BLOCK_BYTES = 2 * OS_PAGE_BYTES,
    HOT_REST = 5 * STICKY_REST_STEP,
};

struct push {
    struct marker *marker;
    size_t pages;
};

static char *address_of(size_t block)
{
    return space.base + block * BLOCK_BYTES;
}

static bool needs_scanning(size_t block)
{
    return span_is_watched(span_of(address_of(block)));
}

static void push_pages(struct push *push, const char *start, size_t bytes)
{
    for (const char *page = start; page < start + bytes; page += OS_PAGE_BYTES)
        rescan_push_page(push->marker, page);
    push->pages += bytes / OS_PAGE_BYTES;
}

static void push_blocks_with(struct push *push, unsigned state)
{
    FOR_EACH_BLOCK_WITH(block, state)
    if (needs_scanning(block))
        push_pages(push, address_of(block), BLOCK_BYTES);
}

static void push_written_part(struct push *push, size_t block, const char *start, size_t bytes)
{
    uint8_t *state = &space.generations[block];
    if (!(*state & STICKY_PROTECTED) || !needs_scanning(block))
        return;
    if (bytes < HOT_BLOCK_BYTES) {
        push_pages(push, start, bytes);
        *state |= STICKY_WRITTEN;
        return;
    }
    push_pages(push, address_of(block), BLOCK_BYTES);
    *state = (*state & STICKY_OF_SPAN) | STICKY_EXPOSED | HOT_REST;
}

static void push_written(char *start, char *end, void *push)
{
    for (size_t bytes; start < end; start += bytes) {
        size_t block = space_offset(start) >> BLOCK_SHIFT;
        bytes = min_size((size_t)(end - start), (size_t)(address_of(block + 1) - start));
        push_written_part(push, block, start, bytes);
    }
}

static bool push_written_pages(struct push *push)
{
    size_t first = sticky_find_block(0, STICKY_PROTECTED);
    size_t end = space.bytes >> BLOCK_SHIFT;
    while (end > first && !(space.generations[end - 1] & STICKY_PROTECTED))
        end--;
    return written_check() && written_peek(address_of(first), address_of(end), push_written, push);
}

size_t elders_push(struct marker *marker)
{
    struct push push = {.marker = marker};
    rescan_procedures(marker);
    push_blocks_with(&push, STICKY_EXPOSED);
    if (!push_written_pages(&push))
        push_blocks_with(&push, STICKY_PROTECTED);
    return push.pages;
}
