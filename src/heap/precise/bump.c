#include "heap/precise/bump.h"

#include "heap/gap_search.h"
#include "heap/precise/gaps.h"
#include "heap/tally.h"

enum {
    /* With each object that goes round it, a buffer is thought this much less worth keeping. */
    WASTE_STEP_BYTES = 64,
};

void (*bump_watcher)(char *start, char *end);

static void enqueue(struct source *source, struct span *span, bool at_front);

static bool extend_tenured(void)
{
    struct span *span = mixed_take_span(BLOCK_TENURED);
    if (span) {
        enqueue(&tenured_source, span, true);
        mixed_hold_back_room();
    }
    return span != NULL;
}

struct source tenured_source = {.free_bytes = &heap.partial_free_bytes, .extend = extend_tenured};

static void count_gaps(const struct source *source, const struct span *span, int sign)
{
    if (UNLIKELY(kept_gaps) && source == &tenured_source)
        gaps_count_span(kept_gaps, span, sign);
}

static void enqueue(struct source *source, struct span *span, bool at_front)
{
    uint32_t block = (uint32_t)span_block(span);
    span->next_block = at_front ? source->first_block : 0;
    if (source->count && !at_front)
        space.spans[source->last_block].next_block = block;
    else
        source->first_block = block;
    if (!source->count || !at_front)
        source->last_block = block;
    source->count++;
    STORE_RELAXED(*source->free_bytes, *source->free_bytes + mixed_free_bytes(span));
    count_gaps(source, span, 1);
}

void source_offer(struct source *source, struct span *span, bool at_front)
{
    source->unfit_bytes = 0;
    enqueue(source, span, at_front);
}

void source_clear(struct source *source)
{
    source->unfit_bytes = 0;
    source->first_block = source->last_block = 0;
    source->count = 0;
    *source->free_bytes = 0;
    if (kept_gaps && source == &tenured_source)
        gaps_clear(kept_gaps);
}

static size_t small_bytes(void)
{
    return max_size(mixed.least_gap_bytes, SMALL_BYTES);
}

static void fill_gap(char *start, const char *end)
{
    if (start < end)
        *header_of(start) = (uint64_t)(end - start);
}

static void pass_frontier(struct span *span, size_t frontier, size_t free_bytes)
{
    span->frontier = (uint32_t)frontier;
    span->free_cells -= (uint16_t)(free_bytes / WORD_BYTES);
}

static void note_skipped(const struct source *source, size_t bytes)
{
    if (bytes && source == &tenured_source)
        __atomic_fetch_add(&mixed.skipped_bytes, bytes, __ATOMIC_RELAXED);
}

/* Moves on to the next gap of the bump's span that is large enough, if there is one. */
static bool advance(struct bump *bump, const struct source *source, size_t bytes)
{
    struct span *span = bump->span;
    char *span_end = span_start(span) + MIXED_SPAN_BYTES;
    size_t skipped_bytes = 0;
    bytes = max_size(bytes, mixed_least_gap_bytes());
    for (char *gap = span_start(span) + span->frontier; skipped_bytes + bytes <= mixed_free_bytes(span);) {
        char *survivor = span->has_marks ? next_marked_object(gap, span_end) : NULL;
        char *end = survivor ?: span_end;
        if ((size_t)(end - gap) >= bytes) {
            pass_frontier(span, (size_t)(end - span_start(span)), skipped_bytes + (size_t)(end - gap));
            note_skipped(source, skipped_bytes);
            bump->cursor = gap;
            bump->end = end;
            return true;
        }
        if (!survivor)
            break;
        fill_gap(gap, end);
        skipped_bytes += (size_t)(end - gap);
        gap = survivor + marked_footprint(mark_of(survivor));
    }
    return false;
}

static void count_taken(const struct source *source, ptrdiff_t bytes)
{
    if (source == &tenured_source)
        STORE_RELAXED(heap.taken_bytes, bytes < 0 ? excess(heap.taken_bytes, (size_t)-bytes)
                                                  : heap.taken_bytes + (size_t)bytes);
}

static void release_span(struct bump *bump, struct source *source, bool may_serve_others, bool at_front)
{
    struct span *span = bump->span;
    bump->span = NULL;
    if (!may_serve_others || mixed_free_bytes(span) < mixed_least_gap_bytes()) {
        note_skipped(source, mixed_free_bytes(span));
        return;
    }
    heap_lock();
    count_taken(source, -(ptrdiff_t)mixed_free_bytes(span));
    /* One at the back has just been searched. */
    at_front ? source_offer(source, span, true) : enqueue(source, span, false);
    heap_unlock();
}

