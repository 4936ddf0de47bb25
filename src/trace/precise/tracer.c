/* The inner loops. Each takes two constants, so that the usual cases are compiled without what they do not
 * need: whether the trace is global, and whether it is plain, with one thread and no keys to watch. */
#include "trace/precise/tracer.h"

#include "heap/precise/cards.h"
#include "heap/precise/nursery.h"
#include "trace/mark_stack.h"
#include "trace/precise/references.h"
#include "trace/precise/scan.h"
#include "trace/worklist.h"

#include <string.h>

enum {
    /* Objects are scanned until there are this many edges, and all but the youngest are then followed.
     * More would hide more of a miss to memory, and scatter what the program allocated together. */
    BATCH_EDGES = 32,
    FETCHING_EDGES = 12,
    /* Small enough for several threads to share a small survivor space. */
    SURVIVOR_BUFFER_BYTES = 16 * KIB,
    /* Beyond this a call pays. */
    LONGEST_SHORT_COPY_BYTES = 256,
};

struct trace trace;

ALWAYS_INLINE uint64_t bitmap_of(uint64_t header, bool is_global)
{
    return ((const struct layout *)types.layouts.data)[header_type(header)].bitmaps[is_global];
}

/* Leaves the objects to be found again by their headers. */
static void drop_entries(const mark_entry *entries, size_t count)
{
    trace.has_dropped = true;
    for (size_t i = 0; i < count; i++) {
        char *object = (char *)entry_address(entries[i]);
        uint64_t header = __atomic_fetch_or(header_of(object), HEADER_DROPPED, __ATOMIC_RELAXED);
        if (generation_of(object) == BLOCK_YOUNG)
            cell_set_mark(span_of(object), object, start_mark(object, header_footprint(header)));
    }
}

ALWAYS_INLINE void make_stack_room(struct marker *marker, size_t entries)
{
    while (UNLIKELY(marker->top + entries > marker->stack + MARK_STACK_ENTRIES))
        worklist_spill(marker, drop_entries);
}

void tracer_push(struct tracer *tracer, mark_entry entry)
{
    make_stack_room(tracer->marker, 1);
    *tracer->marker->top++ = entry;
}

/* An object's address from here on, and whether the caller is the first to reach it. */
struct reached {
    char *object;
    bool is_first;
};

