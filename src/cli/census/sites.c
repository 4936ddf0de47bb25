#include "cli/census/sites.h"

#include "cli/census/labels.h"
#include "cli/command.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    SOURCES = LIVE_SOURCE_SAMPLES + 1,
    /* Bounds the memory at 200 MB. Further sites count as one without a stack or a type. */
    MOST_SITES = 1024 * 1024,
};

/* The events of one time. They are numbered from 1. */
struct batch {
    uint64_t number;
    int64_t time_ns;
};

/* The last two batches are kept, by the parity of their numbers, because the last may be cut off. */
struct tracked_site {
    struct allocation_site site;
    struct {
        uint64_t batch_number;
        struct amount amount;
    } live[SOURCES][2];
};

struct sites_reading {
    const struct recorded_run *run;
    void *tree;
    size_t count;
    struct batches {
        struct batch last, previous;
        bool may_be_cut_off;
    } batches[SOURCES];
};

static int by_identity(const void *left, const void *right)
{
    const struct allocation_site *first = left, *second = right;
    if (first->stack != second->stack)
        return (uintptr_t)first->stack < (uintptr_t)second->stack ? -1 : 1;
    return ((uintptr_t)first->type > (uintptr_t)second->type) -
           ((uintptr_t)first->type < (uintptr_t)second->type);
}

static struct tracked_site *site_of(struct sites_reading *reading, const struct jfr_event *event,
                                    struct jfr_value class)
{
    const struct recorded_run *run = reading->run;
    struct allocation_site key = {.stack = stack_of(jfr_field(event->fields, "stackTrace"), run),
                                  .type = label_of_class(class, run)};
    struct tracked_site *const *known = tfind(&key, &reading->tree, by_identity);
    if (!known && reading->count >= MOST_SITES) {
        key.stack = stack_of((struct jfr_value){0}, run);
        key.type = label_of_class((struct jfr_value){0}, run);
        known = tfind(&key, &reading->tree, by_identity);
    }
    if (known)
        return *known;
    struct tracked_site *tracked = allocated(1, sizeof *tracked);
    tracked->site = key;
    if (!tsearch(tracked, &reading->tree, by_identity))
        fail(STATUS_FAILED, "out of memory");
    reading->count++;
    return tracked;
}

static void add_live(struct sites_reading *reading, enum live_source source, const struct jfr_event *event,
                     struct jfr_value class, struct amount amount)
{
    struct batches *batches = &reading->batches[source];
    if (batches->last.number && event->end_ns < batches->last.time_ns)
        return;
    if (!batches->last.number || event->end_ns > batches->last.time_ns) {
        batches->previous = batches->last;
        batches->last = (struct batch){batches->last.number + 1, event->end_ns};
    }
    batches->may_be_cut_off = reading->run->is_cut_off;
    uint64_t number = batches->last.number;
    struct tracked_site *tracked = site_of(reading, event, class);
    if (tracked->live[source][number % 2].batch_number != number)
        tracked->live[source][number % 2].amount = (struct amount){0};
    tracked->live[source][number % 2].batch_number = number;
    amount_add(&tracked->live[source][number % 2].amount, amount);
}

static void on_live_site(void *context, const struct jfr_event *event)
{
    struct sites *sites = context;
    add_live(sites->reading, LIVE_SOURCE_ESTIMATES, event, jfr_field(event->fields, "objectClass"),
             (struct amount){event_amount(event->fields, "objects"), event_amount(event->fields, "size")});
}

static void on_old_object(void *context, const struct jfr_event *event)
{
    struct sites *sites = context;
    add_live(sites->reading, LIVE_SOURCE_SAMPLES, event,
             jfr_field(jfr_field(event->fields, "object"), "type"),
             (struct amount){1, event_amount(event->fields, "objectSize")});
}

static void on_allocation(void *context, const struct jfr_event *event)
{
    struct sites *sites = context;
    struct allocation_site *site =
        &site_of(sites->reading, event, jfr_field(event->fields, "objectClass"))->site;
    site->allocated_bytes = bounded_sum(site->allocated_bytes, event_amount(event->fields, "weight"));
}

static struct batch last_whole_batch(const struct sites_reading *reading, enum live_source source)
{
    const struct batches *batches = &reading->batches[source];
    return batches->may_be_cut_off ? batches->previous : batches->last;
}

static void collect(const void *node, VISIT visit, void *context)
{
    if (visit != postorder && visit != leaf)
        return;
    struct sites *sites = context;
    const struct tracked_site *tracked = *(const struct tracked_site *const *)node;
    struct allocation_site site = tracked->site;
    uint64_t number = last_whole_batch(sites->reading, sites->source).number;
    if (tracked->live[sites->source][number % 2].batch_number == number)
        site.live = tracked->live[sites->source][number % 2].amount;
    if (!site.live.objects && !site.live.bytes && !site.allocated_bytes)
        return;
    sites->all[sites->count++] = site;
    amount_add(&sites->live, site.live);
    sites->allocated_bytes = bounded_sum(sites->allocated_bytes, site.allocated_bytes);
}

static int descending(int64_t first, int64_t second)
{
    return (first < second) - (first > second);
}

static int by_live_bytes(const void *left, const void *right)
{
    const struct allocation_site *first = left, *second = right;
    int order = descending(first->live.bytes, second->live.bytes);
    order = order ? order : descending(first->live.objects, second->live.objects);
    order = order ? order : descending(first->allocated_bytes, second->allocated_bytes);
    return order ? order : strcmp(first->type, second->type);
}

static void on_run_end(void *context)
{
    struct sites *sites = context;
    struct sites_reading *reading = sites->reading;
    if (!reading->count)
        return;
    enum live_source source = last_whole_batch(reading, LIVE_SOURCE_ESTIMATES).number ? LIVE_SOURCE_ESTIMATES
                              : last_whole_batch(reading, LIVE_SOURCE_SAMPLES).number ? LIVE_SOURCE_SAMPLES
                                                                                      : LIVE_SOURCE_NONE;
    *sites = (struct sites){
        .run = *reading->run,
        .source = source,
        .time_ns = last_whole_batch(reading, source).time_ns,
        .all = resized(sites->all, reading->count, sizeof *sites->all),
        .reading = reading,
    };
    twalk_r(reading->tree, collect, sites);
    qsort(sites->all, sites->count, sizeof *sites->all, by_live_bytes);
    tdestroy(reading->tree, free);
    *reading = (struct sites_reading){.run = reading->run};
}

struct sites *sites_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"lucidgc.LiveSite", on_live_site},
        {"jdk.OldObjectSample", on_old_object},
        {"jdk.ObjectAllocationSample", on_allocation},
        {0},
    };
    struct sites *sites = allocated(1, sizeof *sites);
    sites->reading = allocated(1, sizeof *sites->reading);
    sites->reading->run = recording_run(recording);
    recording_listen(recording, handlers, on_run_end, sites);
    return sites;
}

void sites_free(struct sites *sites)
{
    free(sites->all);
    free(sites->reading);
    free(sites);
}
