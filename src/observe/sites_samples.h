/* The sampled objects, which are held weakly. Everything needs the collector lock. */
#pragma once

#include "os/buffer.h"

#include <stdint.h>

enum {
    /* 2 MB of them. They stand for gigabytes before any has to stand for more. */
    MOST_SAMPLES = 1 << 15
};

struct sample {
    char *object; /* NULL once it is no longer followed */
    size_t bytes;
    size_t weight_bytes;
    size_t live_weight_bytes; /* the same, until a census corrects it */
    size_t heap_used_bytes;
    uint64_t time_ns;
    uint64_t thread_serial;
    int thread_id;
    uint32_t stack;
    uint32_t site; /* 0 until its type is known */
    uint16_t next; /* in its bucket: an index plus one, or 0 */
    bool has_survived;
    bool is_inherited; /* it is the parent process that has allocated it */
};

/* The eldest first. */
struct samples {
    struct buffer memory;
    size_t count;
    size_t reported_count; /* so many have been told to the listeners, and may go */
    size_t old_count;      /* so many are of no concern to a scavenge */
    size_t first_gap;      /* none before it has been dropped */
    uint64_t random_state;
};

INTERNAL struct samples samples;

static inline struct sample *sample_at(size_t index)
{
    return (struct sample *)samples.memory.data + index;
}

/* Before the first is added. False if memory has run out. */
bool samples_prepare(void);

/* NULL if there is no room. */
struct sample *samples_add(struct sample sample);

/* For objects that do not move. */
struct sample *samples_find(const void *object);

/* Stops following it. It keeps its place until samples_pack. */
void samples_drop(struct sample *sample);

/* Removes those that are reported and dropped. */
void samples_pack(void);

/* Drops at least half, at random. The others gain weight, so no estimate is biased. All are reported. */
void samples_thin(void);

void samples_clear(void);
