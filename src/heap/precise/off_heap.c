#include "heap/precise/off_heap.h"

#include "heap/heap.h"

struct off_heap_object *off_heap_objects;

/* One huge page has one small page of cards. */
static size_t mapped_bytes(size_t bytes)
{
    return round_up(off_heap_footprint(bytes), OS_HUGE_PAGE_BYTES);
}

static void count_blocks(size_t signed_blocks)
{
    block_counts.used += signed_blocks;
    large_area.used_blocks += signed_blocks;
    large_area.off_heap_blocks += signed_blocks;
}

static struct off_heap_object *map_lowest(size_t bytes)
{
    size_t wanted_bytes = mapped_bytes(bytes);
    struct off_heap_object **link = &off_heap_objects;
    for (char *start = space.off_heap_base; start + wanted_bytes <= space.off_heap_top;) {
        if (*link && start + wanted_bytes > (char *)*link) {
            start = (char *)max_size((uintptr_t)start, (uintptr_t)*link + mapped_bytes((*link)->bytes));
            link = &(*link)->next;
            continue;
        }
        enum os_commit_result result = space_map_off_heap(start, wanted_bytes, off_heap_footprint(bytes));
        if (result == OS_REFUSED)
            break;
        if (result == OS_COMMITTED) {
            struct off_heap_object *added = (struct off_heap_object *)start;
            *added = (struct off_heap_object){.next = *link, .bytes = bytes, .epoch = space.epoch};
            *link = added;
            return added;
        }
        start += wanted_bytes;
    }
    return NULL;
}

void *off_heap_allocate(size_t bytes)
{
    size_t blocks = off_heap_footprint(bytes) / BLOCK_BYTES;
    heap_lock();
    struct off_heap_object *added = blocks_have_room(blocks) ? map_lowest(bytes) : NULL;
    if (added) {
        count_blocks(blocks);
        STORE_RELAXED(heap.taken_bytes, heap.taken_bytes + blocks * BLOCK_BYTES);
        heap.large_bytes += round_up(bytes, GRANULE_BYTES);
        heap_count_allocation(round_up(bytes, GRANULE_BYTES));
        /* The free blocks whose share of the capacity it has taken must not stay in memory too. */
        blocks_release_down_to(block_counts.capacity);
    }
    heap_unlock();
    return added ? added->object : NULL;
}

char *off_heap_object_around(const void *address)
{
    if (!is_off_heap(address) || (const char *)address >= space.off_heap_top)
        return NULL;
    FOR_EACH_OFF_HEAP_OBJECT (each)
        if ((uintptr_t)address - (uintptr_t)each->object < each->bytes)
            return each->object;
    return NULL;
}

void off_heap_sweep(void)
{
    for (struct off_heap_object **link = &off_heap_objects, *each; (each = *link);) {
        if (each->reached) {
            each->reached = false;
            link = &each->next;
            continue;
        }
        *link = each->next;
        count_blocks(-(off_heap_footprint(each->bytes) / BLOCK_BYTES));
        space_unmap_off_heap((char *)each, mapped_bytes(each->bytes));
    }
}