/* Gives the bump a piece of the first span if that is one long gap, and otherwise the span. */
static void take_first(struct bump *bump, struct source *source, size_t wanted_bytes)
{
    struct span *span = &space.spans[source->first_block];
    size_t bytes = mixed_free_bytes(span);
    count_gaps(source, span, -1);
    *span_epoch(span) = space.epoch;
    if (!span->has_marks && wanted_bytes + mixed_least_gap_bytes() <= bytes) {
        bytes = wanted_bytes;
        bump->cursor = span_start(span) + span->frontier;
        bump->end = bump->cursor + bytes;
        pass_frontier(span, span->frontier + bytes, bytes);
        count_gaps(source, span, 1);
    } else {
        source->first_block = span->next_block;
        source->count--;
        bump->span = span;
    }
    STORE_RELAXED(*source->free_bytes, *source->free_bytes - bytes);
    count_taken(source, (ptrdiff_t)bytes);
}

static void show_to_watcher(const struct bump *bump)
{
    if (UNLIKELY(bump_watcher) && bump->start < bump->cursor)
        bump_watcher(bump->start, bump->cursor);
}

static bool refill(struct bump *bump, struct source *source, size_t bytes, size_t wanted_bytes)
{
    /* What a small object finds no room in is not worth searching again. */
    bool is_small = bytes <= small_bytes();
    show_to_watcher(bump);
    fill_gap(bump->cursor, bump->end);
    bump->start = bump->cursor = bump->end = NULL;
    for (size_t searched = 0;; searched++) {
        if (bump->span && advance(bump, source, bytes))
            return true;
        if (bump->span)
            release_span(bump, source, !is_small, false);
        heap_lock();
        /* A heap that grows in steps would otherwise be searched in vain before each. */
        bool is_hopeless = source == &tenured_source && source->unfit_bytes && bytes >= source->unfit_bytes &&
                           searched > MOST_SPANS_SEARCHED;
        bool has_unsearched = is_small ? source->count != 0 : searched < source->count && !is_hopeless;
        if (!is_small && !has_unsearched && !is_hopeless && searched > MOST_SPANS_SEARCHED)
            source->unfit_bytes = bytes;
        bool wants_empty = !has_unsearched || (!is_small && searched == MOST_SPANS_SEARCHED);
        bool found = (wants_empty && source->extend && source->extend()) || has_unsearched;
        if (found)
            take_first(bump, source, max_size(bytes, wanted_bytes));
        heap_unlock();
        if (!found || !bump->span)
            return found;
    }
}

static NOINLINE void tally_refill(const struct bump *bump, size_t bytes)
{
    size_t buffer_bytes = (size_t)(bump->end - bump->cursor);
    heap_lock();
    if (tally)
        tally_buffer(buffer_bytes);
    if (tally && bytes < LGC_LEAST_PROFILED_BYTES)
        tally->small.sampled_bytes[bytes / SMALL_SIZE_STEP_BYTES] += buffer_bytes;
    heap_unlock();
}

static bool refill_and_take(struct bump *bump, struct source *source, size_t bytes, size_t wanted_bytes,
                            char **start)
{
    if (!refill(bump, source, bytes, wanted_bytes))
        return false;
    bump->start = bump->cursor;
    if (UNLIKELY(LOAD_RELAXED(tally)) && source == &tenured_source && !mixed.is_compacting)
        tally_refill(bump, bytes);
    return bump_take(bump, bytes, start);
}

char *bumper_take_slowly(struct bumper *bumper, struct source *source, size_t bytes, size_t wanted_bytes)
{
    struct bump *main = &bumper->main;
    bool would_skip_gaps = main->span && main->span->has_marks && bytes > 2 * small_bytes();
    bool keeps_main =
        would_skip_gaps || (size_t)(main->end - main->cursor) > mixed.waste_bytes + bumper->extra_waste_bytes;
    bumper->extra_waste_bytes = keeps_main ? bumper->extra_waste_bytes + WASTE_STEP_BYTES : 0;
    struct bump *bumps[] = {keeps_main ? &bumper->overflow : main, keeps_main ? main : &bumper->overflow};
    char *start;
    for (size_t i = 0; i < sizeof bumps / sizeof *bumps; i++)
        if (bump_take(bumps[i], bytes, &start) ||
            refill_and_take(bumps[i], source, bytes, wanted_bytes, &start))
            return start;
    return NULL;
}

void bumper_take_back(struct bumper *bumper, char *start, size_t bytes)
{
    (bumper->main.cursor == start + bytes ? &bumper->main : &bumper->overflow)->cursor = start;
}

static void retire(struct bump *bump, struct source *source)
{
    struct span *span = bump->span;
    size_t bytes = (size_t)(bump->end - bump->cursor);
    show_to_watcher(bump);
    if (span) {
        span->frontier -= (uint32_t)bytes;
        span->free_cells += (uint16_t)(bytes / WORD_BYTES);
        release_span(bump, source, true, true);
    } else {
        fill_gap(bump->cursor, bump->end);
    }
    *bump = (struct bump){0};
}

void bumper_retire(struct bumper *bumper, struct source *source)
{
    retire(&bumper->overflow, source);
    retire(&bumper->main, source);
}
