#include "cli/census/types.h"

#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds the history at 256 MB. Further types count in the totals only. */
    MOST_TYPES = 65536,
};

struct types_reading {
    const struct recorded_run *run;
    uint32_t *places; /* by the number of a label: its type's index plus one, or 0 */
    size_t place_count;
    size_t type_capacity;
    /* The events of one cycle, while more of them may come. */
    struct census pending;
    struct definitions pending_definitions;
    int64_t pending_event_count;
    int pending_tag;
    bool may_be_cut_off;
    struct circumstances announced; /* by the agent, just before its counts */
};

static size_t add_type(struct types *types, struct type type)
{
    struct types_reading *reading = types->reading;
    if (types->count == reading->type_capacity) {
        reading->type_capacity = 2 * reading->type_capacity + 1;
        types->all = resized(types->all, reading->type_capacity, sizeof *types->all);
        reading->pending.amounts =
            resized(reading->pending.amounts, reading->type_capacity, sizeof(struct amount));
    }
    type.index = types->count;
    types->all[types->count] = type;
    reading->pending.amounts[types->count] = (struct amount){0};
    return reading->pending.type_count = ++types->count;
}

/* NULL when there are too many types. */
static struct amount *pending_amount(struct types *types, const char *name, const char *loader)
{
    struct types_reading *reading = types->reading;
    const char *key = loader ? label_of_pair(name, loader) : name;
    size_t number = label_number(key);
    if (number >= reading->place_count) {
        size_t count = 2 * number + 1;
        reading->places = resized(reading->places, count, sizeof *reading->places);
        memset(reading->places + reading->place_count, 0, (count - reading->place_count) * sizeof(uint32_t));
        reading->place_count = count;
    }
    if (!reading->places[number] && types->count < MOST_TYPES)
        reading->places[number] =
            (uint32_t)add_type(types, (struct type){.name = name, .loader = loader, .key = key});
    return reading->places[number] ? &reading->pending.amounts[reading->places[number] - 1] : NULL;
}

static void drop_pending(struct types_reading *reading)
{
    if (reading->pending.type_count)
        memset(reading->pending.amounts, 0, reading->pending.type_count * sizeof(struct amount));
    reading->pending.total = (struct amount){0};
    reading->pending_definitions.count = 0;
    reading->pending_event_count = 0;
}

static void forget_earlier_run(struct types *types)
{
    types->census_count = 0;
    types->alerts.count = 0;
    types->holders.count = 0;
    types->holders.is_path_open = false;
    history_clear(&types->history);
    references_clear(&types->references);
    for (size_t index = 0; index < sizeof types->wanted / sizeof *types->wanted; index++)
        types->wanted[index].is_found = false;
}

static void accept_pending(struct types *types)
{
    const struct census *census = &types->reading->pending;
    const struct definitions *definitions = &types->reading->pending_definitions;
    if (types->run.number != types->reading->run->number)
        forget_earlier_run(types);
    types->run = *types->reading->run;
    for (size_t index = 0; index < sizeof types->wanted / sizeof *types->wanted; index++)
        if (types->wanted[index].gc_id == census->gc_id) {
            census_copy(&types->wanted[index].census, census);
            definitions_copy(&types->wanted[index].definitions, definitions);
            types->wanted[index].is_found = true;
        }
    if (!types->census_count || census->time_ns < types_first(types)->time_ns)
        definitions_copy(&types->first_definitions, definitions);
    if (!types->census_count || census->time_ns >= types_last(types)->time_ns)
        definitions_copy(&types->last_definitions, definitions);
    types->census_count++;
    history_add(&types->history, census);
}

/* A JVM's own recorder does not mark the end of a census. */
static bool marks_censuses(const struct recorded_run *run)
{
    return run->runtime == RUNTIME_LUCIDGC || run->runtime == RUNTIME_AGENT;
}

