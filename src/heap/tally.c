#include "heap/tally.h"

#include "heap/heap.h"

#include <string.h>

struct tally *tally;

void top_sizes_add(struct top_sizes *top, size_t size, uint64_t bytes)
{
    for (size_t i = 0; i < TOP_COUNTERS; i++) {
        if (top->sizes[i] == size) {
            top->bytes[i] += bytes;
            return;
        }
    }
    size_t lightest = 0;
    for (size_t i = 1; i < TOP_COUNTERS; i++)
        lightest = top->bytes[i] < top->bytes[lightest] ? i : lightest;
    top->sizes[lightest] = size;
    top->bytes[lightest] += bytes;
}

void ranked_sizes_add(struct ranked_sizes *sizes, unsigned rank, struct amount amount)
{
    sizes->first = sizes->end && sizes->first < rank ? sizes->first : rank;
    sizes->end = sizes->end > rank ? sizes->end : rank + 1;
    sizes->ranks[rank].count += amount.count;
    sizes->ranks[rank].bytes += amount.bytes;
}

void ranked_sizes_clear(struct ranked_sizes *sizes)
{
    memset(&sizes->ranks[sizes->first], 0, (sizes->end - sizes->first) * sizeof *sizes->ranks);
    sizes->first = sizes->end = 0;
}

void tally_objects(enum tally_area area, size_t bytes, size_t count)
{
    if (tally->calls_left && !--tally->calls_left)
        heap_ring_doorbell();
    tally->areas[area].bytes += bytes * count;
    top_sizes_add(&tally->areas[area].sizes, bytes, bytes * count);
    ranked_sizes_add(&tally->areas[area].classes, size_rank_of(bytes), (struct amount){count, bytes * count});
}

void tally_objects_locking(enum tally_area area, size_t bytes, size_t count)
{
    heap_lock();
    if (tally)
        tally_objects(area, bytes, count);
    heap_unlock();
}

void tally_buffer(size_t bytes)
{
    ranked_sizes_add(&tally->areas[TALLY_SMALL].buffers, size_rank_of(bytes), (struct amount){1, bytes});
}

void tally_cells(const struct span *span, ptrdiff_t bytes)
{
    uint64_t *demand = &tally->small.cell_bytes[span->kind][span->size_class];
    *demand = bytes < 0 ? excess(*demand, (size_t)-bytes) : *demand + (size_t)bytes;
}
