#include "jvm/incident/texts.h"

#include "events/java_name.h"
#include "jvm/agent.h"
#include "jvm/census/census.h"
#include "jvm/census/events.h"
#include "jvm/hotspot/collector.h"
#include "jvm/java.h"
#include "jvm/names.h"
#include "jvm/recording.h"
#include "os/agent/system.h"
#include "os/clock.h"
#include "os/thread.h"

#include <stdlib.h>

enum {
    /* The recording has them all. */
    MOST_CLASSES = 500,
    OPTIONS_BYTES = 8 * PATH_MAX,
};

uint64_t texts_unix_seconds(uint64_t time_ns)
{
    return (events_origin_unix_ns() + time_ns) / NS_PER_S;
}

struct time_name texts_name_time(uint64_t time_ns, bool is_compact)
{
    struct time_name name = {""};
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)texts_unix_seconds(time_ns)}, &parts))
        (void)strftime(name.text, sizeof name.text, is_compact ? "%Y%m%dT%H%M%SZ" : "%Y-%m-%dT%H:%M:%SZ",
                       &parts);
    return name;
}

static void add_property(const char *label, const char *name, struct bytes *out)
{
    char *value = java_property(name);
    bytes_print(out, "%-12s%s\n", label, value ?: "unknown");
    java_free(value);
}

/* A command may hold a secret. */
static void add_options(struct bytes *out)
{
    struct {
        struct agent_options options;
        char text[OPTIONS_BYTES];
    } *copy = malloc(sizeof *copy);
    if (!copy)
        return;
    copy->options = agent.options;
    if (copy->options.alert_command[0])
        strcpy(copy->options.alert_command, "(left out)");
    agent_options_list(&copy->options, copy->text, sizeof copy->text);
    bytes_print(out, "\nThe agent's options\n%s", copy->text);
    free(copy);
}

void texts_describe_incident(const struct incident *incident, struct bytes *out)
{
    bytes_print(out, "Kind        %s\n", incident_kind_name(incident->kind));
    if (incident->detail[0])
        bytes_print(out, "Detail      %s\n", incident->detail);
    bytes_print(out, "Time        %s, %" THOUSANDTHS " s after the agent's start\n",
                texts_name_time(incident->time_ns, false).text,
                AS_THOUSANDTHS(incident->time_ns / NS_PER_MS));
    if (incident->passed_over)
        bytes_print(out, "Passed over %lu of this kind since the last archive\n", incident->passed_over);
    bytes_print(out, "Process     %u, %s\n", (unsigned)os_process_id(),
                recording_description()->program ?: "unknown");
    add_property("JVM", "java.vm.name", out);
    add_property("Version", "java.vm.version", out);
    add_property("Vendor", "java.vm.vendor", out);
    add_property("Home", "java.home", out);
    bytes_print(out, "Collector   %s\nAgent       lucidgc %s\n", jvm_collector.family, LUCIDGC_VERSION);
    if (incident->thread.count) {
        bytes_print(out, "\nThe thread that failed\n");
        bytes_add(out, bytes_at(&incident->thread, 0), incident->thread.count - 1);
    }
    add_options(out);
    bytes_print(out, "\n\"lucidgc report ARCHIVE -o report.html\" explains this archive.\n");
}

static void add_line(const char *line, void *out)
{
    bytes_print(out, "%s\n", line);
}

void texts_describe_system(struct bytes *out)
{
    os_system_describe(add_line, out);
}

static void add_name(const char *name, struct bytes *out)
{
    char readable[NAMES_READABLE_BYTES];
    names_make_readable(name, readable);
    bytes_print(out, "%s", readable);
}

static void add_path(const struct tally *tally, const struct holder_path *path, struct bytes *out)
{
    bytes_print(out, "  ");
    add_name(tally_name(tally, path->held), out);
    for (const struct holder_step *step = path->steps; step < path->steps + path->step_count; step++) {
        bytes_print(out, " <- %s", step->kind == HOLDER_STATIC ? "static " : "");
        add_name(step->holder ? tally_name(tally, step->holder) : "a stack or native code", out);
    }
    bytes_print(out, "\n");
}

static void add_classes(const struct census_record *record, struct bytes *out)
{
    bytes_print(out, "\n         Bytes        Objects         Growth  Class (loader)\n");
    for (size_t index = 0; index < min_size(record->count, MOST_CLASSES); index++) {
        const lgc_census_entry *entry = &record->entries[index];
        bytes_print(out, "%14lu %14lu %13lu%s  ", entry->bytes, entry->objects,
                    (uint64_t)llabs(entry->growth_bytes),
                    entry->growth_bytes < 0 ? "-"
                    : entry->growth_bytes   ? "+"
                                            : " ");
        add_name(entry->name, out);
        bytes_print(out, " (%s)\n", java_name_loader(entry->name));
    }
    if (record->count > MOST_CLASSES)
        bytes_print(out, "and %zu more\n", record->count - MOST_CLASSES);
}

void texts_describe_census(const char *refusal, struct bytes *out)
{
    const struct census *census = census_last();
    if (refusal)
        bytes_print(out, "There is no census for the incident: %s.\n", refusal);
    if (!census->tally)
        return;
    const struct tally *tally = census->tally;
    bytes_print(out, "Census %lu at %s: %lu bytes in %lu objects\n", tally->facts.id,
                texts_name_time(tally->facts.time_ns, false).text, census->record.totals.bytes,
                census->record.totals.objects);
    bytes_print(out, "Heap %zu of at most %zu bytes, metaspace %zu bytes\n",
                tally->facts.usage.heap.used_bytes, jvm_collector.max_bytes,
                tally->facts.usage.metaspace.used_bytes);
    if (tally->path_count)
        bytes_print(out, "\nHolders\n");
    for (size_t index = 0; index < tally->path_count; index++)
        add_path(tally, &tally->paths[index], out);
    add_classes(&census->record, out);
}
