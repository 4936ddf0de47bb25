#include "formats/jfr_events.h"

#include "os/clock.h"
#include "os/thread.h"

#include <lucidgc/recording.h>

static uint64_t or_else(lgc_setting setting, uint64_t absent)
{
    return setting.state == LGC_SETTING_ABSENT ? absent : setting.number;
}

static void add_process(struct jfr_writer *writer, const struct description *description, uint64_t now_ns)
{
    const char *texts[] = {description->program ?: os_program_name(), LUCIDGC_VERSION, description->door,
                           description->config.policy.text};
    size_t start = jfr_begin_record(&writer->events, JFR_PROCESS);
    JFR_ADD(&writer->events, now_ns, (uint64_t)os_process_id());
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        jfr_add_text(&writer->events, texts[i], NAME_MAX);
    jfr_end_record(&writer->events, start);
}

void jfr_add_description(struct jfr_writer *writer, const struct description *description, uint64_t now_ns)
{
    const lgc_config *config = &description->config;
    bool has_target = config->pause_target.state != LGC_SETTING_ABSENT;
    add_process(writer, description, now_ns);
    JFR_EVENT(writer, JFR_GC_CONFIGURATION, now_ns,
              jfr_text_key(writer, JFR_GC_NAME, config->young_collector.text ?: "N/A"),
              jfr_text_key(writer, JFR_GC_NAME, config->old_collector.text), config->gc_threads.number,
              config->concurrent_threads.number, config->dynamic_threads.number,
              config->explicit_gc_concurrent.number, !config->explicit_gc.number,
              has_target ? (config->pause_target.number + NS_PER_MS - 1) / NS_PER_MS : JFR_NO_LONG,
              or_else(config->gc_time_ratio, JFR_NO_INT));
    JFR_EVENT(writer, JFR_HEAP_CONFIGURATION, now_ns, config->min_heap.number, config->max_heap.number,
              config->initial_heap.number, config->compressed_references.number,
              jfr_text_key(writer, JFR_NARROW_OOP_MODE, config->compressed_references_mode.text),
              config->object_alignment.number, config->address_bits.number);
    JFR_EVENT(writer, JFR_YOUNG_CONFIGURATION, now_ns, config->min_nursery.number, config->max_nursery.number,
              or_else(config->new_ratio, JFR_NO_INT));
    /* Boehm's objects always come from a thread's own bins, which have no settings. */
    JFR_EVENT(writer, JFR_TLAB_CONFIGURATION, now_ns, or_else(config->buffers, true),
              or_else(config->min_buffer, JFR_NO_LONG), or_else(config->buffer_waste, JFR_NO_LONG));
    JFR_EVENT(writer, JFR_SURVIVOR_CONFIGURATION, now_ns, config->max_tenure.number,
              config->initial_tenure.number);
}

void jfr_add_span(struct jfr_writer *writer, enum jfr_type type, const struct event *event, uint64_t thread,
                  const char *name)
{
    size_t start = jfr_begin_record(&writer->events, type);
    JFR_ADD(&writer->events, event->time_ns - event->duration_ns, event->duration_ns, thread,
            event->cycle->id);
    jfr_add_text(&writer->events, name, SIZE_MAX);
    jfr_end_record(&writer->events, start);
}

static void add_heap(struct jfr_writer *writer, const struct description *description,
                     const struct cycle_record *cycle, bool is_after)
{
    uint64_t time_ns = is_after ? cycle->end_ns : cycle->before_ns;
    uint64_t when = jfr_text_key(writer, JFR_GC_WHEN, is_after ? "After GC" : "Before GC");
    struct heap_summary heap = is_after ? cycle->after : cycle->before;
    uintptr_t base = (uintptr_t)description->heap_base;
    size_t max_bytes = max_size(description->config.max_heap.number, heap.capacity_bytes);
    JFR_EVENT(writer, JFR_HEAP_SUMMARY, time_ns, cycle->id, when, base, base + heap.capacity_bytes,
              heap.capacity_bytes, base + max_bytes, max_bytes, heap.used_bytes);
    for (size_t i = 0; i < description->pool_count; i++) {
        struct heap_summary pool = heap_parts_sum(is_after ? &cycle->parts_after : &cycle->parts_before,
                                                  description->pools[i].parts);
        JFR_EVENT(writer, JFR_POOL, time_ns, cycle->id, when,
                  jfr_text_key(writer, JFR_SYMBOL, description->pools[i].name), pool.used_bytes,
                  pool.capacity_bytes);
    }
}

