/* The collector's records as JFR events. Each takes the key of the thread concerned where it needs one. */
#pragma once

#include "events/events.h"
#include "formats/description.h"
#include "formats/jfr_writer.h"

/* The five configuration events, and the process. */
void jfr_add_description(struct jfr_writer *writer, const struct description *description, uint64_t now_ns);

/* The end of a pause, or of a phase. */
void jfr_add_span(struct jfr_writer *writer, enum jfr_type type, const struct event *event, uint64_t thread,
                  const char *name);

struct jfr_collection {
    uint64_t thread;
    const char *collector;
    const char *cause;
    bool lacks_sizes;
};

/* What is known of a JVM's cycle too: its times, and the heap before and after. */
void jfr_add_collection(struct jfr_writer *writer, const struct description *description,
                        const struct cycle_record *cycle, struct jfr_collection collection);

/* All that is left to say of a cycle at its end. */
void jfr_add_cycle(struct jfr_writer *writer, const struct description *description,
                   const struct cycle_record *cycle, uint64_t thread);

void jfr_add_halt(struct jfr_writer *writer, const struct event *event);

void jfr_add_mark(struct jfr_writer *writer, const struct event *event, uint64_t thread);

/* For the three events that have a statistics_record. */
void jfr_add_statistics(struct jfr_writer *writer, const struct event *event);

/* For a census, an alert, and references between types. */
void jfr_add_census(struct jfr_writer *writer, const struct event *event);

/* `type` is NULL if the alert is for the whole heap or for metaspace. */
struct jfr_alert {
    uint64_t time_ns;
    uint64_t census_id;
    const char *kind;
    const char *type;
    uint64_t bytes;
    uint64_t whole_bytes;
    unsigned growing_censuses;
};

void jfr_add_alert(struct jfr_writer *writer, const struct jfr_alert *alert);

void jfr_add_sites(struct jfr_writer *writer, const struct event *event);
