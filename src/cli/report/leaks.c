#include "cli/report/leaks.h"

#include "cli/census/java_names.h"
#include "cli/command.h"
#include "cli/reading/quantities.h"
#include "cli/report/findings.h"
#include "cli/report/holding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Fewer cannot tell growth from a program's start. */
    FEWEST_CENSUSES = 4,
    /* Less is what a runtime gathers as it warms up. */
    LEAST_GROWTH_BYTES = 512 * 1024,
    /* Growth of less than this share of the live heap is mentioned, but not called a leak. */
    LEAST_GROWTH_PERCENT = 2,
    /* Of the maximum. Censuses of a heap that stays so full show no growth, whatever filled it. */
    FULL_PERCENT = 80,
    /* A container, its links and their payload. */
    MOST_LEAKS = 3,
    /* Sites come largest first, so the function that leads has one among the first so many. */
    MOST_SITES_TRIED = 32,
};

static const struct type **suspects_ranked(const struct types *types, enum type_order order)
{
    const struct type **ranked = types_ranked(types, order);
    size_t count = 0;
    for (const struct type **each = ranked; *each; each++)
        if (types->run.runtime == RUNTIME_LUCIDGC || java_name_can_leak((*each)->name))
            ranked[count++] = *each;
    ranked[count] = NULL;
    return ranked;
}

static const struct census *peak_of(const struct types *types, const struct type *type)
{
    const struct census *peak = types_first(types);
    for (const struct census *each = peak; each <= types_last(types); each++)
        if (census_amount(each, type->index).bytes >= census_amount(peak, type->index).bytes)
            peak = each;
    return peak;
}

/* Over the later half of the censuses, if all but one of them add to it. The trend goes by time, and so
 * misses a leak in a program that stood idle for long. */
static int64_t rise_by_census(const struct history *history, const struct type *type)
{
    size_t steps = history->count / 2, rising_steps = 0;
    if (steps < FEWEST_CENSUSES)
        return 0;
    const struct census *last = &history->censuses[history->count - 1];
    for (const struct census *each = last - steps; each < last; each++)
        rising_steps += census_amount(each + 1, type->index).bytes > census_amount(each, type->index).bytes;
    return rising_steps + 1 < steps ? 0 : type->last.bytes - census_amount(last - steps, type->index).bytes;
}

static bool is_leak(const struct types *types, const struct type *type)
{
    int64_t rise_bytes = rise_by_census(&types->history, type);
    int64_t growth_bytes = rise_bytes > type->growth.bytes ? rise_bytes : type->growth.bytes;
    return types->census_count >= FEWEST_CENSUSES && growth_bytes >= LEAST_GROWTH_BYTES &&
           growth_bytes >= peak_of(types, type)->total.bytes / 100 * LEAST_GROWTH_PERCENT;
}

static const struct frame *allocating_frame(const struct allocation_site *site)
{
    return &site->stack->frames[stack_allocating_frame(site->stack)];
}

static bool is_of_type(const struct allocation_site *site, const char *type)
{
    return site->type == type && site->stack->count > 0;
}

/* A site's weight. Before JDK 21 a JVM gives no sizes, and a process that is killed early has no live totals.
 */
enum measure {
    LIVE_BYTES,
    LIVE_OBJECTS,
    ALLOCATED_BYTES
};

/* Of the sites of the type that have the function of `frame`, or of all if that is NULL. */
static double weight_of(const struct sites *sites, const char *type, const struct frame *frame,
                        enum measure measure)
{
    double weight = 0;
    for (const struct allocation_site *site = sites->all; site < sites->all + sites->count; site++)
        if (is_of_type(site, type) && (!frame || (allocating_frame(site)->function == frame->function &&
                                                  allocating_frame(site)->module == frame->module)))
            weight +=
                (double)(int64_t[]){site->live.bytes, site->live.objects, site->allocated_bytes}[measure];
    return weight;
}

static void describe_site(const struct allocation_site *site, double share, enum measure measure,
                          struct json_object *finding)
{
    size_t index = stack_allocating_frame(site->stack);
    const struct frame *frame = allocating_frame(site);
    char *function = stack_function_name(site->stack, index);
    char *place = frame->file && frame->line
                      ? formatted(" at %s:%" PRId64, spoken(basename(frame->file)).text, frame->line)
                      : formatted("%s", "");
    char *caller = stack_function_name(site->stack, index + 1);
    bool has_named_caller = index + 1 < site->stack->count && strncmp(frame[1].function, "0x", 2) != 0;
    char *origin =
        has_named_caller ? formatted(", called from " NAME("%s"), spoken(caller).text) : formatted("%s", "");
    finding_say(finding, "By the samples, %.0f%% of %s allocated by " NAME("%s") "%s%s.", 100 * share,
                measure == ALLOCATED_BYTES ? "this type, live or dead, was" : "it was", spoken(function).text,
                place, origin);
    free(function);
    free(place);
    free(caller);
    free(origin);
}

