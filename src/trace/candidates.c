/* From words to marked objects. Whether a word leads to an unmarked object cannot be predicted, so
 * each question is a loop over the whole batch that does not branch on it, and whose cache misses overlap. */
#include "trace/mark_stack.h"

ALWAYS_INLINE bool is_allowed(struct view view, size_t displacement)
{
    if (view.near_displacements == UINT64_MAX)
        return true;
    return LIKELY(displacement < 64) ? view.near_displacements >> displacement & 1
                                     : mark_rules_list(displacement);
}

/* The entry for the cell around an offset; `unmarked` says whether it holds an object to mark.
 * Few words point into the heap but at no object, so that case is worth a branch. */
ALWAYS_INLINE mark_entry look_through_span(struct view view, size_t offset, bool *unmarked)
{
    struct span *span = &view.spans[offset >> BLOCK_SHIFT];
    size_t in_span = offset & (BLOCK_BYTES - 1);
    if (UNLIKELY(span->blocks_from_head)) {
        in_span += (size_t)span->blocks_from_head << BLOCK_SHIFT;
        span -= span->blocks_from_head;
    }
    size_t cell_in_span = (in_span * span->reciprocal >> 32) * span->cell_bytes;
    size_t displacement = in_span - cell_in_span;
    size_t cell = offset - displacement;
    unsigned state = view.marks[cell >> GRANULE_SHIFT];

    *unmarked = false;
    if (UNLIKELY(displacement >= span->cell_bytes || state == MARK_FREED ||
                 (state | (cell_in_span < span->frontier)) == MARK_NEW || !is_allowed(view, displacement)))
        return 0;
    if (UNLIKELY(!span->has_marks))
        span->has_marks = true;
    *unmarked = !(state & MARK_REACHED);
    return make_entry(view.base + cell, span->shape);
}

mark_entry *mark_through_span(mark_entry *top, size_t offset)
{
    bool unmarked;
    mark_entry entry = look_through_span(make_view(mark_rules.interior_pointers), offset, &unmarked);
    if (!unmarked)
        return top;
    *mark_of(entry_address(entry)) = (uint8_t)(entry_code(entry) | MARK_REACHED);
    *top = entry;
    return top + (entry_code(entry) != SHAPE_POINTER_FREE);
}

ALWAYS_INLINE void resolve(struct marker *marker, struct view view)
{
    const size_t *end = marker->candidates + marker->candidate_count;
    marker->candidate_count = 0;

    /* Reached objects drop out. */
    size_t *survivors = marker->chosen;
    size_t *others = marker->candidates;
#pragma GCC unroll 2
    for (const size_t *candidate = marker->candidates; candidate < end; candidate++) {
        size_t offset = *candidate;
        size_t state = view.marks[offset >> GRANULE_SHIFT];
        *survivors = *others = offset;
        survivors += state & MARK_SURVIVOR;
        others += !(state & (MARK_SURVIVOR | MARK_REACHED));
    }

    /* A survivor's mark byte says all that is needed. The batch may hold an object twice. */
    mark_entry *top = marker->top;
    for (const size_t *survivor = marker->chosen; survivor < survivors; survivor++) {
        size_t offset = *survivor;
        size_t state = view.marks[offset >> GRANULE_SHIFT];
        if (UNLIKELY(!(view.near_displacements >> (offset % GRANULE_BYTES) & 1)))
            continue;
        size_t shape = state & MARK_SHAPE;
        view.marks[offset >> GRANULE_SHIFT] = (uint8_t)(shape | MARK_REACHED);
        *top = make_entry(view.base + round_down(offset, GRANULE_BYTES), shape);
        top += state & (shape != SHAPE_POINTER_FREE);
    }

    /* The others point at a new object, past the first granule of any object, or at nothing. */
    mark_entry *chosen = marker->chosen;
    for (const size_t *other = marker->candidates; other < others; other++) {
        bool unmarked;
        *chosen = look_through_span(view, *other, &unmarked);
        chosen += unmarked;
    }
    for (const mark_entry *each = marker->chosen; each < chosen; each++) {
        mark_entry entry = *each;
        size_t shape = entry_code(entry);
        uint8_t *mark = &view.marks[((uintptr_t)entry_address(entry) - view.base) >> GRANULE_SHIFT];
        bool first = !(*mark & MARK_REACHED);
        *mark = (uint8_t)(shape | MARK_REACHED);
        *top = entry;
        top += first & (shape != SHAPE_POINTER_FREE);
    }
    marker->top = top;
}

void candidates_resolve(struct marker *marker, bool interior_pointers)
{
    if (UNLIKELY(marker->observer)) {
        marker->observer->take_candidates(marker);
        return;
    }
    if (interior_pointers)
        resolve(marker, make_view(true));
    else
        resolve(marker, make_view(false));
    mark_stack_make_room(marker);
}
