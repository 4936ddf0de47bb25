/* Says how each kind of event appears in a Chrome trace. */
#include "cli/reading/convert.h"

#include "cli/json.h"
#include "cli/reading/names.h"
#include "cli/reading/quantities.h"
#include "cli/reading/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Longer text is cut. */
    TEXT_BYTES = 64 * 1024,
    THREAD_NAME_BYTES = 128,
};

enum rank {
    RANK_COLLECTION,
    RANK_CONCURRENT,
    RANK_HEAP,
    RANK_PROGRAM,
};

struct tracer {
    struct timeline *timeline;
    /* The members of the event that is being put together. */
    FILE *draft;
    char *draft_bytes;
    size_t draft_length;
    bool has_arguments;
    char text[TEXT_BYTES];
};

static void begin(struct tracer *tracer, const char *category, const char *name)
{
    rewind(tracer->draft);
    fputs_unlocked("\"name\":", tracer->draft);
    json_print(tracer->draft, json_text(name && name[0] ? name : category), JSON_ONE_LINE);
    fputs_unlocked(",\"cat\":\"", tracer->draft);
    fputs_unlocked(category, tracer->draft);
    fputs_unlocked("\",\"args\":{", tracer->draft);
    tracer->has_arguments = false;
}

static void begin_named(struct tracer *tracer, const char *category, const struct jfr_event *event)
{
    begin(tracer, category, jfr_text(jfr_field(event->fields, "name"), tracer->text, sizeof tracer->text));
}

static void put_key(struct tracer *tracer, const char *key)
{
    fputs_unlocked(tracer->has_arguments ? ",\"" : "\"", tracer->draft);
    fputs_unlocked(key, tracer->draft);
    fputs_unlocked("\":", tracer->draft);
    tracer->has_arguments = true;
}

static int64_t put_number(struct tracer *tracer, const char *key, struct jfr_value structure,
                          const char *field)
{
    int64_t number = event_amount(structure, field);
    if (number != JFR_ABSENT) {
        put_key(tracer, key);
        fputs_unlocked(fixed_point(number, 0).text, tracer->draft);
    }
    return number;
}

static void put_text(struct tracer *tracer, const struct jfr_event *event, const char *field)
{
    if (jfr_text(jfr_field(event->fields, field), tracer->text, sizeof tracer->text)) {
        put_key(tracer, field);
        json_print(tracer->draft, json_text(tracer->text), JSON_ONE_LINE);
    }
}

static void finish(struct tracer *tracer, const struct jfr_event *event, struct timeline_entry entry)
{
    putc_unlocked('}', tracer->draft);
    if (fflush(tracer->draft) != 0 || ferror(tracer->draft))
        fail(STATUS_FAILED, "out of memory");
    entry.start_ns = event->start_ns;
    entry.end_ns = entry.shape == SHAPE_SPAN ? event->end_ns : event->start_ns;
    timeline_add(tracer->timeline, entry, tracer->draft_bytes, tracer->draft_length);
}

static void finish_in_cycle(struct tracer *tracer, const struct jfr_event *event, enum rank rank, int depth)
{
    int64_t id = put_number(tracer, "gc_id", event->fields, "gcId");
    unsigned track = timeline_track(tracer->timeline, rank == RANK_COLLECTION ? "GC" : "GC concurrent", rank);
    finish(tracer, event,
           (struct timeline_entry){.shape = SHAPE_SPAN, .track = track, .owner = id, .depth = depth});
}

static void on_collection(void *tracer, const struct jfr_event *event)
{
    begin_named(tracer, "cycle", event);
    put_text(tracer, event, "cause");
    put_number(tracer, "pause_ns", event->fields, "sumOfPauses");
    put_number(tracer, "longest_pause_ns", event->fields, "longestPause");
    finish_in_cycle(tracer, event, RANK_COLLECTION, 0);
}

#define PHASE_HANDLER(function, category, rank, depth)                                                       \
    static void function(void *tracer, const struct jfr_event *event)                                        \
    {                                                                                                        \
        begin_named(tracer, category, event);                                                                \
        finish_in_cycle(tracer, event, rank, depth);                                                         \
    }

PHASE_HANDLER(on_pause, "pause", RANK_COLLECTION, 1)
PHASE_HANDLER(on_level_1, "phase", RANK_COLLECTION, 2)
PHASE_HANDLER(on_level_2, "phase", RANK_COLLECTION, 3)
PHASE_HANDLER(on_level_3, "phase", RANK_COLLECTION, 4)
PHASE_HANDLER(on_level_4, "phase", RANK_COLLECTION, 5)
PHASE_HANDLER(on_concurrent, "concurrent", RANK_CONCURRENT, 0)
PHASE_HANDLER(on_concurrent_level_1, "concurrent", RANK_CONCURRENT, 1)
PHASE_HANDLER(on_concurrent_level_2, "concurrent", RANK_CONCURRENT, 2)

/* Viewers stack the series of one counter, so used and total would appear as their sum. */
static void count_bytes(struct tracer *tracer, const struct jfr_event *event, const char *subject,
                        const char *measure, struct jfr_value structure, const char *field)
{
    snprintf(tracer->text, sizeof tracer->text, "%s %s", subject, measure);
    begin(tracer, "heap", tracer->text);
    if (put_number(tracer, "bytes", structure, field) != JFR_ABSENT)
        finish(tracer, event, (struct timeline_entry){.shape = SHAPE_COUNTER});
}

