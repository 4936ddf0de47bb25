#include "cli/reading/recording.h"

#include "cli/command.h"
#include "cli/reading/names.h"

#include <stdlib.h>
#include <string.h>

/* A reader's tag is the index, plus one, of the first subscription to that event. */
struct subscription {
    struct event_handler handler;
    void *context;
    size_t next_tag; /* for the same event, or 0 */
};

struct listener {
    void (*end_run)(void *context);
    void *context;
};

struct recording {
    const char *name;
    struct jfr_reader *reader;
    struct subscription *subscriptions;
    size_t subscription_count;
    struct listener *listeners;
    size_t listener_count;
    struct jfr_chunk chunk;
    struct recorded_run run;
};

static uint64_t last_chunk_serial;

int64_t event_amount(struct jfr_value structure, const char *field)
{
    int64_t amount = jfr_integer(jfr_field(structure, field));
    return amount < 0 ? JFR_ABSENT : amount;
}

double event_fraction(struct jfr_value structure, const char *field)
{
    double fraction = jfr_real(jfr_field(structure, field));
    return fraction > 1 ? 1 : fraction > 0 ? fraction : 0;
}

static void stop_if_failed(const struct recording *recording)
{
    const char *error = jfr_reader_error(recording->reader);
    if (error)
        fail(STATUS_FAILED, "%s: %s", recording->name, error);
}

static void end_run(struct recording *recording)
{
    for (size_t index = 0; recording->run.number && index < recording->listener_count; index++)
        if (recording->listeners[index].end_run)
            recording->listeners[index].end_run(recording->listeners[index].context);
}

static void begin_run(struct recording *recording)
{
    end_run(recording);
    recording->run = (struct recorded_run){
        .number = recording->run.number + 1,
        .pid = JFR_ABSENT,
        .configured_maximum_bytes = JFR_ABSENT,
        .origin_epoch_ns = recording->chunk.origin_epoch_ns,
        .start_ns = recording->chunk.start_ns,
        .end_ns = recording->chunk.start_ns,
        .chunk_serial = ++last_chunk_serial,
        .is_cut_off = recording->chunk.is_cut_off,
    };
}

/* A forked child goes on with its parent's clock, so only its ID tells it apart. */
static void identify(struct recording *recording, const struct jfr_event *event)
{
    int64_t pid = event_amount(event->fields, "pid");
    if (recording->run.pid != JFR_ABSENT && recording->run.pid != pid)
        begin_run(recording);
    recording->run.pid = pid;
}

static void on_process(void *context, const struct jfr_event *event)
{
    struct recording *recording = context;
    identify(recording, event);
    recording->run.program = name_of(jfr_field(event->fields, "program"));
    recording->run.version = name_of(jfr_field(event->fields, "version"));
    recording->run.door = name_of(jfr_field(event->fields, "door"));
    recording->run.runtime = name_is(recording->run.door, "jvm") ? RUNTIME_AGENT : RUNTIME_LUCIDGC;
    recording->run.policy = name_of(jfr_field(event->fields, "policy"));
}

static void on_jvm(void *context, const struct jfr_event *event)
{
    struct recording *recording = context;
    identify(recording, event);
    recording->run.runtime = RUNTIME_JVM;
    recording->run.program = name_of(jfr_field(event->fields, "javaArguments"));
    recording->run.version = name_of(jfr_field(event->fields, "jvmVersion"));
}

static const char *collector_named(struct jfr_value value)
{
    const char *name = name_of(value);
    return name_is(name, "N/A") ? NULL : name;
}

static void on_collectors(void *context, const struct jfr_event *event)
{
    struct recording *recording = context;
    recording->run.young_collector = collector_named(jfr_field(event->fields, "youngCollector"));
    recording->run.old_collector = collector_named(jfr_field(event->fields, "oldCollector"));
}

static void on_heap_configuration(void *context, const struct jfr_event *event)
{
    struct recording *recording = context;
    recording->run.configured_maximum_bytes = event_amount(event->fields, "maxSize");
}

struct recording *recording_open(const char *path)
{
    return recording_open_as(path, strcmp(path, "-") == 0 ? "standard input" : path);
}

struct recording *recording_open_as(const char *path, const char *name)
{
    static const struct event_handler handlers[] = {
        {"lucidgc.Process", on_process},
        {"jdk.JVMInformation", on_jvm},
        {"jdk.GCConfiguration", on_collectors},
        {"jdk.GCHeapConfiguration", on_heap_configuration},
        {0},
    };
    struct jfr_reader *reader = jfr_reader_open(path);
    if (!reader)
        fail(STATUS_FAILED, "out of memory");
    struct recording *recording = allocated(1, sizeof *recording);
    recording->name = name;
    recording->reader = reader;
    stop_if_failed(recording);
    recording_listen(recording, handlers, NULL, recording);
    return recording;
}

const struct recorded_run *recording_run(const struct recording *recording)
{
    return &recording->run;
}

static void subscribe(struct recording *recording, struct event_handler handler, void *context)
{
    size_t tag = ++recording->subscription_count;
    struct subscription *all = recording->subscriptions = resized(recording->subscriptions, tag, sizeof *all);
    all[tag - 1] = (struct subscription){.handler = handler, .context = context};
    for (size_t index = tag - 1; index-- > 0;)
        if (strcmp(all[index].handler.event_name, handler.event_name) == 0) {
            all[index].next_tag = tag;
            return;
        }
    jfr_reader_choose(recording->reader, handler.event_name, (int)tag);
}

void recording_listen(struct recording *recording, const struct event_handler *handlers,
                      void (*on_run_end)(void *context), void *context)
{
    for (; handlers->event_name; handlers++)
        subscribe(recording, *handlers, context);
    recording->listeners =
        resized(recording->listeners, recording->listener_count + 1, sizeof *recording->listeners);
    recording->listeners[recording->listener_count++] = (struct listener){on_run_end, context};
}

static void cover(struct recorded_run *run, int64_t start_ns, int64_t end_ns)
{
    run->start_ns = start_ns < run->start_ns ? start_ns : run->start_ns;
    run->end_ns = end_ns > run->end_ns ? end_ns : run->end_ns;
}

static void tell(struct recording *recording, const struct jfr_event *event)
{
    for (size_t tag = (size_t)event->tag; tag; tag = recording->subscriptions[tag - 1].next_tag) {
        const struct subscription *subscription = &recording->subscriptions[tag - 1];
        subscription->handler.handle(subscription->context, event);
    }
    cover(&recording->run, event->start_ns, event->end_ns);
}

void recording_read(struct recording *recording)
{
    while (jfr_next_chunk(recording->reader, &recording->chunk)) {
        if (recording->chunk.starts_run)
            begin_run(recording);
        recording->run.chunk_serial = ++last_chunk_serial;
        recording->run.is_cut_off = recording->chunk.is_cut_off;
        for (struct jfr_event event; jfr_next_event(recording->reader, &event);)
            tell(recording, &event);
        cover(&recording->run, recording->chunk.start_ns, recording->chunk.end_ns);
    }
    stop_if_failed(recording);
    end_run(recording);
    const char *warning = jfr_reader_warning(recording->reader);
    if (warning)
        complain("warning: %s: %s; using what is whole", recording->name, warning);
    jfr_reader_close(recording->reader);
    free(recording->subscriptions);
    free(recording->listeners);
    free(recording);
}
