#include "cli/report/incidents.h"

#include "cli/census/java_names.h"
#include "cli/census/view.h"
#include "cli/reading/names.h"
#include "cli/report/findings.h"
#include "cli/report/holding.h"
#include "cli/report/leaks.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* Of the live heap. A smaller rise did not fill it, as when all censuses are from its last moments. */
    LEAST_RISE_PERCENT = 10,
    /* Of the maximum. Even a list that fails to double fills more. */
    LEAST_FULL_PERCENT = 20,
};

/* The censuses up to an incident. */
struct run_up {
    const struct types *types;
    const struct census *first, *last;
};

/* One that the user asked for says less than any that befell the JVM. */
static const struct incident *chief_incident(const struct figures *figures)
{
    const struct agent_log *log = &figures->agent;
    const struct incident *chief = NULL;
    for (const struct incident *each = log->incidents; each < log->incidents + log->kept_incident_count;
         each++)
        if (each->run_number == figures->last_run.number &&
            (!chief || name_is(chief->kind, "request") || !name_is(each->kind, "request")))
            chief = each;
    return chief;
}

static void tell_what_happened(const struct incident *incident, struct json_object *finding)
{
    static const char *const events[][2] = {
        {"heap", "the JVM ran out of heap"},
        {"metaspace", "the JVM ran out of metaspace"},
        {"threads", "the JVM could not start a thread"},
        {"deadlock", "threads were found in a deadlock"},
        {"request", "an incident archive was requested"},
    };
    const char *event = "the JVM had an incident";
    for (size_t index = 0; index < sizeof events / sizeof *events; index++)
        if (name_is(incident->kind, events[index][0]))
            event = events[index][1];
    struct quantity time = readable_time((double)incident->time_ns);
    if (incident->detail)
        finding_say(finding, "At %s %s: " NAME("%s") ".", time.text, event, spoken(incident->detail).text);
    else
        finding_say(finding, "At %s %s.", time.text, event);
}

static bool is_for_incident(const struct census *census)
{
    return name_is(census->circumstances.trigger, "incident");
}

/* The incident's own census may be a moment later than its event. Any after that show a program that has
 * recovered. */
static struct run_up run_up_to(const struct types *types, const struct incident *incident)
{
    const struct census *last = types_first(types);
    while (last < types_last(types) && last[1].time_ns <= incident->time_ns)
        last++;
    if (last < types_last(types) && is_for_incident(last + 1) &&
        (!is_for_incident(last) || last[1].time_ns - incident->time_ns < incident->time_ns - last->time_ns))
        last++;
    return (struct run_up){types, types_first(types), last};
}

static int64_t final_bytes(struct run_up run_up, const struct type *type)
{
    return census_amount(run_up.last, type->index).bytes;
}

static int64_t whole_rise(struct run_up run_up, const struct type *type)
{
    return final_bytes(run_up, type) - census_amount(run_up.first, type->index).bytes;
}

/* Unlike the whole rise, this passes over what was built once and stayed. */
static int64_t steady_rise(struct run_up run_up, const struct type *type)
{
    return run_up.last == types_last(run_up.types) ? type->growth.bytes : 0;
}

static int64_t loader_objects(struct run_up run_up, const struct type *type)
{
    static const char suffix[] = "Loader";
    size_t length = strlen(type->name);
    bool is_loader = length >= strlen(suffix) && strcmp(type->name + length - strlen(suffix), suffix) == 0;
    return is_loader ? census_amount(run_up.last, type->index).objects : 0;
}

static int64_t defining_loaders(struct run_up run_up, const struct type *type)
{
    return (int64_t)definitions_named(types_definitions(run_up.types, run_up.last), type->name).count;
}

/* NULL unless one measures more than `least`. */
static const struct type *leader(struct run_up run_up, int64_t (*measure)(struct run_up, const struct type *),
                                 int64_t least)
{
    const struct type *best = NULL;
    for (const struct type *type = run_up.types->all; type < run_up.types->all + run_up.types->count; type++)
        if (java_name_can_leak(type->name) && measure(run_up, type) > least) {
            best = type;
            least = measure(run_up, type);
        }
    return best;
}

