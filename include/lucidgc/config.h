/* How the collector is set up, and setting it up again after a checkpoint. */
#ifndef LUCIDGC_CONFIG_H
#define LUCIDGC_CONFIG_H

#include "base.h"

typedef enum lgc_setting_state {
    LGC_SETTING_ABSENT = 0,  /* the policy has no such thing; the number is 0 */
    LGC_SETTING_INITIAL = 1, /* as it was at the start, or where something adaptive started from */
    LGC_SETTING_CURRENT = 2, /* as it is now; it may change */
} lgc_setting_state;

/* A name has its text. A switch has the number 0 or 1. This struct never grows. */
typedef struct lgc_setting {
    lgc_setting_state state;
    uint64_t number;
    const char *text;
} lgc_setting;

/* Each member's key is its name with hyphens, which is also the option that chooses it, if one does.
 * Sizes are in bytes. docs/management.md says what each means. */
typedef struct lgc_config {
    lgc_setting policy;
    lgc_setting young_collector;
    lgc_setting old_collector;
    lgc_setting gc_threads;
    lgc_setting concurrent_threads;
    lgc_setting dynamic_threads;
    lgc_setting explicit_gc;
    lgc_setting explicit_gc_concurrent;
    lgc_setting pause_target; /* in nanoseconds */
    lgc_setting gc_time_ratio;

    lgc_setting min_heap;
    lgc_setting initial_heap;
    lgc_setting max_heap;
    lgc_setting softmx;
    lgc_setting compressed_references;
    lgc_setting compressed_references_mode;
    lgc_setting object_alignment;
    lgc_setting address_bits;

    lgc_setting min_nursery;
    lgc_setting max_nursery;
    lgc_setting new_ratio;

    lgc_setting buffers;
    lgc_setting min_buffer;
    lgc_setting initial_buffer;
    lgc_setting buffer_waste;

    lgc_setting initial_tenure;
    lgc_setting max_tenure;

    lgc_setting single_pool;
    lgc_setting large_object_area;
    lgc_setting off_heap_from;
    lgc_setting compact;
    lgc_setting continuations;
    lgc_setting unload_after;
    lgc_setting excessive_ratio;
    lgc_setting checkpoint_threads;

    lgc_setting concurrent_mark;
    lgc_setting quantum; /* in nanoseconds */
    lgc_setting utilization;
} lgc_config;

LGC_API void lgc_get_config(lgc_config *config, size_t config_bytes);

/* False if there is no such key. Case does not matter, and _ is as good as -. */
LGC_API bool lgc_lookup_setting(const char *key, lgc_setting *setting);

/* The keys in turn, from 0; NULL after the last. Not a safepoint. */
LGC_API const char *lgc_setting_key(size_t index);

/* Before the process is saved: collects, compacts, gives back free memory, closes the log, finishes the
 * recorder's files, and ends the collector's threads down to the option checkpoint-threads. The program may
 * run on in this state. */
LGC_API bool lgc_checkpoint(lgc_error *error);

/* Afterwards. Reads LUCIDGC_OPTIONS again and then `options`, which may be NULL; asks the system again for
 * its processors and memory; starts threads, reopens the log, starts the files that the options name, and
 * tells the hooks. A recording from before is kept, and the new one gets the process ID in its name.
 * If the heap is larger than the new limits allow, it collects as a checkpoint does.
 *
 * Only max-heap, softmx, gc-threads, concurrent-threads, dynamic-threads, checkpoint-threads, explicit-gc,
 * gc-time-ratio, log and the recorder's options can change. A refusal names what failed and changes nothing,
 * so it can be tried again. A softmx in those options replaces one from lgc_set_softmx. */
LGC_API bool lgc_restore(const char *options, lgc_error *error);

#endif
