#include "cli/reading/agent_log_view.h"

#include "cli/census/view.h"
#include "cli/reading/names.h"

#include <inttypes.h>
#include <math.h>

static void print_detail(const char *lead, const char *text)
{
    if (text) {
        fputs(lead, stdout);
        print_label(text);
    }
}

void agent_log_print_lines(const struct agent_log *log)
{
    if (!log->is_present)
        return;
    if (log->jvm_name) {
        print_detail("JVM         ", log->jvm_name);
        print_detail(" ", log->jvm_version);
        putchar('\n');
    }
    printf("Censuses    %" PRId64 " taken, %" PRId64 " discarded", log->census_count, log->discarded_count);
    print_detail(", by ", name_is(log->method, "walk")    ? "the agent's own walk"
                          : name_is(log->method, "jvmti") ? "JVMTI"
                                                          : log->method);
    print_detail(": ", log->reason);
    putchar('\n');
}

static void print_load(const char *title, const struct load *load)
{
    if (!isnan(load_mean(load)))
        printf("  %-12s mean %.1f%%, peak %.1f%% of all processors\n", title, 100 * load_mean(load),
               100 * load->peak);
}

static void print_peak_size(const char *title, int64_t bytes)
{
    if (bytes > 0)
        printf("  %-12s peak %s\n", title, readable_size((double)bytes).text);
}

static void print_resources(const struct resource_log *log)
{
    printf("\nResources over %s\n", readable_time(log->duration_ns).text);
    print_load("Process CPU", &log->process);
    print_load("Machine CPU", &log->machine);
    print_peak_size("Resident", log->peak_resident_bytes);
    print_peak_size("Metaspace", log->peak_metaspace_bytes);
    if (log->peak_threads > 0 && log->peak_java_threads > 0)
        printf("  Threads      peak %" PRId64 ", and %" PRId64 " of Java's\n", log->peak_threads,
               log->peak_java_threads);
    else if (log->peak_threads > 0)
        printf("  Threads      peak %" PRId64 "\n", log->peak_threads);
    if (log->safepoints != JFR_ABSENT && log->safepoint_ns != JFR_ABSENT)
        printf("  Safepoints   %s, %s in all\n", grouped_count(log->safepoints).text,
               readable_time((double)log->safepoint_ns).text);
    if (log->contended_monitors != JFR_ABSENT)
        printf("  Contention   %s contended monitor entries\n", grouped_count(log->contended_monitors).text);
}

static void print_incidents(const struct agent_log *log)
{
    puts("\nIncidents");
    if (log->incident_count > log->kept_incident_count)
        printf("  %" PRIu64 " earlier ones, and\n", log->incident_count - log->kept_incident_count);
    for (const struct incident *each = log->incidents; each < log->incidents + log->kept_incident_count;
         each++) {
        printf("  at %s", readable_time((double)each->time_ns).text);
        print_detail(", ", each->kind);
        print_detail(": ", each->detail);
        print_detail("\n    archive ", each->archive);
        putchar('\n');
    }
}

void agent_log_print_paragraphs(const struct agent_log *log)
{
    if (log->resources.entry_count)
        print_resources(&log->resources);
    if (log->incident_count)
        print_incidents(log);
}

static struct json_object *load_json(const struct load *load)
{
    if (isnan(load_mean(load)))
        return NULL;
    struct json_object *json = json_new_object();
    json_set(json, "mean", json_decimal(load_mean(load), SHARE_DECIMALS));
    json_set(json, "peak", json_decimal(load->peak, SHARE_DECIMALS));
    return json;
}

static struct json_object *resources_json(const struct resource_log *log)
{
    struct json_object *json = json_new_object();
    json_set(json, "entries", json_unsigned(log->entry_count));
    json_set(json, "duration_ns", json_decimal(log->duration_ns, 0));
    json_set(json, "process_cpu", load_json(&log->process));
    json_set(json, "machine_cpu", load_json(&log->machine));
    json_set(json, "peak_resident_bytes", json_amount(log->peak_resident_bytes));
    json_set(json, "peak_metaspace_bytes", json_amount(log->peak_metaspace_bytes));
    json_set(json, "peak_threads", json_amount(log->peak_threads));
    json_set(json, "peak_java_threads", json_amount(log->peak_java_threads));
    json_set(json, "safepoints", json_amount(log->safepoints));
    json_set(json, "safepoint_ns", json_amount(log->safepoint_ns));
    json_set(json, "contended_monitors", json_amount(log->contended_monitors));
    return json;
}

struct json_object *agent_log_json(const struct agent_log *log)
{
    struct json_object *json = json_new_object();
    json_set(json, "name", json_text(log->jvm_name));
    json_set(json, "version", json_text(log->jvm_version));
    json_set(json, "census_method", json_text(log->method));
    json_set(json, "census_method_reason", json_text(log->reason));
    json_set(json, "censuses", json_integer(log->census_count));
    json_set(json, "discarded_censuses", json_integer(log->discarded_count));
    json_set(json, "incident_count", json_unsigned(log->incident_count));
    struct json_object *incidents = json_set(json, "incidents", json_new_array());
    for (const struct incident *each = log->incidents; each < log->incidents + log->kept_incident_count;
         each++) {
        struct json_object *row = json_append(incidents, json_new_object());
        json_set(row, "time_ns", json_integer(each->time_ns));
        json_set(row, "kind", json_text(each->kind));
        json_set(row, "detail", json_text(each->detail));
        json_set(row, "archive", json_text(each->archive));
    }
    json_set(json, "resources", log->resources.entry_count ? resources_json(&log->resources) : NULL);
    return json;
}
