#include "cli/reading/agent_log.h"

#include "cli/census/history.h"
#include "cli/reading/names.h"

#include <math.h>
#include <string.h>

static void on_jvm(void *context, const struct jfr_event *event)
{
    struct agent_log *log = context;
    log->jvm_name = name_of(jfr_field(event->fields, "name"));
    log->jvm_version = name_of(jfr_field(event->fields, "version"));
    log->method = name_of(jfr_field(event->fields, "method"));
    log->reason = name_of(jfr_field(event->fields, "reason"));
}

static void raise_peak(int64_t *peak, const struct jfr_event *event, const char *field)
{
    int64_t amount = event_amount(event->fields, field);
    if (amount > *peak)
        *peak = amount;
}

static void add_to_sum(int64_t *sum, const struct jfr_event *event, const char *field)
{
    int64_t amount = event_amount(event->fields, field);
    if (amount != JFR_ABSENT)
        *sum = bounded_sum(amount, *sum);
}

static void on_discarded(void *context, const struct jfr_event *event)
{
    raise_peak(&((struct agent_log *)context)->discarded_in_run, event, "discarded");
}

static void on_census(void *context, const struct jfr_event *event)
{
    struct agent_log *log = context;
    log->census_count++;
    on_discarded(log, event);
}

static void on_incident(void *context, const struct jfr_event *event)
{
    struct agent_log *log = context;
    if (log->kept_incident_count == AGENT_LOG_MOST_INCIDENTS)
        memmove(log->incidents, log->incidents + 1, --log->kept_incident_count * sizeof *log->incidents);
    const char *kind = name_of(jfr_field(event->fields, "kind"));
    log->incidents[log->kept_incident_count++] = (struct incident){
        log->run->number, event->start_ns, kind, name_of(jfr_field(event->fields, "detail")),
        name_of(jfr_field(event->fields, "archive"))};
    log->incident_count++;
    log->heap_incident_count += name_is(kind, "heap");
    log->metaspace_incident_count += name_is(kind, "metaspace");
}

static void add_load(struct load *load, double share, double duration_ns)
{
    if (isnan(share))
        return;
    load->busy_ns += share * duration_ns;
    load->measured_ns += duration_ns;
    load->peak = share > load->peak ? share : load->peak;
}

double load_mean(const struct load *load)
{
    return load->measured_ns > 0 ? load->busy_ns / load->measured_ns : NAN;
}

static double load_in(const struct jfr_event *event, const char *field)
{
    return isnan(jfr_real(jfr_field(event->fields, field))) ? NAN : event_fraction(event->fields, field);
}

double agent_log_process_load(const struct jfr_event *event)
{
    double load = load_in(event, "processUser") + load_in(event, "processSystem");
    return load > 1 ? 1 : load;
}

static void on_resources(void *context, const struct jfr_event *event)
{
    struct resource_log *log = &((struct agent_log *)context)->resources;
    double duration_ns = (double)(event->end_ns - event->start_ns);
    log->entry_count++;
    log->duration_ns += duration_ns;
    add_load(&log->process, agent_log_process_load(event), duration_ns);
    add_load(&log->machine, load_in(event, "machineTotal"), duration_ns);
    raise_peak(&log->peak_resident_bytes, event, "resident");
    raise_peak(&log->peak_metaspace_bytes, event, "metaspaceUsed");
    raise_peak(&log->peak_threads, event, "threads");
    raise_peak(&log->peak_java_threads, event, "javaThreads");
    add_to_sum(&log->safepoints, event, "safepoints");
    add_to_sum(&log->safepoint_ns, event, "safepointTime");
    add_to_sum(&log->contended_monitors, event, "contendedMonitors");
}

static void on_run_end(void *context)
{
    struct agent_log *log = context;
    log->is_present |= log->run->runtime == RUNTIME_AGENT;
    log->discarded_count = bounded_sum(log->discarded_count, log->discarded_in_run);
    log->discarded_in_run = 0;
}

void agent_log_listen(struct recording *recording, struct agent_log *log)
{
    static const struct event_handler handlers[] = {
        {"lucidgc.Jvm", on_jvm},
        {"lucidgc.JvmCensus", on_census},
        {"lucidgc.CensusDiscarded", on_discarded},
        {"lucidgc.Incident", on_incident},
        {"lucidgc.Resources", on_resources},
        {0},
    };
    struct resource_log *resources = &log->resources;
    resources->peak_resident_bytes = resources->peak_metaspace_bytes = JFR_ABSENT;
    resources->peak_threads = resources->peak_java_threads = JFR_ABSENT;
    resources->safepoints = resources->safepoint_ns = resources->contended_monitors = JFR_ABSENT;
    log->run = recording_run(recording);
    recording_listen(recording, handlers, on_run_end, log);
}
