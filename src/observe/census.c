#include "observe/census.h"

#include "heap/heap.h"
#include "observe/reachable.h"
#include "observe/references.h"
#include "os/buffer.h"
#include "os/memory.h"
#include "policy/collector.h"
#include "trace/census.h"

#include <errno.h>

/* With a timer, the clock is read after so much allocation. */
#define TIMER_STEP_BYTES (64 * KIB)

enum {
    /* A type that fills half of the heap decides its size. */
    DEFAULT_ALERT_SHARE = 50,
    /* By chance, one type in 32 grows so often in a row. */
    DEFAULT_ALERT_GROWTH = 5,
};

struct class_tally {
    uint64_t objects;
    uint64_t bytes;
    uint64_t last_bytes;
    unsigned growing_censuses;
    bool is_over_share;
};

struct result {
    struct census_record record;
    struct buffer entries;
};

static struct {
    struct listener listener;
    const struct options *options;
    bool is_requested;
    unsigned requested_flags;
    uint64_t last_ns;

    uint64_t counting_id; /* of the cycle, from its roots until its end */
    bool is_counting;
    bool has_failed;
    bool has_counted; /* in this cycle */
    bool has_references;
    struct buffer tallies;
    size_t tally_count;
    struct result results[2];
    unsigned newest;
} census;

static struct class_tally *tallies(void)
{
    return census.tallies.data;
}

static void add(object_class class, size_t objects, size_t bytes)
{
    if (UNLIKELY(class >= census.tally_count)) {
        if (!buffer_reserve(&census.tallies, (class + 1) * sizeof(struct class_tally))) {
            census.has_failed = true;
            return;
        }
        census.tally_count = class + 1;
    }
    tallies()[class].objects += objects;
    tallies()[class].bytes += bytes;
}

static void stop_counting(void)
{
    if (census.is_counting)
        census_taker->end();
    census.is_counting = false;
}

static void clear_tallies(void)
{
    for (size_t i = 0; i < census.tally_count; i++)
        tallies()[i].objects = tallies()[i].bytes = 0;
    census.has_failed = false;
}

static bool wants_references(void)
{
    return census.options->census_references ||
           (census.is_requested && census.requested_flags & LGC_CENSUS_REFERENCES);
}

static void count_marked(void)
{
    clear_tallies();
    census.has_counted = census_taker->finish(add) && !census.has_failed;
    stop_counting();
    census.has_references = census.has_counted && wants_references() && references_count(census.counting_id);
}

static void add_object(const char *object, void *unused)
{
    (void)unused;
    add(class_of(object), 1, graph_door.object_bytes(object));
}

static void count_surveyed(struct survey *survey)
{
    clear_tallies();
    index_visit(&survey->index, add_object, NULL);
    census.has_counted = !census.has_failed;
    census.has_references =
        census.has_counted && wants_references() && references_count_surveyed(census.counting_id, survey);
}

/* Shell's method, since qsort may call malloc. */
static void sort_by_bytes(lgc_census_entry *entries, size_t count)
{
    for (size_t gap = count / 2; gap; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t i = gap; i < count; i++) {
            lgc_census_entry moved = entries[i];
            size_t place = i;
            for (; place >= gap && entries[place - gap].bytes < moved.bytes; place -= gap)
                entries[place] = entries[place - gap];
            entries[place] = moved;
        }
    }
}

static lgc_census_entry entry_of(object_class class, bool is_first)
{
    struct class_tally *tally = &tallies()[class];
    int64_t growth_bytes = is_first ? 0 : (int64_t)(tally->bytes - tally->last_bytes);
    tally->growing_censuses = growth_bytes > 0 ? tally->growing_censuses + 1 : 0;
    tally->last_bytes = tally->bytes;
    return (lgc_census_entry){class_name(class), tally->objects, tally->bytes, growth_bytes,
                              tally->growing_censuses};
}

static bool make_result(uint64_t time_ns)
{
    bool is_first = !census_last()->totals.cycle_id;
    struct result *result = &census.results[!census.newest];
    if (!buffer_reserve(&result->entries, census.tally_count * sizeof(lgc_census_entry)))
        return false;
    lgc_census_entry *entries = result->entries.data;
    struct census_record record = {{census.counting_id, time_ns, 0, 0}, entries, 0};
    for (object_class class = 0; class < census.tally_count; class ++) {
        entries[record.count] = entry_of(class, is_first);
        record.totals.objects += entries[record.count].objects;
        record.totals.bytes += entries[record.count].bytes;
        record.count += entries[record.count].objects != 0;
    }
    sort_by_bytes(entries, record.count);
    result->record = record;
    census.newest = !census.newest;
    return true;
}

