/* Bumping through the gaps of mixed spans, for the program's threads and for the collector's. */
#pragma once

#include "heap/precise/mixed.h"

/* The spans of one space that have free bytes and no owner. Guarded by the heap lock. */
struct source {
    uint32_t first_block;
    uint32_t last_block;
    size_t count;
    size_t unfit_bytes; /* a size that a search of them all has found no gap for; 0 if none */
    size_t *free_bytes; /* the space's count, which includes theirs */
    /* Adds an empty span at the front if it can. May be NULL. */
    bool (*extend)(void);
};

INTERNAL struct source tenured_source;

/* These need the heap lock. */
void source_offer(struct source *source, struct span *span, bool at_front);
void source_clear(struct source *source);

/* [cursor, end) is free, and not cleared. With a span, its owner has that span's later gaps too. */
struct bump {
    char *cursor;
    char *end;
    struct span *span;
    char *start; /* of the objects before the cursor */
};

/* If it is set, it is shown the objects of each bump that is left. It changes only with all retired. */
INTERNAL void (*bump_watcher)(char *start, char *end);

/* All zero is empty. Objects that would waste much of the main bump go to the other. */
struct bumper {
    struct bump main;
    struct bump overflow;
    size_t extra_waste_bytes;
};

/* Room for an object that the main bump lacks, or NULL. A new buffer has `wanted_bytes` if it can. */
char *bumper_take_slowly(struct bumper *bumper, struct source *source, size_t bytes, size_t wanted_bytes);

/* Undoes the last taking. */
void bumper_take_back(struct bumper *bumper, char *start, size_t bytes);

/* Returns what is left, and leaves the spans fit to be walked. */
void bumper_retire(struct bumper *bumper, struct source *source);

ALWAYS_INLINE bool bump_take(struct bump *bump, size_t bytes, char **start)
{
    if (UNLIKELY((size_t)(bump->end - bump->cursor) < bytes))
        return false;
    *start = bump->cursor;
    bump->cursor += bytes;
    return true;
}
