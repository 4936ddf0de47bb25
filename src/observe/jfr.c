/* The JFR file. Events gather in memory during a cycle and are written at its end, and at once outside one.
 * Those of a concurrent cycle are also written between its pauses. */
#include "formats/jfr_events.h"
#include "observe/output.h"
#include "os/clock.h"
#include "policy/sizing.h"
#include "trace/mutator.h"

/* The JDK reports its threads' allocation once a chunk. This shows the rate too, and costs as little. */
#define THREAD_REPORT_NS (1 * NS_PER_S)

struct jfr_output {
    struct output output;
    struct jfr_writer writer;
    uint64_t threads_due_ns;
    size_t described_max_bytes;
    struct os_stack frames;
};

static int open_jfr(struct output *output)
{
    struct jfr_file *file = &((struct jfr_output *)output)->writer.file;
    file->file = &output->file;
    file->limit_bytes = output->limit_bytes;
    file->origin_unix_ns = events_origin_unix_ns();
    return jfr_file_open(file, output->label);
}

static void add_description(struct jfr_output *jfr, uint64_t now_ns)
{
    output_describe(&jfr->output);
    jfr->described_max_bytes = sizing_max_bytes();
    jfr_add_description(&jfr->writer, &jfr->output.description, now_ns);
}

static void flush(struct jfr_output *jfr, uint64_t now_ns)
{
    jfr_writer_flush(&jfr->writer, now_ns);
    if (jfr->writer.file.needs_chunk) {
        add_description(jfr, now_ns);
        jfr->threads_due_ns = 0;
    }
}

static void introduce(struct output *output)
{
    struct jfr_output *jfr = (struct jfr_output *)output;
    uint64_t now_ns = jfr->writer.batch_start_ns = events_now_ns();
    add_description(jfr, now_ns);
    flush(jfr, now_ns);
}

static uint64_t own_thread(struct jfr_output *jfr)
{
    const struct mutator *self = current_mutator;
    return jfr_thread_key(&jfr->writer, self ? self->thread.id : os_thread_id(), self ? self->serial : 0);
}

static uint64_t own_stack(struct jfr_output *jfr)
{
    os_stack_capture(&jfr->frames, OS_MOST_FRAMES);
    return jfr_stack_key(&jfr->writer, &jfr->frames);
}

/* Another thread's count is exact as of the last pause. What it has reported since may be a little ahead. */
static void add_thread(struct jfr_output *jfr, const struct mutator *mutator, uint64_t now_ns, bool is_last)
{
    size_t reported_bytes = is_last ? __atomic_load_n(&mutator->allocator.own_bytes, __ATOMIC_RELAXED) : 0;
    size_t bytes = mutator == current_mutator ? mutator_allocated_bytes(mutator)
                                              : max_size(mutator->bytes_at_last_cycle, reported_bytes);
    if (bytes)
        JFR_EVENT(&jfr->writer, JFR_THREAD_ALLOCATION, now_ns, bytes,
                  jfr_thread_key(&jfr->writer, mutator->thread.id, mutator->serial));
}

static void add_threads(struct jfr_output *jfr, uint64_t now_ns, bool is_last)
{
    FOR_EACH_MUTATOR (mutator)
        add_thread(jfr, mutator, now_ns, is_last);
    jfr->threads_due_ns = now_ns + THREAD_REPORT_NS;
}

static void end_cycle(struct jfr_output *jfr, const struct cycle_record *cycle)
{
    struct jfr_writer *writer = &jfr->writer;
    uint64_t thread = own_thread(jfr);
    if (jfr->described_max_bytes != sizing_max_bytes())
        add_description(jfr, cycle->is_concurrent ? cycle->end_ns : cycle->start_ns);
    if (cycle->is_requested)
        JFR_EVENT(writer, JFR_SYSTEM_GC, cycle->start_ns, cycle->end_ns - cycle->start_ns, thread,
                  own_stack(jfr), false);
    if (cycle->request_bytes)
        JFR_EVENT(writer, JFR_ALLOCATION_REQUIRING_GC, cycle->start_ns, thread, own_stack(jfr), cycle->id,
                  cycle->request_bytes);
    if (cycle->end_ns >= jfr->threads_due_ns)
        add_threads(jfr, cycle->end_ns, false);
    jfr_add_cycle(writer, &jfr->output.description, cycle, thread);
}

static void add_crossing(struct jfr_output *jfr, const struct event *event)
{
    struct jfr_writer *writer = &jfr->writer;
    const struct crossing_record *crossing = &event->crossing;
    JFR_EVENT(
        writer, JFR_THRESHOLD_CROSSED, event->time_ns,
        jfr_text_key(writer, JFR_SYMBOL, jfr->output.description.pools[crossing->pool].name),
        jfr_text_key(writer, JFR_SYMBOL, crossing->threshold == LGC_THRESHOLD_USAGE ? "usage" : "collection"),
        crossing->used_bytes);
}

