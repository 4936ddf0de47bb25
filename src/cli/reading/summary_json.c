#include "cli/reading/summary.h"

#include "cli/census/alerts_view.h"
#include "cli/json.h"
#include "cli/reading/advice.h"
#include "cli/reading/agent_log_view.h"
#include "cli/reading/quantities.h"

#include <math.h>

static struct json_object *whole(double number)
{
    return json_decimal(number, 0);
}

static struct json_object *process_of(const struct recorded_run *run)
{
    static const char *const runtimes[] = {
        [RUNTIME_JVM] = "jvm", [RUNTIME_LUCIDGC] = "lucidgc", [RUNTIME_AGENT] = "jvm-agent"};
    struct json_object *process = json_new_object();
    json_set(process, "runtime", json_text(runtimes[run->runtime]));
    json_set(process, "pid", json_amount(run->pid));
    json_set(process, "program", json_text(run->program));
    json_set(process, "version", json_text(run->version));
    json_set(process, "door", json_text(run->door));
    json_set(process, "policy", json_text(run->policy));
    json_set(process, "young_collector", json_text(run->young_collector));
    json_set(process, "old_collector", json_text(run->old_collector));
    return process;
}

static struct json_object *pauses_of(struct distribution *distribution)
{
    static const struct {
        const char *key;
        unsigned thousandths;
    } quantiles[] = {{"p50_ns", 500}, {"p90_ns", 900}, {"p95_ns", 950}, {"p99_ns", 990}, {"p999_ns", 999}};
    bool has_any = distribution->count > 0;
    struct json_object *pauses = json_new_object();
    json_set(pauses, "count", json_unsigned(distribution->count));
    json_set(pauses, "total_ns", whole(distribution->total_ns));
    json_set(pauses, "mean_ns", has_any ? whole(distribution->total_ns / (double)distribution->count) : NULL);
    json_set(pauses, "min_ns", has_any ? json_integer(distribution->least_ns) : NULL);
    for (size_t index = 0; index < sizeof quantiles / sizeof *quantiles; index++)
        json_set(pauses, quantiles[index].key,
                 has_any ? json_integer(distribution_quantile(distribution, quantiles[index].thousandths))
                         : NULL);
    json_set(pauses, "max_ns", has_any ? json_integer(distribution->most_ns) : NULL);
    json_set(pauses, "exact", json_boolean(distribution_is_exact(distribution)));
    return pauses;
}

static struct json_object *allocation_of(const struct allocation *figures)
{
    double rate = allocation_rate(figures);
    struct json_object *allocation = json_new_object();
    json_set(allocation, "bytes", isnan(rate) ? NULL : whole(figures->bytes));
    json_set(allocation, "bytes_per_second", whole(rate));
    json_set(allocation, "exact", json_boolean(!isnan(rate) && !figures->is_estimate));
    return allocation;
}

static struct json_object *heap_of(const struct figures *figures)
{
    struct json_object *heap = json_new_object();
    json_set(heap, "total_bytes", json_amount(figures->total_bytes));
    json_set(heap, "peak_total_bytes", json_amount(figures->peak_total_bytes));
    json_set(heap, "peak_used_bytes", json_amount(figures->peak_used_bytes));
    json_set(heap, "maximum_bytes", json_amount(figures->maximum_bytes));
    return heap;
}

static struct json_object *live_of(const struct figures *figures)
{
    const struct series *series = figures_live(figures);
    bool has_any = series->count > 0;
    struct json_object *live = json_new_object();
    json_set(live, "whole_heap", json_boolean(series == &figures->after_whole_heap));
    json_set(live, "first_bytes", has_any ? json_integer(series->first.bytes) : NULL);
    json_set(live, "last_bytes", has_any ? json_integer(series->last.bytes) : NULL);
    json_set(live, "peak_bytes", has_any ? json_integer(series->peak.bytes) : NULL);
    struct json_object *points = json_set(live, "series", json_new_array());
    for (size_t index = 0; index < series->count; index++) {
        struct json_object *point = json_append(points, json_new_object());
        json_set(point, "time_ns", json_integer(series->points[index].time_ns));
        json_set(point, "bytes", json_integer(series->points[index].bytes));
    }
    return live;
}

static struct json_object *table_of(const struct tally *tally)
{
    struct json_object *table = json_new_array();
    for (const struct tally_row *row = tally->rows; row < tally->rows + tally->count; row++) {
        struct json_object *entry = json_append(table, json_new_object());
        json_set(entry, "name", json_text(row->name));
        json_set(entry, "count", json_unsigned(row->count));
        json_set(entry, "total_ns", whole(row->total_ns));
        json_set(entry, "longest_ns", json_integer(row->longest_ns));
    }
    return table;
}

static void add_advice(void *list, const char *topic, const char *text)
{
    struct json_object *advice = json_append(list, json_new_object());
    json_set(advice, "topic", json_text(topic));
    json_set(advice, "text", json_text(text));
}

struct json_object *summary_json(struct figures *figures)
{
    struct json_object *summary = json_new_object();
    json_set(summary, "runs", json_unsigned(figures->last_run.number));
    json_set(summary, "process", process_of(&figures->last_run));
    json_set(summary, "start_time", json_text(iso_date(figures->start_epoch_ns).text));
    json_set(summary, "duration_ns", whole(figures->duration_ns));
    json_set(summary, "cycles", json_unsigned(figures->cycle_count));
    json_set(summary, "throughput",
             json_decimal(1 - figures_share(figures, figures->pauses.total_ns), SHARE_DECIMALS));
    json_set(summary, "pauses", pauses_of(&figures->pauses));
    json_set(summary, "allocation", allocation_of(&figures->allocation));
    json_set(summary, "heap", heap_of(figures));
    json_set(summary, "live", live_of(figures));
    json_set(summary, "collectors", table_of(&figures->collectors));
    json_set(summary, "causes", table_of(&figures->causes));
    json_set(summary, "phases", table_of(&figures->phases));
    json_set(summary, "concurrent_phases", table_of(&figures->concurrent_phases));
    json_set(summary, "census_alerts", alerts_json(&figures->census_alerts));
    json_set(summary, "out_of_memory", json_unsigned(figures->out_of_memory_count));
    if (figures->agent.is_present)
        json_set(summary, "jvm", agent_log_json(&figures->agent));
    advice_for(figures, add_advice, json_set(summary, "advice", json_new_array()));
    return summary;
}

void summary_print_json(struct figures *figures)
{
    json_print(stdout, summary_json(figures), JSON_INDENTED);
    putchar('\n');
}
