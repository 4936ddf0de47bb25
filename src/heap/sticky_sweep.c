/* What cycles do to ages. */
#include "heap/sticky.h"
#include "os/cpu.h"

static size_t count_old_cells(const struct span *span)
{
    if (span->cell_bytes <= LARGEST_VECTOR_SWEPT_BYTES)
        return cpu_count_matching(mark_of(span_start(span)), BLOCK_BYTES / GRANULE_BYTES, MARK_REACHED,
                                  MARK_REACHED);
    size_t count = 0;
    FOR_EACH_CELL (cell, span)
        count += cell_is_old(cell);
    return count;
}

struct sticky_count sticky_count_old(void)
{
    struct sticky_count count = {0};
    FOR_EACH_COLLECTED_SPAN(span)
    {
        size_t cells = span->has_marks ? count_old_cells(span) : 0;
        count.objects += cells;
        count.bytes += cells * span->cell_bytes;
    }
    return count;
}

/* A span that is offered is likely to be written before the next scavenge, so it rests until then. */
static void tenure_blocks(const struct span *span)
{
    uint8_t *states = &space.generations[span_block(span)];
    unsigned exposure = STICKY_EXPOSED | (states[0] & STICKY_LISTED ? STICKY_REST_STEP : 0);
    exposure = span_is_watched(span) ? exposure : 0;
    for (size_t i = 0, count = span_blocks(span); i < count; i++)
        states[i] = (uint8_t)((states[i] & ~STICKY_YOUNG) | (states[i] & STICKY_PROTECTED ? 0 : exposure));
}

static void forget_blocks(size_t first, size_t count)
{
    uint8_t *states = space.generations + first;
    for (size_t i = 0; i < count; i++)
        states[i] &= STICKY_PROTECTED;
}

/* It cannot leave the middle of its list, even if it is empty. */
static void update_listed_span(struct span *span, size_t live_cells)
{
    size_t gained_cells = span_cells(span) - live_cells - span->free_cells;
    heap.partial_free_cells += gained_cells;
    heap.partial_free_bytes += gained_cells * span->cell_bytes;
    span->free_cells = (uint16_t)(span_cells(span) - live_cells);
    span->frontier = 0;
    span->zeroed = false;
}

struct survivors sticky_sweep(void)
{
    struct survivors survivors = {0};
    struct dead_run dead = {0};
    heap_lock();
    large_area_surrender(SIZE_MAX);
    FOR_EACH_COLLECTED_SPAN(span)
    {
        size_t live_cells = sweep_marks(span);
        if (space.generations[span_block(span)] & STICKY_LISTED) {
            survivors_add(&survivors, span, live_cells);
            update_listed_span(span, live_cells);
            tenure_blocks(span);
        } else if (live_cells) {
            survivors_add(&survivors, span, live_cells);
            sweep_reopen_span(span, live_cells, false);
            tenure_blocks(span);
        } else {
            forget_blocks(span_block(span), span_blocks(span));
            sweep_free_span(span, &dead);
        }
    }
    sweep_free_run(&dead);
    heap_unlock();
    return survivors;
}

static void forget_ages_in(const struct span *span)
{
    if (span->cell_bytes <= LARGEST_VECTOR_SWEPT_BYTES) {
        _Static_assert(MARK_REACHED / 2 == MARK_SURVIVOR, "halving the flag makes a survivor");
        cpu_halve_flag(mark_of(span_start(span)), BLOCK_BYTES / GRANULE_BYTES, MARK_REACHED);
        return;
    }
    FOR_EACH_CELL (cell, span)
        if (cell_is_old(cell))
            *mark_of(cell) = span->shape | MARK_SURVIVOR;
}

void sticky_forget_ages(void)
{
    FOR_EACH_SPAN (span)
        if (span->has_marks)
            forget_ages_in(span);
    forget_blocks(0, space.bytes >> BLOCK_SHIFT);
    sticky.has_ages = sticky.needs_global = false;
}

/* A block that wrongly counts as protected costs only time, since all its pages then count as written. */
void sticky_settle_ages(size_t protected_bytes)
{
    for (size_t block = 1; block < blocks_for(protected_bytes); block++)
        space.generations[block] |= STICKY_PROTECTED;
    FOR_EACH_SPAN (span)
        tenure_blocks(span);
}
