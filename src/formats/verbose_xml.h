/* OpenJ9's verbose GC log. Its times of day are UTC: asking libc for the zone would fix the program's. */
#pragma once

#include "events/events.h"
#include "formats/bytes.h"
#include "formats/description.h"

/* Where the intervals are counted from. */
enum verbose_stanza {
    STANZA_PAUSE,
    STANZA_FAILURE,
    STANZA_REQUEST,
    STANZA_LOCAL_CYCLE,
    STANZA_GLOBAL_CYCLE,
    STANZA_FINAL_PAUSE,
    STANZA_COUNT,
};

/* The heap at one moment, and what the program has allocated until then. */
struct verbose_memory {
    struct heap_parts parts;
    size_t allocated_bytes;
    size_t large_allocated_bytes;
};

/* The figures are those of this pause alone. */
struct verbose_pause {
    uint64_t thread; /* that has run it */
    uint64_t start_ns;
    uint64_t duration_ns;
    uint64_t phase_ns[PHASE_COUNT];
    size_t traced_bytes;
    size_t cleaned_cards;
    struct verbose_memory before;
    struct verbose_memory after;
    bool ends_marking;
    bool sweeps; /* or is a quantum of the sweep */
    bool is_last;
};

struct verbose_range {
    uint64_t least;
    uint64_t most;
    uint64_t sum;
};

/* Metronome's quanta that have yet to be written. */
struct verbose_heartbeat {
    unsigned count;
    bool sweeps;
    uint64_t start_ns;
    uint64_t longest_start_ns;
    struct verbose_range pause_ns;
    struct verbose_range stop_ns;
    struct verbose_range free_bytes;
};

/* What this file has said of the open concurrent cycle. */
struct verbose_open_cycle {
    uint64_t context; /* 0 until it has its cycle-start */
    bool is_marking;  /* concurrent-end is owed */
    struct verbose_heartbeat heartbeat;
};

/* All zero at first. */
struct verbose_xml {
    struct bytes text;
    uint64_t last_id;
    uint64_t last_ns[STANZA_COUNT];
    size_t allocated_bytes;
    size_t large_allocated_bytes;
    struct resize_record resize; /* in the cycle so far; all zero if there is none */
    struct verbose_open_cycle open;
    uint64_t stamped_ms;
    char stamp[sizeof "2026-01-02T03:04:05.678" + 8];
};

/* `label` goes into a comment. */
void verbose_xml_open(struct verbose_xml *xml, const char *label);
void verbose_xml_introduce(struct verbose_xml *xml, const struct description *description, uint64_t now_ns);
void verbose_xml_close(struct verbose_xml *xml, uint64_t now_ns);

/* One that is not concurrent. `thread` is the one that has run it. */
void verbose_xml_add_cycle(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, uint64_t thread);

/* The parts of a concurrent cycle. A file may begin or end between any two. */
void verbose_xml_add_kickoff(struct verbose_xml *xml, const struct description *description,
                             const struct cycle_record *cycle);
void verbose_xml_add_pause(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, const struct verbose_pause *pause);
/* Only if no pause has been its last. */
void verbose_xml_add_end(struct verbose_xml *xml, const struct description *description,
                         const struct cycle_record *cycle);

void verbose_xml_add_resize(struct verbose_xml *xml, struct resize_record resize, uint64_t time_ns);
void verbose_xml_add_out_of_memory(struct verbose_xml *xml, const struct description *description,
                                   uint64_t time_ns);