static void alert(const struct cycle_record *cycle, size_t heap_bytes, lgc_alert kind, object_class class)
{
    const lgc_census_entry *entry = census_last()->entries;
    while (entry->name != class_name(class))
        entry++;
    events_emit((struct event){.type = EVENT_CENSUS_ALERT,
                               .cycle = cycle,
                               .alert = {census_last()->totals.cycle_id, kind, entry, heap_bytes}});
}

/* Each is raised once, and again only after it has ceased to hold. */
static void raise_alerts(const struct cycle_record *cycle)
{
    size_t heap_bytes = cycle ? cycle->after.capacity_bytes : heap_summary().capacity_bytes;
    unsigned share = census.options->alert_share ?: DEFAULT_ALERT_SHARE;
    for (object_class class = 0; class < census.tally_count; class ++) {
        struct class_tally *tally = &tallies()[class];
        bool was_over = tally->is_over_share;
        tally->is_over_share = tally->bytes * 100 > heap_bytes * share;
        if (tally->is_over_share && !was_over)
            alert(cycle, heap_bytes, LGC_ALERT_SHARE, class);
        if (tally->growing_censuses == (census.options->alert_growth ?: DEFAULT_ALERT_GROWTH))
            alert(cycle, heap_bytes, LGC_ALERT_GROWTH, class);
    }
}

/* `cycle` is NULL after a survey. */
static void report(const struct cycle_record *cycle, uint64_t time_ns)
{
    census.has_counted = false;
    if (!make_result(time_ns))
        return;
    census.last_ns = time_ns;
    events_emit((struct event){.type = EVENT_CENSUS, .cycle = cycle, .census = census_last()});
    if (census.has_references)
        events_emit(
            (struct event){.type = EVENT_TYPE_REFERENCES, .cycle = cycle, .references = references_last()});
    raise_alerts(cycle);
}

static void keep_timer_running(void)
{
    heap_lock();
    heap.timer_step_bytes = census.options->census_interval_ns ? TIMER_STEP_BYTES : 0;
    heap_ring_after(excess(heap.ring_at_bytes, heap.allocated_bytes));
    heap_unlock();
}

static bool begins_marking(const struct event *event)
{
    return event->type == EVENT_PHASE_START && event->phase == PHASE_ROOTS &&
           event->cycle->type != CYCLE_SCAVENGE && event->cycle->pause_count == 1;
}

static void on_event(const struct event *event)
{
    if (begins_marking(event) && (census.options->census || census.is_requested)) {
        census.counting_id = event->cycle->id;
        census.is_counting = true;
        census_taker->begin();
    }
    if (!event->cycle || event->cycle->id != census.counting_id)
        return;
    if (event->type == EVENT_MARKED && census.is_counting)
        count_marked();
    else if (event->type == EVENT_CYCLE_END ||
             (event->type == EVENT_PAUSE_END && !event->cycle->is_concurrent))
        stop_counting();
    else if (event->type == EVENT_PHASE_END && event->phase == PHASE_RECLAIM && census.has_counted)
        report(event->cycle, event->time_ns);
}

static void listen(void)
{
    if (!census.listener.notify) {
        census.listener.notify = on_event;
        events_listen(&census.listener);
    }
}

void census_review(const struct options *options)
{
    census.options = options;
    if (options->census)
        listen();
    keep_timer_running();
}

void census_request(unsigned flags)
{
    listen();
    census.is_requested = true;
    census.requested_flags = flags;
}

void census_withdraw_request(void)
{
    census.is_requested = false;
}

int census_survey(void)
{
    struct survey *survey = os_map(sizeof *survey);
    if (!survey)
        return ENOMEM;
    census.counting_id = ++collector.last_cycle_id;
    int error = reachable_inspect(survey, false, count_surveyed);
    os_unmap(survey, sizeof *survey);
    if (census.has_counted)
        report(NULL, events_now_ns());
    return error;
}

bool census_is_overdue(void)
{
    uint64_t interval_ns = census.options ? census.options->census_interval_ns : 0;
    uint64_t now_ns = interval_ns ? events_now_ns() : 0;
    if (!interval_ns || now_ns - census.last_ns < interval_ns)
        return false;
    /* Whether or not one can be taken. */
    census.last_ns = now_ns;
    return true;
}

size_t census_class_count(void)
{
    return census.has_counted ? census.tally_count : 0;
}

uint64_t census_counted_bytes(object_class class)
{
    return tallies()[class].bytes;
}

const struct census_record *census_last(void)
{
    return &census.results[census.newest].record;
}

const struct census_record *census_before_last(void)
{
    return &census.results[!census.newest].record;
}