static void end_unmarked(struct types *types, bool is_whole)
{
    if (is_whole && types->reading->pending_event_count && !marks_censuses(types->reading->run))
        accept_pending(types);
    drop_pending(types->reading);
}

static void follow_batch(struct types *types, const struct jfr_event *event)
{
    struct types_reading *reading = types->reading;
    int64_t gc_id = bounded_sum(0, event_amount(event->fields, "gcId"));
    /* JDK 17 gives each event of a census a time of its own. */
    bool is_later = marks_censuses(reading->run) && event->start_ns != reading->pending.time_ns;
    if (reading->pending_event_count && (gc_id != reading->pending.gc_id || is_later))
        end_unmarked(types, true);
    if (!reading->pending_event_count) {
        reading->pending_tag = event->tag;
        reading->pending.gc_id = gc_id;
        reading->pending.time_ns = event->start_ns;
        reading->pending.circumstances = reading->announced;
    }
    reading->may_be_cut_off = reading->run->is_cut_off;
}

static void on_count(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    struct types_reading *reading = types->reading;
    follow_batch(types, event);
    /* A JVM may write one census as both kinds of event. */
    if (event->tag != reading->pending_tag)
        return;
    struct amount amount = {event_amount(event->fields, "count"), event_amount(event->fields, "totalSize")};
    struct jfr_value class = jfr_field(event->fields, "objectClass");
    struct definition definition = {
        label_of_class(class, reading->run), label_of_loader(class, reading->run), {0}};
    amount_add(&definition.amount, amount);
    if (definition.loader)
        definitions_add(&reading->pending_definitions, definition);
    struct amount *sum =
        pending_amount(types, definition.name, types->are_by_loader ? definition.loader : NULL);
    if (sum)
        amount_add(sum, amount);
    amount_add(&reading->pending.total, amount);
    reading->pending_event_count++;
}

static void on_announcement(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    drop_pending(types->reading);
    types->reading->announced = circumstances_of(event);
}

static void on_census(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    follow_batch(types, event);
    if (types->reading->pending_event_count == event_amount(event->fields, "types"))
        accept_pending(types);
    drop_pending(types->reading);
}

static bool is_run_of_censuses(const struct types *types)
{
    return types->run.number == types->reading->run->number;
}

static void on_alert(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    if (is_run_of_censuses(types))
        alerts_add(&types->alerts, event, types->reading->run);
}

static void on_reference(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    if (is_run_of_censuses(types))
        references_add(&types->references, event, types->reading->run,
                       types->reading->announced.has_estimated_references);
}

static void on_holder(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    if (is_run_of_censuses(types))
        holders_add(&types->holders, event, types->reading->run);
}

static void on_discarded(void *context, const struct jfr_event *event)
{
    struct types *types = context;
    if (is_run_of_censuses(types))
        types->history.censuses[types->history.count - 1].circumstances.discarded_count =
            event_amount(event->fields, "discarded");
}

static void describe_types(struct types *types)
{
    for (struct type *type = types->all; type < types->all + types->count; type++) {
        type->first = census_amount(types_first(types), type->index);
        type->last = census_amount(types_last(types), type->index);
        type->growth = trend_of(&types->history, type->index);
    }
}

static void on_run_end(void *context)
{
    struct types *types = context;
    end_unmarked(types, !types->reading->may_be_cut_off);
    types->runtime = types->reading->run->runtime;
    types->reading->announced = (struct circumstances){0};
    if (!is_run_of_censuses(types))
        return;
    types->run = *types->reading->run;
    references_finish(&types->references);
    definitions_finish(&types->first_definitions);
    definitions_finish(&types->last_definitions);
    definitions_finish(&types->wanted[0].definitions);
    definitions_finish(&types->wanted[1].definitions);
    describe_types(types);
}

