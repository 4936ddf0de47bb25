/* For the files that implement verbose_xml.h: the stanzas that several sequences have. */
#pragma once

#include "formats/verbose_xml.h"

#define MS "%" THOUSANDTHS
#define ID_AND_TIME "id=\"%lu\" timestamp=\"%s\""

/* Where the writing of one pause stands. */
struct stanzas {
    struct verbose_xml *xml;
    struct bytes *out;
    const struct description *description;
    const struct cycle_record *cycle;
    const struct verbose_pause *pause;
    const char *type;
    uint64_t context;
    uint64_t time_ns; /* of the next */
};

/* The text of both is valid until the next call. */
const char *verbose_xml_stamp(struct verbose_xml *xml, uint64_t time_ns);

static inline const char *stanza_stamp(const struct stanzas *stanzas)
{
    return verbose_xml_stamp(stanzas->xml, stanzas->time_ns);
}

static inline uint64_t stanza_id(const struct stanzas *stanzas)
{
    return ++stanzas->xml->last_id;
}

static inline size_t free_bytes_in(const struct heap_parts *parts, unsigned set)
{
    struct heap_summary sum = heap_parts_sum(parts, set);
    return sum.capacity_bytes - sum.used_bytes;
}

uint64_t stanza_take_interval_ns(const struct stanzas *stanzas, enum verbose_stanza stanza);

void stanza_begin_pause(struct stanzas *stanzas);
void stanza_end_pause(struct stanzas *stanzas);
void stanza_begin_cycle(struct stanzas *stanzas);
void stanza_end_cycle(const struct stanzas *stanzas);
void stanza_add_taxation(const struct stanzas *stanzas, size_t threshold_bytes);
void stanza_add_halt(const struct stanzas *stanzas);

/* From gc-start to gc-end, with the operations between them. */
void stanza_begin_body(const struct stanzas *stanzas);
void stanza_end_body(struct stanzas *stanzas);

/* Unless it is empty, its children and "</gc-op>" must follow. */
void stanza_begin_operation(struct stanzas *stanzas, const char *type, uint64_t duration_ns, bool is_empty);
void stanza_add_mark(struct stanzas *stanzas, uint64_t duration_ns);
/* With the compaction, if there was one. */
void stanza_add_sweep(struct stanzas *stanzas);

/* Children of an operation. */
void stanza_add_finalization(const struct stanzas *stanzas);
void stanza_add_references(const struct stanzas *stanzas);
void stanza_end_tracing_operation(struct stanzas *stanzas);

/* What the heap has grown or shrunk by in the pause. */
void stanza_add_resize(const struct stanzas *stanzas);

/* Metronome has a sequence of its own, for quanta and for whole pauses. */
void metronome_add_pause(struct stanzas *stanzas);
void metronome_end_cycle(struct stanzas *stanzas);
/* Of the quanta that have not been written, if there are any. */
void metronome_add_heartbeat(struct verbose_xml *xml, uint64_t now_ns);
