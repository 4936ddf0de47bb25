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
    int64_t pending_event_count;
    int pending_tag;
    bool may_be_cut_off;
};

static size_t add_type(struct types *types, const char *name)
{
    struct types_reading *reading = types->reading;
    if (types->count == reading->type_capacity) {
        reading->type_capacity = 2 * reading->type_capacity + 1;
        types->all = resized(types->all, reading->type_capacity, sizeof *types->all);
        reading->pending.amounts =
            resized(reading->pending.amounts, reading->type_capacity, sizeof(struct amount));
    }
    types->all[types->count] = (struct type){.name = name, .index = types->count};
    reading->pending.amounts[types->count] = (struct amount){0};
    return reading->pending.type_count = ++types->count;
}

/* NULL when there are too many types. */
static struct amount *pending_amount(struct types *types, const char *name)
{
    struct types_reading *reading = types->reading;
    size_t number = label_number(name);
    if (number >= reading->place_count) {
        size_t count = 2 * number + 1;
        reading->places = resized(reading->places, count, sizeof *reading->places);
        memset(reading->places + reading->place_count, 0, (count - reading->place_count) * sizeof(uint32_t));
        reading->place_count = count;
    }
    if (!reading->places[number] && types->count < MOST_TYPES)
        reading->places[number] = (uint32_t)add_type(types, name);
    return reading->places[number] ? &reading->pending.amounts[reading->places[number] - 1] : NULL;
}

static void drop_pending(struct types_reading *reading)
{
    if (reading->pending.type_count)
        memset(reading->pending.amounts, 0, reading->pending.type_count * sizeof(struct amount));
    reading->pending.total = (struct amount){0};
    reading->pending_event_count = 0;
}

static void forget_earlier_run(struct types *types)
{
    types->census_count = 0;
    types->alerts.count = 0;
    history_clear(&types->history);
    references_clear(&types->references);
    for (size_t index = 0; index < sizeof types->wanted / sizeof *types->wanted; index++)
        types->wanted[index].is_found = false;
}

static void accept_pending(struct types *types)
{
    const struct census *census = &types->reading->pending;
    if (types->run.number != types->reading->run->number)
        forget_earlier_run(types);
    types->run = *types->reading->run;
    for (size_t index = 0; index < sizeof types->wanted / sizeof *types->wanted; index++)
        if (types->wanted[index].gc_id == census->gc_id) {
            census_copy(&types->wanted[index].census, census);
            types->wanted[index].is_found = true;
        }
    types->census_count++;
    history_add(&types->history, census);
}

/* A JVM does not mark the end of a census. Ours does, so one that ends in any other way is not whole. */
static void end_unmarked(struct types *types, bool is_whole)
{
    if (is_whole && types->reading->pending_event_count && types->reading->run->runtime != RUNTIME_LUCIDGC)
        accept_pending(types);
    drop_pending(types->reading);
}

static void follow_batch(struct types *types, const struct jfr_event *event)
{
    struct types_reading *reading = types->reading;
    int64_t gc_id = bounded_sum(0, event_amount(event->fields, "gcId"));
    /* JDK 17 gives each event of a census a time of its own. */
    bool is_later = reading->run->runtime == RUNTIME_LUCIDGC && event->start_ns != reading->pending.time_ns;
    if (reading->pending_event_count && (gc_id != reading->pending.gc_id || is_later))
        end_unmarked(types, true);
    if (!reading->pending_event_count) {
        reading->pending_tag = event->tag;
        reading->pending.gc_id = gc_id;
        reading->pending.time_ns = event->start_ns;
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
    struct amount *sum =
        pending_amount(types, label_of_class(jfr_field(event->fields, "objectClass"), reading->run));
    if (sum)
        amount_add(sum, amount);
    amount_add(&reading->pending.total, amount);
    reading->pending_event_count++;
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
        references_add(&types->references, event, types->reading->run);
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
    if (!is_run_of_censuses(types))
        return;
    types->run = *types->reading->run;
    references_finish(&types->references);
    describe_types(types);
}

struct types *types_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"jdk.ObjectCountAfterGC", on_count},    {"jdk.ObjectCount", on_count},
        {"lucidgc.Census", on_census},           {"lucidgc.CensusAlert", on_alert},
        {"lucidgc.TypeReference", on_reference}, {0},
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

void types_start_from(struct types *types, const struct types *earlier)
{
    struct census *first = &types->reading->pending, last = {0};
    for (const struct type *type = earlier->all; type < earlier->all + earlier->count; type++) {
        struct amount *amount = pending_amount(types, type->name);
        if (amount)
            *amount = type->last;
    }
    census_copy(&last, types_last(types));
    first->gc_id = types_last(earlier)->gc_id;
    first->time_ns =
        types_last(earlier)->time_ns < last.time_ns ? types_last(earlier)->time_ns : last.time_ns;
    first->total = types_last(earlier)->total;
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
    return order ? order : strcmp(first->name, second->name);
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