static void on_heap_summary(void *tracer, const struct jfr_event *event)
{
    count_bytes(tracer, event, "heap", "used", event->fields, "heapUsed");
    count_bytes(tracer, event, "heap", "total", jfr_field(event->fields, "heapSpace"), "committedSize");
}

static void on_pool(void *tracer, const struct jfr_event *event)
{
    const char *name = name_of(jfr_field(event->fields, "name"));
    count_bytes(tracer, event, name ? name : "unknown", "pool used", event->fields, "used");
}

static void on_resize(void *tracer, const struct jfr_event *event)
{
    count_bytes(tracer, event, "heap", "used", event->fields, "used");
    count_bytes(tracer, event, "heap", "total", event->fields, "newSize");
}

static void finish_on_heap_track(struct tracer *tracer, const struct jfr_event *event)
{
    unsigned track = timeline_track(tracer->timeline, "Heap", RANK_HEAP);
    finish(tracer, event, (struct timeline_entry){.shape = SHAPE_INSTANT, .track = track});
}

static void on_threshold(void *tracer, const struct jfr_event *event)
{
    begin(tracer, "heap", "threshold crossed");
    put_text(tracer, event, "pool");
    put_text(tracer, event, "kind");
    put_number(tracer, "used_bytes", event->fields, "used");
    finish_on_heap_track(tracer, event);
}

static void on_halt(void *tracer, const struct jfr_event *event)
{
    begin(tracer, "heap", "cycle halted");
    put_number(tracer, "gc_id", event->fields, "gcId");
    put_text(tracer, event, "reason");
    put_text(tracer, event, "phase");
    finish_on_heap_track(tracer, event);
}

static void on_out_of_memory(void *tracer, const struct jfr_event *event)
{
    begin(tracer, "heap", "out of memory");
    put_number(tracer, "bytes", event->fields, "size");
    finish_on_heap_track(tracer, event);
}

static void finish_on_own_thread(struct tracer *tracer, const struct jfr_event *event)
{
    struct jfr_value thread = jfr_field(event->fields, "eventThread");
    char name[THREAD_NAME_BYTES];
    if (!jfr_text(jfr_field(thread, "javaName"), name, sizeof name) || !name[0])
        jfr_text(jfr_field(thread, "osName"), name, sizeof name);
    int64_t id = event_amount(thread, "osThreadId");
    snprintf(tracer->text, sizeof tracer->text, "%s %" PRId64, name[0] ? name : "thread",
             id == JFR_ABSENT ? 0 : id);
    finish(tracer, event,
           (struct timeline_entry){.shape = event->end_ns > event->start_ns ? SHAPE_SPAN : SHAPE_INSTANT,
                                   .track = timeline_track(tracer->timeline, tracer->text, RANK_PROGRAM)});
}

static void on_mark(void *tracer, const struct jfr_event *event)
{
    begin_named(tracer, "mark", event);
    put_text(tracer, event, "text");
    finish_on_own_thread(tracer, event);
}

static void on_stall(void *tracer, const struct jfr_event *event)
{
    begin(tracer, "stall", "allocation stall");
    put_number(tracer, "bytes", event->fields, "size");
    finish_on_own_thread(tracer, event);
}

static void on_run_end(void *context)
{
    timeline_end_run(((struct tracer *)context)->timeline);
}

void convert_to_trace(struct recording *recording, FILE *out)
{
    static const struct event_handler handlers[] = {
        {"jdk.GarbageCollection", on_collection},
        {"jdk.GCPhasePause", on_pause},
        {"jdk.GCPhasePauseLevel1", on_level_1},
        {"jdk.GCPhasePauseLevel2", on_level_2},
        {"jdk.GCPhasePauseLevel3", on_level_3},
        {"jdk.GCPhasePauseLevel4", on_level_4},
        {"jdk.GCPhaseConcurrent", on_concurrent},
        {"jdk.GCPhaseConcurrentLevel1", on_concurrent_level_1},
        {"jdk.GCPhaseConcurrentLevel2", on_concurrent_level_2},
        {"jdk.GCHeapSummary", on_heap_summary},
        {"jdk.ZAllocationStall", on_stall},
        {"lucidgc.Pool", on_pool},
        {"lucidgc.HeapResize", on_resize},
        {"lucidgc.ThresholdCrossed", on_threshold},
        {"lucidgc.CycleHalted", on_halt},
        {"lucidgc.OutOfMemory", on_out_of_memory},
        {"lucidgc.Mark", on_mark},
        {0},
    };
    struct tracer *tracer = allocated(1, sizeof *tracer);
    tracer->timeline = timeline_open(out, recording_run(recording));
    tracer->draft = open_memstream(&tracer->draft_bytes, &tracer->draft_length);
    if (!tracer->draft)
        fail(STATUS_FAILED, "out of memory");
    recording_listen(recording, handlers, on_run_end, tracer);
    recording_read(recording);
    timeline_close(tracer->timeline);
    fclose(tracer->draft);
    free(tracer->draft_bytes);
    free(tracer);
}