/* Replaces the header, unless another thread has. Then *header becomes what that one left. */
ALWAYS_INLINE bool claim(char *object, uint64_t *header, uint64_t replacement, bool is_plain)
{
    if (!is_plain && trace.is_parallel)
        return __atomic_compare_exchange_n(header_of(object), header, replacement, false, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    *header_of(object) = replacement;
    return true;
}

ALWAYS_INLINE struct reached as_claimed(char *object, uint64_t header)
{
    return (struct reached){header & HEADER_FORWARDED ? (char *)(header - HEADER_FORWARDED) : object, false};
}

static NOINLINE struct reached keep_in_place(char *object, uint64_t header)
{
    if (!claim(object, &header, header | HEADER_KEPT, false))
        return as_claimed(object, header);
    cell_set_mark(span_of(object), object, START_REACHED | start_mark(object, header_footprint(header)));
    return (struct reached){object, true};
}

/* Makes the copy, whose body is complete, the object. */
ALWAYS_INLINE struct reached publish(struct tracer *tracer, char *object, uint64_t header, char *copy,
                                     size_t bytes, bool stays_young, bool is_global, bool is_plain)
{
    uint64_t kept_bits = header | (header & HEADER_HASHED) * (HEADER_HASH_STORED / HEADER_HASHED);
    *header_of(copy) = stays_young ? kept_bits + (1 << AGE_SHIFT) : kept_bits | HEADER_OLD;
    if (UNLIKELY(!claim(object, &header, (uintptr_t)copy | HEADER_FORWARDED, is_plain))) {
        bumper_take_back(stays_young ? &tracer->survivor : &tracer->tenured, copy, bytes);
        return as_claimed(object, header);
    }
    if (stays_young) {
        tracer->copied_bytes += bytes;
    } else {
        *mark_of(copy) = start_mark(copy, bytes) | (is_global ? START_REACHED : 0);
        tracer->promoted_bytes += bytes;
    }
    return (struct reached){copy, true};
}

static char *take_room(struct tracer *tracer, size_t bytes, bool *stays_young)
{
    char *copy;
    if (*stays_young) {
        if (bump_take(&tracer->survivor.main, bytes, &copy))
            return copy;
        copy = bumper_take_slowly(&tracer->survivor, &survivor_source, bytes, SURVIVOR_BUFFER_BYTES);
        if (copy)
            return copy;
        tracer->tenure_age = 0;
        *stays_young = false;
    }
    if (bump_take(&tracer->tenured.main, bytes, &copy))
        return copy;
    if (bytes >= tracer->least_failed_bytes)
        return NULL;
    copy = bumper_take_slowly(&tracer->tenured, &tenured_source, bytes, MIXED_SPAN_BYTES);
    if (copy) {
        span_of(copy)->has_marks = true;
    } else {
        tracer->least_failed_bytes = bytes;
        trace.ran_out_of_room = true;
    }
    return copy;
}

static NOINLINE struct reached evacuate_slowly(struct tracer *tracer, char *object, uint64_t header)
{
    size_t own_bytes = header & HEADER_SIZE;
    size_t bytes = own_bytes + (header & HEADER_HASHED ? WORD_BYTES : 0);
    bool stays_young = header_age(header) < tracer->tenure_age;
    char *copy = trace.moves && !(header & HEADER_STAYS) ? take_room(tracer, bytes, &stays_young) : NULL;
    if (!copy)
        return keep_in_place(object, header);
    memcpy(copy, object, header_footprint(header));
    if (bytes > header_footprint(header))
        *(uint64_t *)(copy + own_bytes) = address_hash(object);
    return publish(tracer, object, header, copy, bytes, stays_young, trace.is_global, false);
}

ALWAYS_INLINE struct reached evacuate(struct tracer *tracer, char *object, bool is_global, bool is_plain)
{
    uint64_t header = __atomic_load_n(header_of(object), __ATOMIC_ACQUIRE);
    if (header & (HEADER_FORWARDED | HEADER_KEPT))
        return as_claimed(object, header);
    size_t bytes = header & HEADER_SIZE;
    bool stays_young = !is_global && header_age(header) < tracer->tenure_age;
    char *copy;
    if (UNLIKELY((header & (HEADER_HASHED | HEADER_STAYS)) || bytes > LONGEST_SHORT_COPY_BYTES ||
                 !bump_take(stays_young ? &tracer->survivor.main : &tracer->tenured.main, bytes, &copy)))
        return evacuate_slowly(tracer, object, header);
    __builtin_prefetch(copy + 8 * CPU_LINE_BYTES, 1);
    cpu_copy_short(copy, object, bytes);
    return publish(tracer, object, header & ~(uint64_t)(HEADER_HASHED | HEADER_STAYS), copy, bytes,
                   stays_young, is_global, is_plain);
}

/* Two threads may both be the first. That costs only time, so it takes no atomic operation. */
ALWAYS_INLINE struct reached mark(char *object)
{
    uint8_t *mark = mark_of(object);
    unsigned before = *mark;
    if (before & START_REACHED)
        return (struct reached){object, false};
    if (!before) {
        struct span *span = span_of(object);
        if (!span->has_marks)
            span->has_marks = true;
        before = start_mark(object, header_footprint(*header_of(object)));
    }
    *mark = (uint8_t)(before | START_REACHED);
    return (struct reached){object, true};
}

static NOINLINE struct reached mark_beyond_blocks(char *object)
{
    bool is_first = off_heap_object_around(object) == object && !off_heap_prefix(object)->reached;
    if (is_first)
        off_heap_prefix(object)->reached = true;
    return (struct reached){object, is_first};
}

/* Needs room for one entry at *top. */
ALWAYS_INLINE char *reach(struct tracer *tracer, mark_entry **top, char *object, bool is_global,
                          bool is_plain)
{
    size_t offset = space_offset(object);
    struct reached reached = {object, false};
    if (UNLIKELY(is_global && offset >= space.bytes))
        reached = mark_beyond_blocks(object);
    else if (space.generations[offset >> BLOCK_SHIFT] == BLOCK_CONDEMNED)
        reached = evacuate(tracer, object, is_global, is_plain);
    else if (is_global)
        reached = mark(object);
    if (reached.is_first) {
        **top = (uintptr_t)reached.object;
        *top += bitmap_of(*header_of(reached.object), is_global) != 0;
        if (!is_plain && trace.watches_keys)
            references_wake(tracer, object);
    }
    return reached.object;
}

char *tracer_reach(struct tracer *tracer, char *object)
{
    if (!trace.is_global && space_offset(object) >= space.bytes)
        return object;
    make_stack_room(tracer->marker, 1);
    return reach(tracer, &tracer->marker->top, object, trace.is_global, false);
}

void tracer_reach_in_place(struct tracer *tracer, char *object)
{
    if (generation_of(object) == BLOCK_CONDEMNED)
        *header_of(object) |= HEADER_STAYS;
    tracer_reach(tracer, object);
}

bool tracer_follow_root(struct tracer *tracer, uintptr_t *slot)
{
    uintptr_t value = *slot;
    char *object = value_object(value);
    if (!object)
        return false;
    char *survivor = tracer_reach(tracer, object);
    if (survivor != object)
        *slot = value + (uintptr_t)(survivor - object);
    return !trace.is_global && generation_of(survivor) != BLOCK_TENURED;
}

void tracer_follow_field(struct tracer *tracer, uintptr_t *field)
{
    if (tracer_follow_root(tracer, field) && generation_of(field) == BLOCK_TENURED)
        card_dirty(field);
}

/* Follows all but the last `left` edges. */
ALWAYS_INLINE void follow_edges(struct tracer *tracer, size_t left, bool is_global, bool is_plain)
{
    size_t count = tracer->edge_count - left;
    make_stack_room(tracer->marker, count);
    mark_entry *top = tracer->marker->top;
    uintptr_t kept_bits = tagging.kept_bits & ~(tagging.origin - (uintptr_t)space.base);
    for (size_t i = 0; i < count; i++) {
        uintptr_t *field = tracer->edges[i];
        uintptr_t value = __atomic_load_n(field, __ATOMIC_RELAXED);
        char *object = (char *)(value & kept_bits);
        char *survivor = reach(tracer, &top, object, is_global, is_plain);
        if (!is_global || survivor != object)
            *field = value + (uintptr_t)(survivor - object);
        if (!is_global && !(*header_of(survivor) & HEADER_OLD) && generation_of(field) == BLOCK_TENURED)
            card_dirty(field);
    }
    tracer->marker->top = top;
    for (size_t i = 0; i < left; i++) {
        tracer->edges[i] = tracer->edges[count + i];
        __asm__("");
    }
    tracer->edge_count = left;
}

void tracer_follow_edges(struct tracer *tracer)
{
    follow_edges(tracer, 0, trace.is_global, false);
}

ALWAYS_INLINE void scan_objects(struct tracer *tracer, bool is_global)
{
    struct marker *marker = tracer->marker;
    struct edge_filter filter = edge_filter(is_global);
    uintptr_t **next = tracer->edges + tracer->edge_count;
    mark_entry *top = marker->top;
    while (top > marker->stack && next < tracer->edges + BATCH_EDGES) {
        mark_entry entry = *--top;
        uintptr_t *words = entry_address(entry);
        uint64_t bitmap = bitmap_of(*words, is_global);
        if (bitmap & LAYOUT_HAS_MORE) {
            marker->top = top;
            tracer->edge_count = (size_t)(next - tracer->edges);
            scan_entry(tracer, entry);
            next = tracer->edges + tracer->edge_count;
            top = marker->top;
            continue;
        }
        for (; bitmap; bitmap &= bitmap - 1)
            next = add_edge(filter, is_global, next, words + __builtin_ctzll(bitmap));
    }
    marker->top = top;
    tracer->edge_count = (size_t)(next - tracer->edges);
}

ALWAYS_INLINE void drain(struct tracer *tracer, bool is_global, bool is_plain)
{
    struct marker *marker = tracer->marker;
    for (; marker->top > marker->stack || tracer->edge_count; marker->steps++) {
        if (!is_plain && worklist_is_wanted() && marker->top > marker->stack + 1)
            worklist_spill(marker, NULL);
        scan_objects(tracer, is_global);
        follow_edges(tracer, tracer->edge_count >= BATCH_EDGES ? FETCHING_EDGES : 0, is_global, is_plain);
    }
}

void tracer_drain(struct tracer *tracer)
{
    bool is_plain = !trace.is_parallel && !trace.watches_keys;
    if (trace.is_global)
        is_plain ? drain(tracer, true, true) : drain(tracer, true, false);
    else
        is_plain ? drain(tracer, false, true) : drain(tracer, false, false);
}

char *trace_survivor(char *object)
{
    if (generation_of(object) == BLOCK_CONDEMNED) {
        uint64_t header = *header_of(object);
        return header & (HEADER_FORWARDED | HEADER_KEPT) ? as_claimed(object, header).object : NULL;
    }
    if (!trace.is_global)
        return object;
    return (is_off_heap(object) ? off_heap_prefix(object)->reached : *mark_of(object) & START_REACHED)
               ? object
               : NULL;
}
