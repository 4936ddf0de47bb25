#include "jvm/census/events.h"

static const char *census_trigger_name(enum census_trigger trigger)
{
    static const char names[][sizeof "collection"] = {"collection", "timer", "signal", "request", "incident"};
    return names[trigger];
}

static const char *holder_kind_name(enum holder_kind kind)
{
    static const char names[][sizeof "element"] = {"field", "element", "static", "chain", "root"};
    return names[kind];
}

static void add_facts(struct jfr_writer *writer, const struct census *census)
{
    const struct census_facts *facts = &census->tally->facts;
    const struct usage *usage = &facts->usage;
    size_t start = jfr_begin_record(&writer->events, JFR_JVM_CENSUS);
    JFR_ADD(&writer->events, facts->time_ns, facts->id);
    jfr_add_text(&writer->events, census_trigger_name(facts->trigger), SIZE_MAX);
    jfr_add_text(&writer->events, facts->cause, SIZE_MAX);
    jfr_add_text(&writer->events, facts->is_walked ? "walk" : "jvmti", SIZE_MAX);
    JFR_ADD(&writer->events, facts->leaves_out_eden, facts->is_in_pause,
            facts->is_walked && census->references.count, facts->collection_ns, facts->pause_added_ns,
            facts->counting_ns, usage->heap.used_bytes, usage->heap.capacity_bytes, jvm_collector.max_bytes,
            usage->metaspace.used_bytes, usage->metaspace.capacity_bytes, census->discarded);
    jfr_end_record(&writer->events, start);
}

static void add_path(struct jfr_writer *writer, const struct tally *tally, const struct holder_path *path)
{
    for (size_t index = 0; index < path->step_count; index++) {
        const struct holder_step *step = &path->steps[index];
        size_t start = jfr_begin_record(&writer->events, JFR_HOLDER);
        JFR_ADD(&writer->events, tally->facts.time_ns, tally->facts.id,
                jfr_class_key(writer, tally_name(tally, path->held)), index + 1,
                step->holder ? jfr_class_key(writer, tally_name(tally, step->holder)) : 0);
        jfr_add_text(&writer->events, holder_kind_name(step->kind), SIZE_MAX);
        jfr_add_fraction(&writer->events, step->samples, HOLDER_SAMPLES);
        jfr_end_record(&writer->events, start);
    }
}

void census_events_add(struct jfr_writer *writer, const struct census *census, bool with_references)
{
    const struct tally *tally = census->tally;
    add_facts(writer, census);
    jfr_add_census(writer, &(struct event){.type = EVENT_CENSUS, .census = &census->record});
    if (!with_references)
        return;
    jfr_add_census(writer, &(struct event){.type = EVENT_TYPE_REFERENCES,
                                           .time_ns = tally->facts.time_ns,
                                           .references = census->references});
    for (size_t index = 0; index < tally->path_count; index++)
        add_path(writer, tally, &tally->paths[index]);
}

void census_events_add_discarded(struct jfr_writer *writer, uint64_t id, const char *reason, uint64_t total)
{
    size_t start = jfr_begin_record(&writer->events, JFR_CENSUS_DISCARDED);
    JFR_ADD(&writer->events, events_now_ns(), id);
    jfr_add_text(&writer->events, reason, SIZE_MAX);
    JFR_ADD(&writer->events, total);
    jfr_end_record(&writer->events, start);
}
