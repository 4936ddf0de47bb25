#include "cli/live/figures.h"

#include "cli/live/waiting.h"

#include <string.h>

bool figures_are_of_jvm(const struct live_figures *figures)
{
    return strncmp(figures->door, "jvm", sizeof figures->door) == 0;
}

struct totals figures_totals(const struct live_figures *figures)
{
    struct totals totals = {0};
    for (size_t index = 0; index < figures->collector_count; index++) {
        const struct live_collector *collector = &figures->collectors[index];
        totals.cycles += collector->cycles;
        totals.pause_ns += collector->total_pause_ns;
        if (collector->longest_pause_ns > totals.longest_pause_ns)
            totals.longest_pause_ns = collector->longest_pause_ns;
    }
    return totals;
}

uint64_t figures_uptime_ns(const struct live_figures *figures)
{
    uint64_t now_ns = unix_now_ns();
    uint64_t uptime_ns = now_ns > figures->start_unix_ns ? now_ns - figures->start_unix_ns : 0;
    /* The system's clock may have been set back. */
    return uptime_ns > figures->written_ns ? uptime_ns : figures->written_ns;
}

static struct json_object *with_usage(struct json_object *object, const struct live_usage *usage)
{
    json_set(object, "used_bytes", json_unsigned(usage->used_bytes));
    json_set(object, "total_bytes", json_unsigned(usage->total_bytes));
    json_set(object, "max_bytes", json_unsigned(usage->max_bytes));
    return object;
}

static struct json_object *pool_as_json(const struct live_pool *pool)
{
    struct json_object *object = json_new_object();
    json_set(object, "name", json_text(pool->name));
    with_usage(object, &pool->now);
    json_set(object, "peak_used_bytes", json_unsigned(pool->peak_used_bytes));
    json_set(object, "after_collection", with_usage(json_new_object(), &pool->after_collection));
    return object;
}

/* Null for a JVM, whose agent does not measure it. */
static struct json_object *own_figure(const struct live_figures *figures, uint64_t figure)
{
    return figures_are_of_jvm(figures) ? NULL : json_unsigned(figure);
}

static void add_jvm_figures(struct json_object *object, const struct live_figures *figures)
{
    const struct live_usage *usage = &figures->metaspace;
    struct json_object *metaspace = json_set(object, "metaspace", with_usage(json_new_object(), usage));
    if (!usage->max_bytes)
        json_set(metaspace, "max_bytes", NULL);
    json_set(object, "censuses", json_unsigned(figures->censuses));
    json_set(object, "discarded_censuses", json_unsigned(figures->discarded_censuses));
    json_set(object, "incidents", json_unsigned(figures->incidents));
}

static struct json_object *collector_as_json(const struct live_figures *figures,
                                             const struct live_collector *collector)
{
    struct json_object *object = json_new_object();
    json_set(object, "name", json_text(collector->name));
    json_set(object, "is_local", json_boolean(collector->is_local));
    json_set(object, "cycles", json_unsigned(collector->cycles));
    json_set(object, "total_pause_ns", json_unsigned(collector->total_pause_ns));
    json_set(object, "longest_pause_ns", json_unsigned(collector->longest_pause_ns));
    json_set(object, "cpu_ns", own_figure(figures, collector->cpu_ns));
    return object;
}

static struct json_object *cycle_as_json(const struct live_cycle *cycle)
{
    if (!cycle->id)
        return NULL;
    struct json_object *object = json_new_object();
    json_set(object, "id", json_unsigned(cycle->id));
    json_set(object, "type", json_text(cycle->type));
    json_set(object, "cause", json_text(cycle->cause));
    json_set(object, "end_ns", json_unsigned(cycle->end_ns));
    json_set(object, "total_pause_ns", json_unsigned(cycle->total_pause_ns));
    json_set(object, "used_bytes_before", json_unsigned(cycle->used_bytes_before));
    json_set(object, "used_bytes_after", json_unsigned(cycle->used_bytes_after));
    return object;
}

struct json_object *figures_as_json(const struct live_figures *figures, pid_t process_id)
{
    struct totals totals = figures_totals(figures);
    struct json_object *object = json_new_object();
    json_set(object, "pid", json_integer(process_id));
    json_set(object, "version", json_text(figures->version));
    json_set(object, "door", json_text(figures->door));
    json_set(object, "policy", json_text(figures->policy));
    json_set(object, "has_control_thread", json_boolean(figures->has_control_thread));
    json_set(object, "is_recording", json_boolean(figures->is_recording));
    json_set(object, "start_unix_ns", json_unsigned(figures->start_unix_ns));
    json_set(object, "uptime_ns", json_unsigned(figures_uptime_ns(figures)));
    json_set(object, "written_ns", json_unsigned(figures->written_ns));
    json_set(object, "heap", with_usage(json_new_object(), &figures->heap));
    json_set(object, "softmx_bytes", own_figure(figures, figures->softmx_bytes));
    json_set(object, "live_bytes", json_unsigned(figures->live_bytes));
    json_set(object, "allocated_bytes", json_unsigned(figures->allocated_bytes));
    json_set(object, "promoted_bytes", own_figure(figures, figures->promoted_bytes));
    json_set(object, "cycles", json_unsigned(totals.cycles));
    json_set(object, "total_pause_ns", json_unsigned(totals.pause_ns));
    json_set(object, "longest_pause_ns", json_unsigned(totals.longest_pause_ns));
    json_set(object, "last_pause_ns", json_unsigned(figures->last_pause_ns));
    json_set(object, "last_cycle", cycle_as_json(&figures->last_cycle));
    struct json_object *pools = json_set(object, "pools", json_new_array());
    for (size_t index = 0; index < figures->pool_count; index++)
        json_append(pools, pool_as_json(&figures->pools[index]));
    struct json_object *collectors = json_set(object, "collectors", json_new_array());
    for (size_t index = 0; index < figures->collector_count; index++)
        json_append(collectors, collector_as_json(figures, &figures->collectors[index]));
    if (figures_are_of_jvm(figures))
        add_jvm_figures(object, figures);
    return object;
}