static const char *pause_name(const struct jfr_output *jfr, const struct cycle_record *cycle)
{
    static const char names[][sizeof "Increment Pause"] = {[PAUSE_WHOLE] = "GC Pause",
                                                           [PAUSE_INITIAL] = "Initial Pause",
                                                           [PAUSE_INCREMENT] = "Increment Pause",
                                                           [PAUSE_FINAL] = "Final Pause",
                                                           [PAUSE_CLOSING] = "Closing Pause"};
    if (cycle->halt.reason)
        return "Completion Pause";
    return cycle->is_concurrent && jfr->output.description.config.quantum.number ? "Quantum"
                                                                                 : names[cycle->pause_kind];
}

static bool is_concurrent(enum phase phase)
{
    return phase == PHASE_RECLAIM || phase == PHASE_CONCURRENT_MARK || phase == PHASE_CONCURRENT_SWEEP;
}

/* False if the file has no place for it. */
static bool add_event(struct jfr_output *jfr, const struct event *event)
{
    struct jfr_writer *writer = &jfr->writer;
    switch (event->type) {
    case EVENT_CYCLE_START:
    case EVENT_PAUSE_START:
        /* A thread that is new to the chunk is asked for its name now, before the world stops. */
        own_thread(jfr);
        return true;
    case EVENT_PHASE_END:
        jfr_add_span(writer, is_concurrent(event->phase) ? JFR_CONCURRENT : JFR_PAUSE_LEVEL_1, event,
                     own_thread(jfr), phase_name(event->phase));
        return true;
    case EVENT_PAUSE_END:
        jfr_add_span(writer, JFR_PAUSE, event, own_thread(jfr), pause_name(jfr, event->cycle));
        return true;
    case EVENT_CYCLE_HALTED:
        jfr_add_halt(writer, event);
        return true;
    case EVENT_CYCLE_END:
        end_cycle(jfr, event->cycle);
        return true;
    case EVENT_HEAP_RESIZED:
        JFR_EVENT(writer, JFR_HEAP_RESIZE, event->time_ns, event->resize.old_bytes,
                  event->resize.heap.capacity_bytes, event->resize.heap.used_bytes);
        return true;
    case EVENT_THRESHOLD_CROSSED:
        add_crossing(jfr, event);
        return true;
    case EVENT_OUT_OF_MEMORY:
        JFR_EVENT(writer, JFR_OUT_OF_MEMORY, event->time_ns, own_thread(jfr), own_stack(jfr),
                  min_size(event->allocation.bytes, INT64_MAX));
        return true;
    case EVENT_REINITIALIZED:
        add_description(jfr, event->time_ns);
        return true;
    case EVENT_THREAD_ENDING:
        add_thread(jfr, current_mutator, event->time_ns, true);
        return true;
    case EVENT_MARK:
        jfr_add_mark(writer, event, own_thread(jfr));
        return true;
    case EVENT_CENSUS:
    case EVENT_CENSUS_ALERT:
    case EVENT_TYPE_REFERENCES:
        jfr_add_census(writer, event);
        return true;
    case EVENT_SITES:
        jfr_add_sites(writer, event);
        return true;
    case EVENT_ALLOCATION_PROFILE:
    case EVENT_FREE_MEMORY:
    case EVENT_FRAGMENTATION:
        jfr_add_statistics(writer, event);
        return true;
    default:
        return false;
    }
}

static void notify(struct output *output, const struct event *event)
{
    struct jfr_output *jfr = (struct jfr_output *)output;
    if (add_event(jfr, event) && !output->holds_back)
        flush(jfr, event->time_ns);
}

static void finish(struct output *output)
{
    struct jfr_output *jfr = (struct jfr_output *)output;
    uint64_t now_ns = events_now_ns();
    if (jfr->described_max_bytes != sizing_max_bytes())
        add_description(jfr, now_ns);
    add_threads(jfr, now_ns, true);
    jfr_writer_flush(&jfr->writer, now_ns);
    if (os_file_review(&output->file))
        jfr_file_finish(&jfr->writer.file, now_ns);
}

static void release(struct output *output, bool is_own)
{
    jfr_writer_release(&((struct jfr_output *)output)->writer, is_own);
}

const struct output_format jfr_format = {
    sizeof(struct jfr_output), OS_FILE_PATCHED, open_jfr, introduce, notify, finish, release};
