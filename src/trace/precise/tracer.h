/* Tracing precise objects. One trace both marks and moves: what it reaches in a condemned span it copies out,
 * or keeps where it is if it cannot. A scavenge ignores every other object, and a global trace marks them. */
#pragma once

#include "heap/precise/bump.h"
#include "heap/precise/off_heap.h"
#include "trace/marker.h"
#include "trace/precise/types.h"
#include "trace/precise/value.h"

enum {
    /* As many as a word has bits. */
    MOST_BITMAP_FIELDS = 64
};

struct lgc_visitor {
    void (*visit)(lgc_visitor *visitor, uintptr_t *slots, size_t count);
    const char *root_name; /* of what is being visited, for messages */
    bool is_tracer;
};

/* The trace in progress. Only the collecting thread changes the first part, and only while it is alone. */
struct trace {
    uint64_t number;
    uint64_t global_cycles;
    bool is_global;
    bool empties_tenured; /* a local one that has condemned tenured spans too */
    bool moves;
    bool clears_soft;
    unsigned tenure_age;
    bool counts; /* for a census, so each object must be claimed once */
    bool is_parallel;
    bool watches_keys; /* ephemerons are waiting for them */

    size_t *cleared_references; /* the cycle's counts, which it adds to */

    bool ran_out_of_room;
    bool has_miscounted;
    bool has_dropped; /* some objects have HEADER_DROPPED, or some cards are dirty again */
};

INTERNAL struct trace trace;

/* Whether an object that was tenured may move or die. */
static inline bool trace_concerns_tenured(void)
{
    return trace.is_global || trace.empties_tenured;
}

enum {
    MOST_EDGES = MARK_STACK_ENTRIES / 4,
    /* An entry of a stack is an object, and above its address the number of the slice to scan. Or it is
     * the start of a card, with this. */
    ENTRY_CARD = 0xFFFF,
    /* For a concurrent marker: an object that it has marked, and has yet to scan. */
    ENTRY_RESCAN = 0xFFFE,
};

/* A field in the heap, and the reference that it held when it was scanned. */
struct edge {
    uintptr_t *field;
    uintptr_t value;
};

struct trace_totals {
    size_t copied_bytes[AGE_COUNT]; /* within the nursery, by the age that they had */
    size_t copied_objects;
    size_t tenured_bytes; /* copied into tenured spans */
    size_t tenured_objects;
    size_t old_bytes; /* the part of those that a local trace has taken from other tenured spans */
    size_t old_objects;
};

struct type_count {
    size_t objects;
    size_t bytes;
};

/* One thread's part in it. Its marker's stack holds objects that have been reached and not scanned. */
struct tracer {
    lgc_visitor visitor;
    struct marker *marker;
    struct bumper survivor;
    struct bumper tenured;
    unsigned tenure_age;       /* 0 once the survivor space is full */
    size_t least_failed_bytes; /* of the objects that found no tenured room */
    bool saw_young;            /* among the values that its visitor has been shown */
    uint64_t seen_batches;     /* the same for candidates: a bit for each */
    char *off_heap_object;     /* the last that a card has led it to */
    struct reference *references;
    struct trace_totals moved;
    struct type_count *counts; /* by type; NULL unless there is a census */
    struct buffer count_memory;
    struct tracer *next;
    /* They are still to be followed. Their targets are being fetched. */
    size_t edge_count;
    struct edge edges[MOST_EDGES];
};

/* Reaches an object now, and returns its address from here on. */
char *tracer_reach(struct tracer *tracer, char *object);

/* Reaches an object that must not move. Nothing has been copied yet. */
void tracer_reach_in_place(struct tracer *tracer, char *object);

/* Reaches what a slot refers to, now, and says whether that is still young. */
bool tracer_follow_root(struct tracer *tracer, uintptr_t *slot);

/* The same for a field of an object, whose card it dirties or remembers if need be. */
void tracer_follow_field(struct tracer *tracer, uintptr_t *field);

/* Has room on the stack for so many more entries, which are at most half of it. */
void tracer_make_room(struct tracer *tracer, size_t entries);
void tracer_push(struct tracer *tracer, mark_entry entry);

/* The address from here on of an object that has been reached, or which the trace takes to be; else NULL. */
char *trace_survivor(char *object);

/* For a tenured object. */
static inline bool object_is_marked(const char *object)
{
    return is_off_heap(object) ? __atomic_load_n(&off_heap_prefix(object)->reached, __ATOMIC_RELAXED)
                               : __atomic_load_n(mark_of(object), __ATOMIC_RELAXED) & START_REACHED;
}

/* The offsets below this are all that the trace can care about. */
static inline size_t trace_extent_bytes(bool is_global)
{
    return is_global && off_heap_objects ? space_offset(space.off_heap_top) : space.bytes;
}
