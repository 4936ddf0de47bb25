/* What concurrent marking has still to do. It marks tenured objects alone, and moves none. The barrier
 * dirties the cards of the fields that change, and a last trace with the world stopped does what is left. */
#pragma once

#include "os/buffer.h"
#include "trace/precise/tracer.h"

/* Entries are as a tracer's, but an object with no code may be marked or not. */
struct gray_list {
    struct buffer entries;
    size_t count;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what markers only read has a line to itself. */
struct marking {
    /* These change only with the world stopped. */
    bool is_on;
    bool is_of_snapshot; /* instead; see snapshot.h */
    bool is_shared;      /* a snapshot's, by several threads; never while keys are watched */
    bool watches_keys;   /* of a snapshot's ephemerons */
    bool clears_soft;
    bool counts;

    /* The rest is guarded by the lock. */
    struct lock lock CACHE_ALIGNED;
    bool has_overflowed;        /* so its marks are worthless */
    bool has_unread_references; /* more has been marked since they were listed */
    unsigned steps;             /* that are under way */
    struct gray_list ready;
    struct gray_list waiting;    /* for a pause: new objects, and those that a callback scans */
    struct gray_list references; /* whose keys were not marked */
    size_t given_cards;
    size_t cleaned_cards; /* of those */
    struct buffer type_counts;
};

INTERNAL struct marking marking;

/* With the lock, or the world stopped. */
static inline void gray_add_alone(struct gray_list *list, mark_entry entry)
{
    if (LIKELY(buffer_reserve(&list->entries, (list->count + 1) * sizeof entry)))
        ((mark_entry *)list->entries.data)[list->count++] = entry;
    else
        marking.has_overflowed = true;
}

void gray_add_all(struct gray_list *list, const mark_entry *entries, size_t count);
void gray_move(struct gray_list *to, struct gray_list *from);
void gray_clear(struct gray_list *list);

/* Adds to the census. */
void marking_count(lgc_type type, struct type_count count);

/* Empties the lists and the counts. */
void marking_forget(void);

/* Whether there is nothing to do but in a pause. It needs no lock. */
static inline bool marking_is_idle(void)
{
    return !__atomic_load_n(&marking.ready.count, __ATOMIC_RELAXED) &&
           !__atomic_load_n(&marking.steps, __ATOMIC_RELAXED) &&
           !__atomic_load_n(&marking.has_unread_references, __ATOMIC_RELAXED);
}
