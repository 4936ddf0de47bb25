/* Marking: finding everything that the roots reach. */
#pragma once

#include "heap/kind.h"
#include "heap/space.h"

/* Work to do: an address in the low 48 bits, and above it either the shape of the marked object
 * there, or ENTRY_RANGE and a number of words to scan. */
typedef uint64_t mark_entry;

enum {
    MARK_STACK_ENTRIES = 4096,
    MOST_CANDIDATES = 384,
    /* One batch is fetched while the one before is scanned, which must outlast a miss to memory. */
    BATCH_ENTRIES = 96,
};

struct marker;

/* Hears what a marker is given, which then marks nothing: for walks of the heap's graph. */
struct mark_observer {
    void (*take_candidates)(struct marker *marker);
    void (*take_range)(const void *start, const void *end, bool is_stack);
    bool (*has_reached)(const char *cell);
};

/* One for each thread that marks. What does not fit its stack goes to the shared worklist. */
struct marker {
    mark_entry *top;
    size_t candidate_count;
    size_t root_bytes;
    size_t scanned_bytes; /* of the objects that it has taken from its stack */
    size_t steps;         /* a rough measure of the work that it has done */
    /* Asked now and then whether to give up; may be NULL. */
    int (*should_abandon)(void);
    const struct mark_observer *observer; /* NULL in a cycle's own markers */
    /* For precise objects: its further state, which belongs to one trace. */
    struct tracer *tracer;
    uint64_t trace_number;
    /* Words that point into the heap, as offsets. They are looked at in batches. */
    size_t candidates[MOST_CANDIDATES];
    mark_entry chosen[MOST_CANDIDATES];
    mark_entry batches[2][BATCH_ENTRIES];
    mark_entry stack[MARK_STACK_ENTRIES];
};

/* Finds an object's pointers by calling marker_mark or marker_push_range. */
typedef void (*scan_procedure)(struct marker *marker, void *object, uintptr_t layout);

enum {
    DISPLACEMENT_LIMIT = 4096
};

/* Guarded by the collector lock. */
struct mark_rules {
    /* Whether any pointer into an object keeps it. Otherwise only those at a registered
     * displacement do, though on stacks any always does. */
    bool interior_pointers;
    /* Bit n is displacement n; the last stands for all from there on. */
    uint64_t displacements[DISPLACEMENT_LIMIT / 64];
    scan_procedure procedures[1 << LAYOUT_PROCEDURE_BITS];
    /* Some procedure must run on the collecting thread. */
    bool single_marker;
    /* Objects may be changing or free, so those whose layout needs a pause are marked but not scanned. */
    bool is_concurrent;
    bool reads_ranges_at_once;
};

INTERNAL struct mark_rules mark_rules;
INTERNAL THREAD_LOCAL struct marker *current_marker;

void mark_rules_add_displacement(size_t displacement);

static inline bool mark_rules_list(size_t displacement)
{
    displacement = min_size(displacement, DISPLACEMENT_LIMIT - 1);
    return mark_rules.displacements[displacement / 64] >> (displacement % 64) & 1;
}

static inline bool mark_rules_allow(size_t displacement)
{
    return mark_rules.interior_pointers || mark_rules_list(displacement);
}

/* Marks the object, if any, that a word from the heap or from static data refers to,
 * at some time before marking ends. */
void marker_mark(struct marker *marker, uintptr_t word);

/* Does so for each word in the range, which may be read later too. */
void marker_push_range(struct marker *marker, const void *start, const void *end);

/* Reads the range now, and takes any pointer into an object. */
void marker_scan_stack(struct marker *marker, const void *start, const void *end);

/* Marks what the object points to, but not the object. */
void marker_scan_object(struct marker *marker, char *object);

/* The same for a part of an object, whose pointers `layout` describes. */
void marker_scan_layout(struct marker *marker, char *start, size_t bytes, uintptr_t layout);

/* Follows indirect layouts to one that is not. */
uintptr_t layout_resolve(const char *object, uintptr_t layout);

/* Sets the marks that the calls above have put off. Ranges stay unread. */
void marker_settle(struct marker *marker);

/* Works until its own stack is empty. False if it was told to give up. */
bool marker_drain(struct marker *marker);

/* Whether some marked objects were dropped unscanned for lack of memory. Resets the answer. */
bool marker_take_overflow(void);

/* After marking: whether the address lies in the heap but not in a reached object. */
static inline bool is_unreached(const void *address)
{
    if (space_offset(address) >= space.bytes || (*mark_of(address) & MARK_REACHED))
        return false;
    const char *cell = cell_around(address);
    return !cell || !(*mark_of(cell) & MARK_REACHED);
}
