/* Which blocks the kernel watches. */
#include "heap/sticky.h"
#include "heap/written.h"

/* The kernel passes over this many clean blocks in the time that another call would take. */
enum {
    LONGEST_BRIDGE_BLOCKS = 32
};

struct block_run {
    size_t first, end;
};

static bool can_bridge(struct block_run run, size_t block)
{
    if (!run.end || block - run.end > LONGEST_BRIDGE_BLOCKS)
        return false;
    while (run.end < block && space.generations[run.end] & STICKY_PROTECTED)
        run.end++;
    return run.end == block;
}

/* A failure lasts, and so shows when the pages are next read. */
static void protect(struct block_run run)
{
    written_take(space.base + run.first * BLOCK_BYTES, space.base + run.end * BLOCK_BYTES, NULL, NULL);
}

void sticky_protect(void)
{
    if (!written_check())
        return;
    struct block_run run = {0};
    FOR_EACH_BLOCK_WITH(block, STICKY_EXPOSED | STICKY_WRITTEN)
    {
        uint8_t *state = &space.generations[block];
        if (*state & STICKY_REST) {
            *state -= STICKY_REST_STEP;
            continue;
        }
        *state = (*state & STICKY_OF_SPAN) | STICKY_PROTECTED;
        if (!can_bridge(run, block)) {
            protect(run);
            run.first = block;
        }
        run.end = block + 1;
    }
    protect(run);
}
