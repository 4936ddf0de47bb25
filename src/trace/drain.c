/* The marking loop. A wide graph is worked in batches, whose memory is fetched ahead.
 * A chain can only be guessed ahead, and is followed with the least work for each link. */
#include "trace/mark_stack.h"
#include "trace/stamps.h"
#include "trace/worklist.h"

#include <string.h>

enum {
    /* With fewer entries than this on the stack, a batch costs more than it hides. */
    WIDE_FROM_ENTRIES = 16,
    /* Work between looks at whether another marker wants some: ten to twenty microseconds. */
    STEP_BATCHES = 12,
    CHAIN_STEP_ENTRIES = STEP_BATCHES * BATCH_ENTRIES / 2,
    /* A chain mostly lies in the order of its making, or the reverse. Its later links are about this far. */
    CHAIN_LEAD_BYTES = 1024,
};

const struct stamps *stamps;

/* Each loop is compiled once for each way of stamping. */
struct stamper {
    enum stamping stamping;
    const struct stamps *table;
    uint8_t *marks_by_address; /* indexed by an address in granules */
};

ALWAYS_INLINE void stamp(struct stamper stamper, const uintptr_t *object)
{
    uint8_t found =
        stamper.stamping == STAMPING_NONE ? NO_STAMP : stamps_find(stamper.table, stamper.stamping, *object);
    if (found != NO_STAMP)
        stamper.marks_by_address[(uintptr_t)object >> GRANULE_SHIFT] = found;
}

ALWAYS_INLINE void follow_chain(struct marker *marker, struct stamper stamper)
{
    struct view view = make_view(mark_rules.interior_pointers);
    mark_entry *top = marker->top;
    for (size_t budget = CHAIN_STEP_ENTRIES;
         budget && top > marker->stack && top < marker->stack + WIDE_FROM_ENTRIES; budget--) {
        mark_entry entry = *--top;
        if (UNLIKELY(entry_code(entry) >= SHAPE_BY_LAYOUT)) {
            marker->top = top;
            marker_scan_other_entry(marker, entry);
            return;
        }
        const uintptr_t *start = entry_address(entry);
        marker->scanned_bytes += entry_code(entry);
        __builtin_prefetch((const char *)start - CHAIN_LEAD_BYTES);
        __builtin_prefetch((const char *)start + CHAIN_LEAD_BYTES);
        stamp(stamper, start);
        for (const uintptr_t *word = start + entry_code(entry) / sizeof *word; word > start;) {
            size_t offset = *--word - view.base;
            if (offset >= view.bytes)
                continue;
            uint8_t *mark = &view.marks[offset >> GRANULE_SHIFT];
            unsigned state = *mark;
            if (state & MARK_REACHED)
                continue;
            if (!(state & MARK_SURVIVOR) || offset % GRANULE_BYTES) {
                top = mark_through_span(top, offset);
                continue;
            }
            *mark = (uint8_t)(state - MARK_SURVIVOR + MARK_REACHED);
            if (state & MARK_SHAPE) {
                __builtin_prefetch(view.base + (char *)offset);
                *top++ = make_entry(view.base + offset, state & MARK_SHAPE);
            }
        }
    }
    marker->top = top;
}

/* It may be a stale one, or zero. */
ALWAYS_INLINE void prefetch_entry(mark_entry entry)
{
    uintptr_t start = (uintptr_t)entry_address(entry);
    /* A small object's size. For the others it is as good a guess as any. */
    size_t bytes = (uint8_t)entry_code(entry);
    __builtin_prefetch((const void *)start);
    __builtin_prefetch((const void *)(start + bytes / 2));
    __builtin_prefetch((const void *)(start + bytes - 1));
}

/* A processor can follow only a dozen requests for memory at once, so the scan of the batch before makes one
 * with each of its `scanned_count` objects. */
