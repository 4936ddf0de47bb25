/* Where sampled objects were allocated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A native frame has only an address, which os/symbols/symbols.h can name. A runtime's has only the rest. */
struct site_frame {
    uintptr_t address;
    const char *function;
    const char *file; /* may be NULL */
    unsigned line;    /* may be 0 */
    /* Only a Java method has these. The class is named as in events/java_name.h. */
    const char *java_class;
    const char *java_descriptor;
};

/* One stack and one type. The figures are estimates of the totals, scaled up from the samples. */
struct site {
    const struct site_frame *frames; /* innermost first */
    size_t frame_count;
    bool is_truncated;
    const char *type;
    uint64_t allocated_objects;
    uint64_t allocated_bytes;
    uint64_t live_objects; /* as of the last global cycle, or allocated since */
    uint64_t live_bytes;
};

/* One sampled object. */
struct site_sample {
    uint64_t time_ns;  /* of its allocation */
    uintptr_t address; /* where it was last seen */
    size_t bytes;
    size_t weight_bytes;    /* of all that it stands for */
    size_t heap_used_bytes; /* when it was allocated */
    const char *type;
    int thread_id;
    uint64_t thread_serial;
};

/* Stands for a site's frames, which take some work to list and are seldom needed. */
struct site_stack {
    uint64_t hash; /* of the frames; 0 if there are none */
    uint32_t id;
};

/* What a listener does with the contents of a record. The sites have no frames yet. */
struct sites_reader {
    void (*allocated)(const struct site_sample *sample, struct site_stack stack, void *context);
    void (*live)(const struct site_sample *sample, struct site_stack stack, void *context);
    void (*live_site)(const struct site *site, struct site_stack stack, void *context);
    void *context;
};

/* Either the samples that are new since the last such record, or a batch of what is alive: every site with
 * live objects, and a choice of those. Any number of listeners may read it, during the event. */
struct sites_record {
    uint64_t cycle_id; /* of the last global cycle, or 0 */
    void (*read)(const struct sites_reader *reader);
    /* Fills in the frames, which are valid until the next call. */
    void (*list_frames)(struct site_stack stack, struct site *site);
};