static void add_references(struct jfr_writer *writer, const struct cycle_record *cycle)
{
    static const char names[REFERENCE_TYPE_COUNT][sizeof "Phantom reference"] = {
        "Soft reference", "Weak reference", "Final reference", "Phantom reference"};
    for (enum reference_type type = 0; type < REFERENCE_TYPE_COUNT; type++)
        JFR_EVENT(writer, JFR_REFERENCE_STATISTICS, cycle->end_ns, cycle->id,
                  jfr_text_key(writer, JFR_REFERENCE_TYPE, names[type]), cycle->cleared_references[type]);
}

static void add_own_figures(struct jfr_writer *writer, const struct cycle_record *cycle)
{
    size_t start = jfr_begin_record(&writer->events, JFR_CYCLE);
    JFR_ADD(&writer->events, cycle->start_ns, cycle->id);
    jfr_add_text(&writer->events, cycle_type_name(cycle->shown_type), SIZE_MAX);
    jfr_add_text(&writer->events, cycle->reason, SIZE_MAX);
    JFR_ADD(&writer->events, cycle->allocated_bytes, cycle->live_objects, cycle->copied_bytes,
            cycle->promoted_bytes, cycle->compacted_bytes, cycle->markers, cycle->abandoned,
            cycle->ran_out_of_room, cycle->is_concurrent, cycle->pause_count);
    jfr_end_record(&writer->events, start);
}

void jfr_add_collection(struct jfr_writer *writer, const struct description *description,
                        const struct cycle_record *cycle, struct jfr_collection collection)
{
    uint64_t duration_ns = cycle->end_ns - cycle->start_ns;
    if (!collection.lacks_sizes) {
        add_heap(writer, description, cycle, false);
        add_heap(writer, description, cycle, true);
    }
    if (cycle->type == CYCLE_SCAVENGE)
        JFR_EVENT(writer, JFR_YOUNG_COLLECTION, cycle->start_ns, duration_ns, cycle->id,
                  cycle->tenure_threshold);
    else
        JFR_EVENT(writer, JFR_OLD_COLLECTION, cycle->start_ns, duration_ns, cycle->id);
    JFR_EVENT(writer, JFR_GARBAGE_COLLECTION, cycle->start_ns, duration_ns, collection.thread, cycle->id,
              jfr_text_key(writer, JFR_GC_NAME, collection.collector),
              jfr_text_key(writer, JFR_GC_CAUSE, collection.cause), cycle->total_pause_ns,
              cycle->longest_pause_ns);
}

void jfr_add_cycle(struct jfr_writer *writer, const struct description *description,
                   const struct cycle_record *cycle, uint64_t thread)
{
    bool is_young = cycle->type == CYCLE_SCAVENGE;
    add_references(writer, cycle);
    add_own_figures(writer, cycle);
    for (size_t age = 1; is_young && age <= cycle->tenure_threshold; age++)
        JFR_EVENT(writer, JFR_TENURING_DISTRIBUTION, cycle->end_ns, cycle->id, age, cycle->bytes_by_age[age]);
    JFR_EVENT(writer, JFR_CPU_TIME, cycle->end_ns, cycle->id, cycle_user_cpu_ns(cycle), cycle->system_cpu_ns,
              cycle->end_ns - cycle->start_ns);
    const lgc_config *config = &description->config;
    jfr_add_collection(
        writer, description, cycle,
        (struct jfr_collection){thread, (is_young ? config->young_collector : config->old_collector).text,
                                cycle_cause_name(cycle->cause), false});
}

void jfr_add_halt(struct jfr_writer *writer, const struct event *event)
{
    const struct halt_record *halt = &event->cycle->halt;
    JFR_EVENT(writer, JFR_CONCURRENT_MODE_FAILURE, event->time_ns, event->cycle->id);
    size_t start = jfr_begin_record(&writer->events, JFR_CYCLE_HALTED);
    JFR_ADD(&writer->events, event->time_ns, event->cycle->id);
    jfr_add_text(&writer->events, halt->reason, SIZE_MAX);
    jfr_add_text(&writer->events, phase_name(halt->phase), SIZE_MAX);
    for (unsigned work = UNFINISHED_TRACING; work <= UNFINISHED_SWEEPING; work <<= 1)
        JFR_ADD(&writer->events, (halt->unfinished & work) != 0);
    jfr_end_record(&writer->events, start);
}

void jfr_add_mark(struct jfr_writer *writer, const struct event *event, uint64_t thread)
{
    size_t start = jfr_begin_record(&writer->events, JFR_MARK);
    JFR_ADD(&writer->events, event->time_ns - event->duration_ns, event->duration_ns, thread);
    jfr_add_text(&writer->events, event->mark.name, LGC_LONGEST_MARK_BYTES);
    jfr_add_text(&writer->events, event->mark.text, LGC_LONGEST_MARK_BYTES);
    jfr_end_record(&writer->events, start);
}
