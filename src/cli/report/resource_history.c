#include "cli/report/resource_history.h"

#include "cli/command.h"
#include "cli/reading/agent_log.h"
#include "cli/report/extremes.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Samples are whole numbers, so a share is given in millionths. */
    WHOLE_SHARE = 1000000,
};

enum curve {
    PROCESS_CPU,
    MACHINE_CPU,
    SAFEPOINTS,
    RESIDENT,
    HEAP,
    METASPACE,
    THREADS,
    JAVA_THREADS,
    CONTENTION,
    CURVE_COUNT,
};

static const char *const curve_keys[CURVE_COUNT] = {
    [PROCESS_CPU] = "process_cpu",
    [MACHINE_CPU] = "machine_cpu",
    [SAFEPOINTS] = "safepoints",
    [RESIDENT] = "resident",
    [HEAP] = "heap",
    [METASPACE] = "metaspace",
    [THREADS] = "threads",
    [JAVA_THREADS] = "java_threads",
    [CONTENTION] = "contention",
};

struct resource_history {
    const struct recorded_run *run;
    uint64_t run_number; /* of the samples */
    struct extremes curves[CURVE_COUNT];
};

static void follow_run(void *context)
{
    struct resource_history *history = context;
    for (size_t curve = 0; history->run_number != history->run->number && curve < CURVE_COUNT; curve++) {
        history->curves[curve].count = 0;
        history->curves[curve].is_thinned = false;
    }
    history->run_number = history->run->number;
}

static void add(struct resource_history *history, enum curve curve, const struct jfr_event *event,
                int64_t value)
{
    follow_run(history);
    extremes_add(&history->curves[curve], (struct extreme){event->end_ns, value, NULL});
}

static int64_t millionths(double share)
{
    return !(share >= 0) ? JFR_ABSENT : share < 1 ? (int64_t)(share * WHOLE_SHARE) : WHOLE_SHARE;
}

static void on_resources(void *context, const struct jfr_event *event)
{
    struct jfr_value fields = event->fields;
    double duration_ns = event->end_ns > event->start_ns ? (double)(event->end_ns - event->start_ns) : NAN;
    add(context, PROCESS_CPU, event, millionths(agent_log_process_load(event)));
    add(context, MACHINE_CPU, event, millionths(jfr_real(jfr_field(fields, "machineTotal"))));
    add(context, SAFEPOINTS, event, millionths((double)event_amount(fields, "safepointTime") / duration_ns));
    add(context, RESIDENT, event, event_amount(fields, "resident"));
    add(context, HEAP, event, event_amount(fields, "heapUsed"));
    add(context, METASPACE, event, event_amount(fields, "metaspaceUsed"));
    add(context, THREADS, event, event_amount(fields, "threads"));
    add(context, JAVA_THREADS, event, event_amount(fields, "javaThreads"));
    add(context, CONTENTION, event, event_amount(fields, "contendedMonitors"));
}

static void on_census(void *context, const struct jfr_event *event)
{
    add(context, METASPACE, event, event_amount(event->fields, "metaspaceUsed"));
}

struct resource_history *resource_history_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"lucidgc.Resources", on_resources}, {"lucidgc.JvmCensus", on_census}, {0}};
    struct resource_history *history = allocated(1, sizeof *history);
    history->run = recording_run(recording);
    recording_listen(recording, handlers, follow_run, history);
    return history;
}

struct json_object *resource_history_finish(struct resource_history *history)
{
    struct json_object *json = json_new_object();
    for (size_t curve = 0; curve < CURVE_COUNT; curve++)
        json_set(json, curve_keys[curve], extremes_json(&history->curves[curve]));
    free(history);
    return json;
}
