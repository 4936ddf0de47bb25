#include "policy/forerunner.h"

#include "heap/heap.h"
#include "heap/paging.h"
#include "policy/collector.h"
#include "policy/team.h"
#include "trace/helpers.h"
#include "trace/worklist.h"

#define CHUNK_BYTES OS_HUGE_PAGE_BYTES
/* A program that ends now has paid for the lead in vain. So there is one chunk of it from this size on, and
 * one more for each further such size, up to the most. */
#define HEAP_BYTES_PER_CHUNK (32 * MIB)

enum {
    MOST_CHUNKS = 3
};

/* Offsets in the heap. The helper works from `next` up to `end`; the heap lock guards changes to `end`. */
static struct {
    atomic_size_t next, end;
    size_t reached;
} forerunner;

static void touch_chunks(void)
{
    for (size_t offset; (offset = forerunner.next) < forerunner.end && blocks_are_touched_ahead();)
        if (atomic_compare_exchange_strong(&forerunner.next, &offset, offset + CHUNK_BYTES))
            paging_supply(offset);
}

/* The program is about to write to it. A chunk that was partly given back keeps its hole. */
static void supply_unless_claimed(size_t offset, size_t first_block, size_t end_block)
{
    if (offset < first_block * BLOCK_BYTES || (blocks_are_touched_ahead() && offset < forerunner.next) ||
        !blocks_are_fresh(end_block, (offset + CHUNK_BYTES) / BLOCK_BYTES))
        return;
    forerunner.next = offset + CHUNK_BYTES;
    paging_supply(offset);
}

/* With the heap lock. */
static void on_fresh_blocks(size_t first_block, size_t end_block)
{
    size_t reached = round_up(end_block * BLOCK_BYTES, CHUNK_BYTES);
    if (reached == forerunner.reached || space.has_gaps || collector.paces_cycles)
        return;
    /* A large object may never be written, and the next is likely to be another. */
    if ((end_block - first_block) * BLOCK_BYTES >= CHUNK_BYTES)
        return;
    forerunner.reached = reached;
    size_t lead_bytes =
        min_size(block_counts.used * BLOCK_BYTES / HEAP_BYTES_PER_CHUNK, MOST_CHUNKS) * CHUNK_BYTES;
    size_t sure_bytes = (end_block + block_counts.capacity - block_counts.used + 1) * BLOCK_BYTES;
    size_t end = min_size(reached + lead_bytes, round_down(min_size(sure_bytes, space.bytes), CHUNK_BYTES));
    if (end >= reached)
        supply_unless_claimed(reached - CHUNK_BYTES, first_block, end_block);
    if (end <= reached)
        return;
    if (!helpers_alive()) {
        /* No thread can be started under this lock. */
        collector.lacks_forerunner = true;
        return;
    }
    if (forerunner.next < reached || forerunner.next > end)
        forerunner.next = reached;
    forerunner.end = end;
    blocks_note_touched(end / BLOCK_BYTES);
    worklist_send_on_errand(touch_chunks);
}

void forerunner_open(void)
{
    block_counts.on_fresh_blocks = on_fresh_blocks;
}

void forerunner_attend(void)
{
    if (!collector.lacks_forerunner || collector_lock_depth || !collector_lock_briefly())
        return;
    collector.lacks_forerunner = false;
    if (!collector.busy)
        team_start();
    collector_unlock();
}
