/* Reaching one object, in any state. drain.c has the fast way for the usual ones. */
#include "trace/precise/tracer.h"

#include "heap/precise/cards.h"
#include "heap/precise/nursery.h"
#include "trace/mark_stack.h"
#include "trace/precise/claim.h"
#include "trace/precise/incoming.h"
#include "trace/precise/references.h"
#include "trace/worklist.h"

#include <string.h>

/* Small enough for several threads to share a small survivor space. */
#define SURVIVOR_BUFFER_BYTES (32 * KIB)

struct trace trace;

/* Leaves the objects to be found again by their headers, and the cards in the table. */
static void drop_entries(const mark_entry *entries, size_t count)
{
    trace.has_dropped = trace.has_miscounted = true;
    for (size_t i = 0; i < count; i++) {
        char *object = (char *)entry_address(entries[i]);
        if (entry_code(entries[i]) == ENTRY_CARD) {
            card_dirty(object);
            continue;
        }
        uint64_t header = __atomic_fetch_or(header_of(object), HEADER_DROPPED, __ATOMIC_RELAXED);
        if (generation_of(object) == BLOCK_YOUNG)
            cell_set_mark(span_of(object), object, start_mark(object, header_footprint(header)));
    }
}

void tracer_make_room(struct tracer *tracer, size_t entries)
{
    while (UNLIKELY(tracer->marker->top + entries > tracer->marker->stack + MARK_STACK_ENTRIES))
        worklist_spill(tracer->marker, drop_entries);
}

void tracer_push(struct tracer *tracer, mark_entry entry)
{
    tracer_make_room(tracer, 1);
    *tracer->marker->top++ = entry;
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
        STORE_RELAXED(span_of(copy)->has_marks, true);
    } else {
        tracer->least_failed_bytes = bytes;
        trace.ran_out_of_room = true;
    }
    return copy;
}

/* Another thread may forward the object meanwhile. The claim then fails, and the copy is given back. */
static void copy_unclaimed(char *copy, const char *object, uint64_t header)
{
    memcpy(copy, object, header_footprint(header));
}

/* Stores the object's address from here on. False if it had been reached. */
static bool evacuate(struct tracer *tracer, char *object, char **survivor)
{
    uint64_t header = __atomic_load_n(header_of(object), __ATOMIC_ACQUIRE);
    *survivor = claimed_address(object, header);
    if (header & (HEADER_FORWARDED | HEADER_KEPT))
        return false;
    size_t own_bytes = header & HEADER_SIZE;
    size_t bytes = own_bytes + (header & HEADER_HASHED ? WORD_BYTES : 0);
    bool stays_young = !(header & HEADER_OLD) && header_age(header) < tracer->tenure_age;
    char *copy = trace.moves && !(header & HEADER_STAYS) ? take_room(tracer, bytes, &stays_young) : NULL;
    if (copy) {
        copy_unclaimed(copy, object, header);
        if (bytes > header_footprint(header))
            *(uint64_t *)(copy + own_bytes) = address_hash(object);
        *survivor = copy;
        if (claim_for_copy(tracer, object, &header, copy, bytes, bytes > own_bytes ? HEADER_HASH_STORED : 0,
                           stays_young, trace.is_global, trace.is_parallel)) {
            if (!stays_young && mixed_tallies_promotion(header))
                tally_objects_locking(TALLY_SMALL, own_bytes, 1);
            if (!trace.is_global && header & HEADER_OLD) {
                tracer->moved.old_bytes += bytes;
                tracer->moved.old_objects++;
            }
            return true;
        }
    } else if (claim(object, &header, header | HEADER_KEPT, trace.is_parallel)) {
        cell_set_mark(span_of(object), object, START_REACHED | start_mark(object, header_footprint(header)));
        return true;
    }
    *survivor = claimed_address(object, header);
    return false;
}

static bool mark_beyond_blocks(char *object)
{
    return is_off_heap(object) && !off_heap_prefix(object)->reached &&
           !__atomic_exchange_n(&off_heap_prefix(object)->reached, true, __ATOMIC_RELAXED);
}

char *tracer_reach(struct tracer *tracer, char *object)
{
    char *survivor = object;
    bool is_first;
    if (UNLIKELY(space_offset(object) >= space.bytes))
        is_first = trace.is_global && mark_beyond_blocks(object);
    else if (generation_of(object) == BLOCK_CONDEMNED)
        is_first = evacuate(tracer, object, &survivor);
    else
        is_first = trace.is_global && claim_by_marking(object, mark_of(object), trace.is_parallel);
    if (is_first) {
        tracer_push(tracer, (uintptr_t)survivor);
        if (trace.watches_keys)
            references_wake(tracer, object);
    }
    return survivor;
}

void tracer_reach_in_place(struct tracer *tracer, char *object)
{
    if (generation_of(object) == BLOCK_CONDEMNED)
        *header_of(object) |= HEADER_STAYS;
    tracer_reach(tracer, object);
}

bool tracer_follow_root(struct tracer *tracer, uintptr_t *slot)
{
    uintptr_t value = LOAD_RELAXED(*slot);
    char *object = value_object(value);
    if (!object)
        return false;
    char *survivor = tracer_reach(tracer, object);
    if (survivor != object)
        STORE_RELAXED(*slot, value + (uintptr_t)(survivor - object));
    return !trace.is_global && generation_of(survivor) != BLOCK_TENURED;
}

void tracer_follow_field(struct tracer *tracer, uintptr_t *field)
{
    bool is_young = tracer_follow_root(tracer, field);
    if (is_young && generation_of(field) == BLOCK_TENURED)
        card_dirty(field);
    unsigned batch = UNLIKELY(regions.candidates) ? value_batch(LOAD_RELAXED(*field)) : 0;
    if (batch && generation_of(field) == BLOCK_TENURED)
        incoming_add(batch, field);
}

char *trace_survivor(char *object)
{
    if (generation_of(object) == BLOCK_CONDEMNED) {
        uint64_t header = *header_of(object);
        return header & (HEADER_FORWARDED | HEADER_KEPT) ? claimed_address(object, header) : NULL;
    }
    if (!trace.is_global)
        return object;
    return object_is_marked(object) ? object : NULL;
}