ALWAYS_INLINE size_t take_batch(struct marker *marker, mark_entry *batch, size_t scanned_count)
{
    size_t count = min_size((size_t)(marker->top - marker->stack), BATCH_ENTRIES);
    marker->top -= count;
    memcpy(batch, marker->top, count * sizeof *batch);
    for (size_t i = scanned_count; i < count; i++)
        prefetch_entry(batch[i]);
    return count;
}

ALWAYS_INLINE void scan_batch(struct marker *marker, const mark_entry *entry, const mark_entry *batch_end,
                              const mark_entry *arriving, struct stamper stamper)
{
    struct view view = make_view(true);
    size_t *next = marker->candidates + marker->candidate_count;
    size_t scanned_bytes = 0;
    for (; entry < batch_end; entry++) {
        prefetch_entry(*arriving++);
        if (UNLIKELY(entry_code(*entry) >= SHAPE_BY_LAYOUT)) {
            marker->candidate_count = (size_t)(next - marker->candidates);
            marker_scan_other_entry(marker, *entry);
            next = marker->candidates + marker->candidate_count;
            continue;
        }
        const uintptr_t *word = entry_address(*entry);
        const uintptr_t *end = word + entry_code(*entry) / sizeof *word;
        scanned_bytes += entry_code(*entry);
        stamp(stamper, word);
        do {
            next = add_candidate(view, next, word[0]);
            next = add_candidate(view, next, word[1]);
        } while ((word += 2) < end);
        if (UNLIKELY(next >= marker->candidates + CANDIDATE_BATCH)) {
            marker->candidate_count = (size_t)(next - marker->candidates);
            marker_settle(marker);
            next = marker->candidates;
        }
    }
    marker->scanned_bytes += scanned_bytes;
    marker->candidate_count = (size_t)(next - marker->candidates);
    marker_settle(marker);
}

ALWAYS_INLINE void work_in_batches(struct marker *marker, struct stamper stamper)
{
    mark_entry *fetched = marker->batches[0];
    mark_entry *arriving = marker->batches[1];
    size_t count = take_batch(marker, fetched, 0);
    for (size_t round = 1;
         count || (round < STEP_BATCHES && marker->top >= marker->stack + WIDE_FROM_ENTRIES); round++) {
        size_t arriving_count = round < STEP_BATCHES ? take_batch(marker, arriving, count) : 0;
        scan_batch(marker, fetched, fetched + count, arriving, stamper);
        mark_entry *spare = fetched;
        fetched = arriving;
        arriving = spare;
        count = arriving_count;
    }
}

ALWAYS_INLINE bool drain(struct marker *marker, struct stamper stamper)
{
    for (;; marker->steps++) {
        if (marker->candidate_count)
            marker_settle(marker);
        if (marker->top == marker->stack)
            return true;
        if (UNLIKELY(marker->should_abandon) && marker->should_abandon())
            return false;
        if (worklist_is_wanted() && marker->top > marker->stack + 1)
            worklist_spill(marker, NULL);
        if (marker->top < marker->stack + WIDE_FROM_ENTRIES)
            follow_chain(marker, stamper);
        else
            work_in_batches(marker, stamper);
    }
}

ALWAYS_INLINE struct stamper make_stamper(enum stamping stamping)
{
    return (struct stamper){stamping, stamps,
                            (uint8_t *)((uintptr_t)space.marks - ((uintptr_t)space.base >> GRANULE_SHIFT))};
}

static NOINLINE bool drain_and_stamp_tags(struct marker *marker)
{
    return drain(marker, make_stamper(STAMPING_TAGS));
}

static NOINLINE bool drain_and_stamp_all(struct marker *marker)
{
    return drain(marker, make_stamper(STAMPING_TAGS_AND_TABLES));
}

bool marker_drain(struct marker *marker)
{
    if (UNLIKELY(stamps))
        return stamps->tables_bytes ? drain_and_stamp_all(marker) : drain_and_stamp_tags(marker);
    return drain(marker, (struct stamper){STAMPING_NONE, NULL, NULL});
}