void leaks_name_allocator(const struct sites *sites, const char *type, struct json_object *finding)
{
    enum measure measure = LIVE_BYTES;
    while (measure < ALLOCATED_BYTES && weight_of(sites, type, NULL, measure) == 0)
        measure++;
    const struct allocation_site *best = NULL;
    double best_weight = 0;
    for (size_t index = 0, tried = 0; index < sites->count && tried < MOST_SITES_TRIED; index++) {
        const struct allocation_site *site = &sites->all[index];
        if (!is_of_type(site, type))
            continue;
        tried++;
        double weight = weight_of(sites, type, allocating_frame(site), measure);
        if (weight > best_weight) {
            best = site;
            best_weight = weight;
        }
    }
    if (best)
        describe_site(best, best_weight / weight_of(sites, type, NULL, measure), measure, finding);
}

static void explain(const struct types *types, const struct type *type, const struct sites *sites,
                    struct keepers *keepers, struct json_object *finding)
{
    holding_explain(types, type->name, finding);
    leaks_name_allocator(sites, type->name, finding);
    if (keepers)
        keepers_explain(keepers, type->name, type->last.bytes, finding);
}

static void describe_leak(const struct types *types, const struct type *type, const struct sites *sites,
                          struct keepers *keepers, struct json_object *finding)
{
    const struct census *peak = peak_of(types, type);
    int64_t peak_bytes = census_amount(peak, type->index).bytes;
    finding_say(
        finding,
        "The type " NAME("%s") " keeps growing: from %s to %s in %s, which is %.0f%% of the live heap.",
        spoken(type->name).text, readable_size((double)type->first.bytes).text,
        readable_size((double)peak_bytes).text,
        readable_time((double)(peak->time_ns - types_first(types)->time_ns)).text,
        100 * (double)peak_bytes / (double)peak->total.bytes);
    if (type->last.bytes < peak_bytes / 2) {
        finding_say(finding,
                    "By the last census only %s was left. To learn who held it, take a %s while it grows.",
                    readable_size((double)type->last.bytes).text,
                    types->run.runtime == RUNTIME_AGENT ? "census with --references" : "dump");
        return;
    }
    explain(types, type, sites, keepers, finding);
}

/* A generational heap can fill up with a leak between two censuses, so this is told as fully as a leak is. */
static void describe_largest(const struct types *types, const struct sites *sites, struct keepers *keepers,
                             struct json_object *finding)
{
    const struct type **ranked = suspects_ranked(types, ORDER_SIZE);
    const struct type *largest = ranked[0];
    free(ranked);
    if (!largest)
        return;
    finding_say(finding, "Of %s live in the last census, the largest type is " NAME("%s") ", with %s.",
                readable_size((double)types_last(types)->total.bytes).text, spoken(largest->name).text,
                readable_size((double)largest->last.bytes).text);
    if (largest->last.bytes >= LEAST_GROWTH_BYTES)
        explain(types, largest, sites, keepers, finding);
}

/* Returns the finding. */
static struct json_object *describe_no_leak(const struct types *types, const struct type *fastest,
                                            bool is_heap_growing, struct json_object *findings)
{
    bool can_tell = types->census_count >= FEWEST_CENSUSES;
    int64_t maximum_bytes = types_last(types)->circumstances.heap_maximum_bytes;
    bool is_full = maximum_bytes > 0 && types_last(types)->total.bytes >= maximum_bytes / 100 * FULL_PERCENT;
    struct json_object *finding =
        findings_add(findings, can_tell && !is_heap_growing && !is_full ? "healthy" : "note");
    if (is_full)
        finding_say(finding,
                    "Live objects nearly fill the heap's maximum of %s, but the censuses do not show it "
                    "filling up. With --census-interval 1m they begin earlier.",
                    readable_size((double)maximum_bytes).text);
    else if (!can_tell)
        finding_say(finding,
                    "With only %" PRIu64
                    " census%s it is too early to tell a leak. Run the program for longer%s.",
                    types->census_count, types->census_count == 1 ? "" : "es",
                    types->run.runtime == RUNTIME_AGENT     ? ", or add --census-interval 1m"
                    : types->run.runtime == RUNTIME_LUCIDGC ? ", or add --census-interval 1s"
                                                            : "");
    else if (is_heap_growing)
        finding_say(finding, "The live heap grows, but no single type accounts for much of that.");
    else if (fastest && fastest->growth.bytes > 0)
        finding_say(finding,
                    "No leak shows in %" PRIu64
                    " censuses. The most that a type grew steadily is %s, for " NAME("%s") ".",
                    types->census_count, readable_size((double)fastest->growth.bytes).text,
                    spoken(fastest->name).text);
    else
        finding_say(finding, "No leak shows in %" PRIu64 " censuses: no type keeps growing.",
                    types->census_count);
    return finding;
}

void leaks_find(const struct types *types, const struct sites *sites, struct keepers *keepers,
                bool is_heap_growing, const struct type *blamed, struct json_object *findings)
{
    const struct type **ranked = suspects_ranked(types, ORDER_GROWTH);
    size_t count = blamed != NULL;
    for (const struct type **each = ranked; *each && count < MOST_LEAKS; each++)
        if (*each != blamed && is_leak(types, *each)) {
            describe_leak(types, *each, sites, keepers, findings_add(findings, "leak"));
            count++;
        }
    if (count == 0)
        describe_largest(types, sites, keepers,
                         describe_no_leak(types, ranked[0], is_heap_growing, findings));
    free(ranked);
}
