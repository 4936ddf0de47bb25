/* Each loop takes two constants, so that every case is compiled without what it does not need: whether the
 * trace is global, and whether it is parallel. */
#include "trace/precise/drain.h"

#include "heap/precise/cards.h"
#include "trace/mark_stack.h"
#include "trace/precise/census.h"
#include "trace/precise/claim.h"
#include "trace/precise/remembered.h"
#include "trace/precise/scan.h"
#include "trace/worklist.h"

enum {
    /* Objects are scanned until there are this many edges, and all but the youngest are then followed.
     * More would hide more of a miss to memory, and scatter what the program allocated together. */
    BATCH_EDGES = 48,
    FETCHING_EDGES = 16,
    /* From this size on, a call of memcpy pays. A power of two. */
    LONG_COPY_BYTES = 256,
    UNUSUAL_BITS =
        HEADER_FORWARDED | HEADER_KEPT | HEADER_HASHED | HEADER_STAYS | (HEADER_SIZE & -LONG_COPY_BYTES),
    /* Far enough for the line to arrive before the copying does. */
    COPY_PREFETCH_BYTES = 8 * CPU_LINE_BYTES,
};

ALWAYS_INLINE void redirect(struct edge edge, const char *object, const char *copy, bool is_young)
{
    STORE_RELAXED(*edge.field, edge.value + (uintptr_t)(copy - object));
    if (is_young && UNLIKELY(generation_of(edge.field) == BLOCK_TENURED))
        card_dirty(edge.field);
}

/* These two return false, and leave the edge as it was, unless it is a usual one. */

ALWAYS_INLINE bool copy_into(struct tracer *tracer, struct edge edge, char *object, uint64_t header,
                             mark_entry **top, bool stays_young, bool is_global, bool is_parallel)
{
    size_t bytes = header & HEADER_SIZE & (LONG_COPY_BYTES - 1);
    char *copy;
    if (!bump_take(stays_young ? &tracer->survivor.main : &tracer->tenured.main, bytes, &copy))
        return false;
    __builtin_prefetch(copy + COPY_PREFETCH_BYTES, 1);
    cpu_copy_short(copy, object, bytes);
    if (!claim_for_copy(tracer, object, &header, copy, bytes, 0, stays_young, is_global, is_parallel))
        return false;
    *(*top)++ = (uintptr_t)copy;
    redirect(edge, object, copy, stays_young);
    return true;
}

ALWAYS_INLINE bool follow_quickly(struct tracer *tracer, struct edge edge, char *object, mark_entry **top,
                                  bool is_global, bool is_parallel)
{
    size_t offset = space_offset(object);
    if (is_global && UNLIKELY(offset >= space.bytes))
        return false;
    if (is_global && space.generations[offset >> BLOCK_SHIFT] != BLOCK_CONDEMNED) {
        if (claim_by_marking(object, &space.marks[offset >> GRANULE_SHIFT], is_parallel))
            *(*top)++ = (uintptr_t)object;
        return true;
    }
    uint64_t header = __atomic_load_n(header_of(object), __ATOMIC_ACQUIRE);
    if (UNLIKELY(header & (is_global ? UNUSUAL_BITS : UNUSUAL_BITS | HEADER_OLD))) {
        if (!(header & HEADER_FORWARDED))
            return false;
        char *copy = claimed_address(object, header);
        redirect(edge, object, copy, !is_global && generation_of(copy) == BLOCK_YOUNG);
        return true;
    }
    if (!is_global && header_age(header) < tracer->tenure_age)
        return copy_into(tracer, edge, object, header, top, true, is_global, is_parallel);
    return copy_into(tracer, edge, object, header, top, false, is_global, is_parallel);
}

