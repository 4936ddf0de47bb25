/* Mixed spans: small precise objects of any size, side by side, in the nursery and out of it.
 *
 * Before its frontier a span is objects and fillers, which can be walked by their headers once no thread
 * is bumping through it. After the frontier it is survivors of the last sweep, and gaps.
 * Survivors and promoted objects have a mark byte. Others get one when something needs to find them. */
#pragma once

#include "heap/heap.h"
#include "heap/precise/object.h"
#include "heap/tally.h"
#include "os/cpu.h"

enum {
    MIXED_SPAN_BYTES = MIXED_SPAN_BLOCKS * BLOCK_BYTES,
    MIXED_SPAN_MARKS = MIXED_SPAN_BYTES / GRANULE_BYTES,
};

/* The mark byte of the granule in which a precise object starts. No two start in one. */
enum start_bits {
    START_REACHED = 0x80, /* only during a collection */
    START_ODD = 0x40,     /* it starts at the granule's second word */
    START_WORDS = 0x3F,   /* its footprint; all ones if that is for the header to say */
};

static inline uint8_t start_mark(const void *object, size_t footprint_bytes)
{
    return (uint8_t)(((uintptr_t)object & WORD_BYTES) * (START_ODD / WORD_BYTES) |
                     min_size(footprint_bytes / WORD_BYTES, START_WORDS));
}

static inline char *marked_object(const uint8_t *mark)
{
    return space.base + ((size_t)(mark - space.marks) << GRANULE_SHIFT) +
           (*mark & START_ODD ? WORD_BYTES : 0);
}

static inline size_t marked_footprint(const uint8_t *mark)
{
    size_t words = *mark & START_WORDS;
    return words < START_WORDS ? words * WORD_BYTES : header_footprint(*header_of(marked_object(mark)));
}

/* The first marked object whose mark is not before that of `from`, and which starts before `end`; or NULL. */
static inline char *next_marked_object(const char *from, const char *end)
{
    const uint8_t *mark = cpu_find_nonzero(mark_of(from), mark_of(end));
    return mark < mark_of(end) ? marked_object(mark) : NULL;
}

#define FOR_EACH_MARKED_OBJECT(object, span)                                                                 \
    for (char *object##_end = span_start(span) + MIXED_SPAN_BYTES,                                           \
              *(object) = next_marked_object(span_start(span), object##_end);                                \
         (object); (object) = next_marked_object((object) + GRANULE_BYTES, object##_end))

/* Guarded by the heap lock. The first four are fixed at start-up. */
struct mixed {
    size_t least_gap_bytes;
    size_t waste_bytes;
    bool needs_room_to_compact;
    bool has_nursery;

    bool uses_every_gap; /* until the next sweep */
    bool may_grow;       /* the collector is at work, and raises the capacity as it needs */
    bool may_use_all;    /* and it may take the room that is held back */
    bool is_compacting;
    size_t spans;
    size_t skipped_bytes; /* in tenured gaps that have been passed over since the last sweep */
};

INTERNAL struct mixed mixed;

/* These need the heap lock. */

/* An empty span, or NULL if the heap is full. */
struct span *mixed_take_span(enum generation generation);

/* Its mark bytes must be zero. */
void mixed_give_span(struct span *span);

/* Sets block_counts.held_back, after a change to what decides it. */
void mixed_hold_back_room(void);

/* Makes a span whose mark bytes are zero empty again. */
void mixed_empty_span(struct span *span);

static inline void mixed_set_generation(const struct span *span, enum generation generation)
{
    __builtin_memset(&space.generations[span_block(span)], generation, MIXED_SPAN_BLOCKS);
}

static inline enum generation mixed_generation(const struct span *span)
{
    return space.generations[span_block(span)] & GENERATION_MASK;
}

/* A concurrent cycle moves space.epoch on in its pauses. A span has that of when it was last made, swept or
 * allocated from. A mixed span's first two entries link lists, so it is in the third. */
static inline uint32_t *span_epoch(struct span *span)
{
    return &span[span->size_class == SIZE_CLASS_MIXED ? 2 : 0].next_block;
}

/* Whether the statistics want to hear of it when an object with this header enters the tenured space. */
static inline bool mixed_tallies_promotion(uint64_t header)
{
    return UNLIKELY(tally) && (header & HEADER_SIZE) >= LGC_LEAST_PROFILED_BYTES && mixed.has_nursery &&
           !(header & HEADER_OLD);
}

/* For an object that stays where it is while its span becomes tenured. */
static inline void mixed_make_old(char *object)
{
    uint64_t header = *header_of(object);
    if (mixed_tallies_promotion(header))
        tally_objects(TALLY_SMALL, header & HEADER_SIZE, 1);
    *header_of(object) = (header & ~(uint64_t)(HEADER_KEPT | HEADER_STAYS)) | HEADER_OLD;
}

static inline size_t mixed_least_gap_bytes(void)
{
    return mixed.uses_every_gap ? LGC_SMALLEST_BYTES : mixed.least_gap_bytes;
}

static inline size_t mixed_free_bytes(const struct span *span)
{
    return (size_t)span->free_cells * WORD_BYTES;
}

/* For a span that no thread is using: forgets the objects that were not reached, and counts the others. The
 * span's free bytes and its frontier then begin afresh. */
size_t mixed_sweep_span(struct span *span);