struct types *types_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"jdk.ObjectCountAfterGC", on_count},
        {"jdk.ObjectCount", on_count},
        {"lucidgc.Census", on_census},
        {"lucidgc.CensusAlert", on_alert},
        {"lucidgc.TypeReference", on_reference},
        {"lucidgc.JvmCensus", on_announcement},
        {"lucidgc.Holder", on_holder},
        {"lucidgc.CensusDiscarded", on_discarded},
        {0},
    };
    struct types *types = allocated(1, sizeof *types);
    types->wanted[0].gc_id = types->wanted[1].gc_id = JFR_ABSENT;
    types->reading = allocated(1, sizeof *types->reading);
    types->reading->run = recording_run(recording);
    recording_listen(recording, handlers, on_run_end, types);
    return types;
}

void types_free(struct types *types)
{
    forget_earlier_run(types);
    census_clear(&types->wanted[0].census);
    census_clear(&types->wanted[1].census);
    census_clear(&types->reading->pending);
    definitions_clear(&types->wanted[0].definitions);
    definitions_clear(&types->wanted[1].definitions);
    definitions_clear(&types->first_definitions);
    definitions_clear(&types->last_definitions);
    definitions_clear(&types->reading->pending_definitions);
    free(types->reading->places);
    free(types->reading);
    free(types->all);
    free(types);
}

const struct census *types_first(const struct types *types)
{
    return &types->history.censuses[0];
}

const struct census *types_last(const struct types *types)
{
    return &types->history.censuses[types->history.count - 1];
}

const struct definitions *types_definitions(const struct types *types, const struct census *census)
{
    static const struct definitions none;
    for (size_t index = 0; index < sizeof types->wanted / sizeof *types->wanted; index++)
        if (census == &types->wanted[index].census)
            return &types->wanted[index].definitions;
    return census == types_last(types)    ? &types->last_definitions
           : census == types_first(types) ? &types->first_definitions
                                          : &none;
}

void types_start_from(struct types *types, const struct types *earlier)
{
    struct census *first = &types->reading->pending, last = {0};
    for (const struct type *type = earlier->all; type < earlier->all + earlier->count; type++) {
        struct amount *amount = pending_amount(types, type->name, type->loader);
        if (amount)
            *amount = type->last;
    }
    census_copy(&last, types_last(types));
    first->gc_id = types_last(earlier)->gc_id;
    first->time_ns =
        types_last(earlier)->time_ns < last.time_ns ? types_last(earlier)->time_ns : last.time_ns;
    first->total = types_last(earlier)->total;
    first->circumstances = types_last(earlier)->circumstances;
    definitions_copy(&types->first_definitions, &earlier->last_definitions);
    history_clear(&types->history);
    history_add(&types->history, first);
    history_add(&types->history, &last);
    types->census_count = types->history.count;
    describe_types(types);
    drop_pending(types->reading);
    census_clear(&last);
}

static int descending(int64_t first, int64_t second)
{
    return (first < second) - (first > second);
}

static int by_order(const void *left, const void *right, void *context)
{
    const struct type *first = *(const struct type *const *)left,
                      *second = *(const struct type *const *)right;
    enum type_order wanted = *(const enum type_order *)context;
    int order = wanted == ORDER_GROWTH  ? descending(first->growth.bytes, second->growth.bytes)
                : wanted == ORDER_COUNT ? descending(first->last.objects, second->last.objects)
                                        : 0;
    order = order ? order : descending(first->last.bytes, second->last.bytes);
    return order ? order : strcmp(first->name, second->name) ?: strcmp(first->loader ?: "", second->loader ?: "");
}

const struct type **types_ranked(const struct types *types, enum type_order order)
{
    const struct type **ranked = allocated(types->count + 1, sizeof(const struct type *));
    size_t count = 0;
    for (size_t index = 0; index < types->count; index++) {
        const struct type *type = &types->all[index];
        if (type->last.objects || type->last.bytes || type->growth.bytes > 0)
            ranked[count++] = type;
    }
    qsort_r(ranked, count, sizeof(const struct type *), by_order, &order);
    return ranked;
}