/* Follows all but the last `left` edges. */
ALWAYS_INLINE void follow_edges(struct tracer *tracer, size_t left, bool is_global, bool is_parallel)
{
    const struct edge *end = tracer->edges + tracer->edge_count - left;
    tracer_make_room(tracer, tracer->edge_count + 1);
    mark_entry *top = tracer->marker->top;
    uintptr_t address_bits = tagging.kept_bits & tagging.address_bits;
    for (const struct edge *edge = tracer->edges; edge < end; edge++) {
        if (LIKELY(follow_quickly(tracer, *edge, (char *)(edge->value & address_bits), &top, is_global,
                                  is_parallel)))
            continue;
        tracer->marker->top = top;
        tracer_follow_field(tracer, edge->field);
        top = tracer->marker->top;
    }
    tracer->marker->top = top;
    if (left)
        __builtin_memcpy(tracer->edges, end, FETCHING_EDGES * sizeof *end);
    tracer->edge_count = left;
}

void tracer_follow_edges(struct tracer *tracer)
{
    if (trace.watches_keys) {
        for (size_t i = 0; i < tracer->edge_count; i++)
            tracer_follow_field(tracer, tracer->edges[i].field);
        tracer->edge_count = 0;
    } else {
        follow_edges(tracer, 0, trace.is_global, trace.is_parallel);
    }
}

ALWAYS_INLINE void scan_objects(struct tracer *tracer, bool is_global)
{
    struct marker *marker = tracer->marker;
    struct edge_filter filter = edge_filter(is_global);
    const struct layout *layouts = types.layouts.data;
    struct edge *next = tracer->edges + tracer->edge_count;
    struct type_count *counts = is_global ? tracer->counts : NULL;
    mark_entry *top = marker->top;
    while (top > marker->stack && next < tracer->edges + BATCH_EDGES) {
        mark_entry entry = *--top;
        uintptr_t *words = entry_address(entry);
        if (UNLIKELY(counts) && !entry_code(entry))
            census_count(counts, words);
        uint64_t bitmap =
            entry_code(entry) ? LAYOUT_HAS_MORE : layouts[lgc_type_of(words)].bitmaps[is_global];
        if (UNLIKELY(bitmap & LAYOUT_HAS_MORE)) {
            marker->top = top;
            tracer->edge_count = (size_t)(next - tracer->edges);
            if (entry_code(entry) == ENTRY_CARD)
                remembered_scan_card(tracer, (char *)words);
            else
                scan_entry(tracer, entry);
            next = tracer->edges + tracer->edge_count;
            top = marker->top;
            continue;
        }
        for (; bitmap; bitmap &= bitmap - 1)
            next = add_edge(tracer, filter, is_global, next, words + (unsigned)__builtin_ctzll(bitmap));
    }
    marker->top = top;
    tracer->edge_count = (size_t)(next - tracer->edges);
}

ALWAYS_INLINE void drain(struct tracer *tracer, const mark_entry *stop_at, bool is_global, bool is_parallel)
{
    _Static_assert(BATCH_EDGES >= 2 * FETCHING_EDGES,
                   "the edges that are left do not overlap their new place");
    struct marker *marker = tracer->marker;
    for (; marker->top > marker->stack || tracer->edge_count; marker->steps++) {
        if (is_parallel && worklist_is_wanted() && marker->top > marker->stack + 1)
            worklist_spill(marker, NULL);
        if (!is_parallel && marker->top > stop_at)
            return;
        scan_objects(tracer, is_global);
        if (UNLIKELY(trace.watches_keys))
            tracer_follow_edges(tracer);
        else
            follow_edges(tracer, tracer->edge_count >= BATCH_EDGES ? FETCHING_EDGES : 0, is_global,
                         is_parallel);
    }
}

void tracer_drain(struct tracer *tracer, size_t most_entries)
{
    const mark_entry *stop_at = tracer->marker->stack + most_entries;
    if (trace.is_global)
        trace.is_parallel ? drain(tracer, stop_at, true, true) : drain(tracer, stop_at, true, false);
    else
        trace.is_parallel ? drain(tracer, stop_at, false, true) : drain(tracer, stop_at, false, false);
}
