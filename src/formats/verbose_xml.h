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
    STANZA_COUNT,
};

/* All zero at first. */
struct verbose_xml {
    struct bytes text;
    uint64_t last_id;
    uint64_t last_ns[STANZA_COUNT];
    size_t allocated_bytes;
    size_t large_allocated_bytes;
    struct resize_record resize; /* in the cycle so far; all zero if there is none */
    uint64_t stamped_ms;
    char stamp[sizeof "2026-01-02T03:04:05.678" + 8];
};

/* `label` goes into a comment. */
void verbose_xml_open(struct verbose_xml *xml, const char *label);
void verbose_xml_introduce(struct verbose_xml *xml, const struct description *description, uint64_t now_ns);
void verbose_xml_close(struct verbose_xml *xml);

/* `thread` is the one that has run it. */
void verbose_xml_add_cycle(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, uint64_t thread);
void verbose_xml_add_resize(struct verbose_xml *xml, struct resize_record resize, uint64_t time_ns);
void verbose_xml_add_out_of_memory(struct verbose_xml *xml, const struct description *description,
                                   uint64_t time_ns);

/* For the two files that implement this. The text is valid until the next call. */
const char *verbose_xml_stamp(struct verbose_xml *xml, uint64_t time_ns);