static const struct type *name_culprit(struct run_up run_up, struct json_object *finding)
{
    int64_t total_bytes = run_up.last->total.bytes, least_bytes = total_bytes / 100 * LEAST_RISE_PERCENT;
    int64_t maximum_bytes = run_up.last->circumstances.heap_maximum_bytes;
    bool is_full = maximum_bytes <= 0 || percent_of(run_up.last->circumstances.heap_used_bytes,
                                                    maximum_bytes) >= LEAST_FULL_PERCENT;
    if (!is_full)
        finding_say(finding,
                    "The census found only %s alive, of a maximum of %s. Either one request was too large, "
                    "or what filled the heap was gone by then.",
                    readable_size((double)total_bytes).text, readable_size((double)maximum_bytes).text);
    const struct type *grower =
        leader(run_up, steady_rise, least_bytes) ?: leader(run_up, whole_rise, least_bytes);
    const struct type *type = is_full && grower ? grower : leader(run_up, final_bytes, 0);
    if (!type)
        return NULL;
    struct amount amount = census_amount(run_up.last, type->index);
    if (is_full && grower)
        finding_say(
            finding,
            "The class " NAME("%s") " grew the most: from %s to %s in %s, which is %.0f%% of the live heap.",
            spoken(type->name).text, readable_size((double)type->first.bytes).text,
            readable_size((double)amount.bytes).text,
            readable_time((double)(run_up.last->time_ns - run_up.first->time_ns)).text,
            percent_of(amount.bytes, total_bytes));
    else
        finding_say(
            finding,
            "The largest class is " NAME("%s") ": %s in %s object%s, which is %.0f%% of the live heap.",
            spoken(type->name).text, readable_size((double)amount.bytes).text,
            grouped_count(amount.objects).text, amount.objects == 1 ? "" : "s",
            percent_of(amount.bytes, total_bytes));
    return type;
}

static void describe_loaders(struct run_up run_up, struct json_object *finding)
{
    const struct types *types = run_up.types;
    int64_t before_bytes = run_up.first->circumstances.metaspace_used_bytes;
    int64_t after_bytes = run_up.last->circumstances.metaspace_used_bytes;
    if (before_bytes > 0 && after_bytes > before_bytes)
        finding_say(finding, "Over the censuses, metaspace grew from %s to %s.",
                    readable_size((double)before_bytes).text, readable_size((double)after_bytes).text);
    const struct type *copied = leader(run_up, defining_loaders, 1);
    if (copied)
        finding_say(finding,
                    "%zu class loaders have live objects, and %" PRId64
                    " of them each define " NAME("%s") ".",
                    definitions_loader_count(types_definitions(types, run_up.last)),
                    defining_loaders(run_up, copied), spoken(copied->name).text);
    const struct type *loader = leader(run_up, loader_objects, 1);
    if (loader) {
        finding_say(
            finding,
            "%s loaders of the class " NAME("%s") " are alive, and each keeps all its classes in metaspace.",
            grouped_count(loader_objects(run_up, loader)).text, spoken(loader->name).text);
        holding_explain(types, loader->name, finding);
    } else if (copied) {
        holding_explain(types, copied->name, finding);
    } else {
        finding_say(finding,
                    "The census shows no loaders piling up, so look for code that generates classes.");
    }
}

static void point_to_threads(const struct incident *incident, const struct resource_log *resources,
                             struct json_object *finding)
{
    if (name_is(incident->kind, "threads") && resources->peak_threads > 0)
        finding_say(finding, "The resource log saw up to %s threads.",
                    grouped_count(resources->peak_threads).text);
    finding_say(finding, NAME("threads.txt") " in the incident's archive shows what each thread was doing.");
}

const struct type *incidents_explain(const struct figures *figures, const struct types *types,
                                     const struct sites *sites, struct json_object *findings)
{
    const struct incident *incident = chief_incident(figures);
    if (!incident)
        return NULL;
    struct json_object *finding = findings_add(findings, "incident");
    tell_what_happened(incident, finding);
    bool has_census = types->census_count > 0 && types->run.number == incident->run_number;
    const struct type *culprit = NULL;
    if (has_census && name_is(incident->kind, "heap"))
        culprit = name_culprit(run_up_to(types, incident), finding);
    else if (has_census && name_is(incident->kind, "metaspace"))
        describe_loaders(run_up_to(types, incident), finding);
    else if (name_is(incident->kind, "threads") || name_is(incident->kind, "deadlock"))
        point_to_threads(incident, &figures->agent.resources, finding);
    if (culprit) {
        holding_explain(types, culprit->name, finding);
        leaks_name_allocator(sites, culprit->name, finding);
    }
    if (figures->agent.incident_count > 1)
        finding_say(finding, "There were %" PRIu64 " incidents; " NAME("lucidgc summary") " lists them.",
                    figures->agent.incident_count);
    return culprit;
}
