/* A census as JFR events. Views take events of one time for one batch. */
#include "formats/jfr_events.h"

static void add_counts(struct jfr_writer *writer, const struct census_record *census)
{
    const lgc_census *totals = &census->totals;
    for (const lgc_census_entry *each = census->entries; each < census->entries + census->count; each++)
        JFR_EVENT(writer, JFR_OBJECT_COUNT_AFTER_GC, totals->time_ns, totals->cycle_id,
                  jfr_class_key(writer, each->name), each->objects, each->bytes);
    JFR_EVENT(writer, JFR_CENSUS, totals->time_ns, totals->cycle_id, census->count, totals->objects,
              totals->bytes);
}

void jfr_add_alert(struct jfr_writer *writer, const struct jfr_alert *alert)
{
    size_t start = jfr_begin_record(&writer->events, JFR_CENSUS_ALERT);
    JFR_ADD(&writer->events, alert->time_ns, alert->census_id,
            alert->type ? jfr_class_key(writer, alert->type) : 0);
    jfr_add_text(&writer->events, alert->kind, SIZE_MAX);
    JFR_ADD(&writer->events, alert->bytes);
    jfr_add_fraction(&writer->events, alert->bytes, alert->whole_bytes);
    JFR_ADD(&writer->events, alert->growing_censuses);
    jfr_end_record(&writer->events, start);
}

static void add_alert(struct jfr_writer *writer, const struct event *event)
{
    const struct alert_record *alert = &event->alert;
    jfr_add_alert(writer, &(struct jfr_alert){event->time_ns, alert->census_id,
                                              alert->kind == LGC_ALERT_SHARE ? "share" : "growth",
                                              alert->entry->name, alert->entry->bytes, alert->heap_bytes,
                                              alert->entry->growing_censuses});
}

static void add_references(struct jfr_writer *writer, const struct event *event)
{
    const lgc_type_reference *end = event->references.entries + event->references.count;
    for (const lgc_type_reference *each = event->references.entries; each < end; each++)
        JFR_EVENT(writer, JFR_TYPE_REFERENCE, event->time_ns, event->references.census_id,
                  jfr_class_key(writer, each->from), jfr_class_key(writer, each->to), each->count);
}

void jfr_add_census(struct jfr_writer *writer, const struct event *event)
{
    if (event->type == EVENT_CENSUS)
        add_counts(writer, event->census);
    else if (event->type == EVENT_CENSUS_ALERT)
        add_alert(writer, event);
    else
        add_references(writer, event);
}
