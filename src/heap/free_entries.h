/* The tenured space's free memory, piece by piece. Everything needs the heap lock. */
#pragma once

#include "heap/heap.h"
#include "os/buffer.h"

enum free_entry_type {
    FREE_CELLS,     /* they serve only their own kind and size class */
    FREE_GAPS,      /* between precise objects */
    FREE_BLOCKS,    /* one entry: large objects need no run of them, as addresses are never short */
    FREE_LARGE_RUN, /* in the large-object area */
};

struct free_entries {
    enum free_entry_type type;
    unsigned kind; /* of cells */
    size_t size_bytes;
    size_t count;
};

struct free_entry_list {
    struct buffer entries;
    size_t count;
    bool is_incomplete; /* for lack of memory */
    /* By the heap's own counters. */
    size_t small_count;
    size_t large_count;
    /* Only for precise objects. */
    size_t gap_span_count;
    size_t least_gap_bytes; /* smaller ones are passed over */
};

/* How a door with precise objects has its gaps listed, and counted as they come and go, which makes listing
 * them cheap. */
struct gap_keeper {
    void (*list)(struct free_entry_list *list);
    void (*keep_count)(bool keeps);
};

INTERNAL const struct gap_keeper *gap_keeper;

void free_entries_list(struct free_entry_list *list);
void free_entries_add(struct free_entry_list *list, struct free_entries entries);

#define FOR_EACH_FREE_ENTRY(each, list)                                                                      \
    for (const struct free_entries *(each) = (list)->entries.data, *each##_end = (each) + (list)->count;     \
         (each) < each##_end; (each)++)

/* The room that an object of this size takes. */
size_t free_entries_room_for(size_t bytes);
