#include "jvm/cycles.h"

#include "jvm/census/alerts.h"
#include "jvm/live.h"
#include "jvm/pauses.h"
#include "jvm/recording.h"

/* A cycle of one or more pauses. Its ID is 0 if there is none. */
struct cycle {
    struct cycle_record record;
    struct collection last;
};

static struct {
    struct cycle concurrent; /* between G1's Remark and Cleanup */
    size_t used_bytes;       /* after the last pause */
} cycles;

static struct live_collector *collector_of(enum collection_kind kind)
{
    struct live_collector *collector = jvm_figures.collectors;
    for (enum collection_kind before = 0; before < kind; before++)
        collector += jvm_collector.names[before] != NULL;
    return collector;
}

static void count_sizes(const struct collection *collection)
{
    jvm_figures.allocated_bytes += excess(collection->before.heap.used_bytes, cycles.used_bytes);
    cycles.used_bytes = collection->after.heap.used_bytes;
    for (size_t index = 0; index < jvm_figures.pool_count; index++) {
        struct live_pool *pool = &jvm_figures.pools[index];
        unsigned parts = recording_description()->pools[index].parts;
        struct heap_summary after = heap_parts_sum(&collection->after.parts, parts);
        pool->peak_used_bytes =
            max_size(pool->peak_used_bytes, heap_parts_sum(&collection->before.parts, parts).used_bytes);
        if (collection->kind != COLLECTION_YOUNG || parts & PARTS_NURSERY)
            pool->after_collection =
                (struct live_usage){after.used_bytes, after.capacity_bytes, usage_max_bytes(parts)};
    }
    if (collection->kind == COLLECTION_FULL) {
        jvm_figures.live_bytes = cycles.used_bytes;
        alerts_review_heap(collection->id, cycles.used_bytes);
    }
    alerts_review_metaspace(collection->id, collection->after.metaspace.used_bytes);
}

static void add_pause(struct cycle *cycle, const struct collection *collection)
{
    static const char names[][sizeof "Pause Cleanup"] = {"GC Pause", "Pause Remark", "Pause Cleanup"};
    struct cycle_record *record = &cycle->record;
    uint64_t pause_ns = collection->end_ns - collection->start_ns;
    if (!record->id)
        *record = (struct cycle_record){.id = collection->id,
                                        .type = collection->kind == COLLECTION_YOUNG ? CYCLE_SCAVENGE
                                                                                     : CYCLE_GLOBAL,
                                        .start_ns = collection->start_ns,
                                        .before_ns = collection->start_ns,
                                        .before = collection->before.heap,
                                        .parts_before = collection->before.parts,
                                        .tenure_threshold = collection->tenuring_threshold};
    record->end_ns = collection->end_ns;
    record->after = collection->after.heap;
    record->parts_after = collection->after.parts;
    record->total_pause_ns += pause_ns;
    record->longest_pause_ns = max_size(record->longest_pause_ns, pause_ns);
    cycle->last = *collection;
    live_figures_count_pause(&jvm_figures, collector_of(collection->kind), pause_ns);
    if (recording_writer())
        jfr_add_span(recording_writer(), JFR_PAUSE,
                     &(struct event){.time_ns = collection->end_ns, .duration_ns = pause_ns, .cycle = record},
                     0, names[collection->step]);
}

static void end_cycle(struct cycle *cycle)
{
    const struct cycle_record *record = &cycle->record;
    const char *name = jvm_collector.names[cycle->last.kind];
    collector_of(cycle->last.kind)->cycles++;
    struct live_cycle *shown = &jvm_figures.last_cycle;
    *shown = (struct live_cycle){record->id,
                                 record->end_ns,
                                 record->total_pause_ns,
                                 record->before.used_bytes,
                                 record->after.used_bytes,
                                 "",
                                 ""};
    strncpy(shown->type, name, LIVE_NAME_BYTES - 1);
    memcpy(shown->cause, cycle->last.cause, strnlen(cycle->last.cause, LIVE_NAME_BYTES - 1));
    if (recording_writer())
        jfr_add_collection(recording_writer(), recording_description(), record,
                           (struct jfr_collection){0, name, cycle->last.cause, !cycle->last.has_sizes});
    cycle->record.id = 0;
}

void cycles_record(void)
{
    for (struct collection collection; pauses_take(&collection);) {
        /* A full collection ends a concurrent cycle where it stands. */
        if (cycles.concurrent.record.id && collection.kind != COLLECTION_YOUNG &&
            collection.id != cycles.concurrent.record.id)
            end_cycle(&cycles.concurrent);
        struct cycle whole = {0}, *cycle = collection.step == STEP_WHOLE ? &whole : &cycles.concurrent;
        add_pause(cycle, &collection);
        if (collection.step != STEP_REMARK)
            end_cycle(cycle);
        if (collection.has_sizes)
            count_sizes(&collection);
    }
}
