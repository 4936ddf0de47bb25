#include "observe/sites.h"

#include "formats/intern.h"
#include "observe/sites_calibration.h"
#include "observe/sites_stacks.h"
#include "os/clock.h"
#include "policy/sampler.h"
#include "trace/classes.h"
#include "trace/marker.h"

/* Without cycles, new samples wait for at most so long, or until they are MOST_UNREPORTED. */
#define LONGEST_WAIT_NS (2 * NS_PER_S)
/* The time between two live batches doubles, so a short run has a recent one and a long run has few. */
#define FIRST_BATCH_GAP_NS (50 * NS_PER_MS)
#define LONGEST_BATCH_GAP_NS (10 * NS_PER_S)

enum {
    MOST_UNREPORTED = 1024,
    /* About 5 MB. Later ones have no type, and beyond twice as many no stack either. */
    MOST_TYPED_SITES = 1 << 16,
    /* As in the JVM. */
    MOST_LIVE_SAMPLES_SHOWN = 256,
    /* A large sample may stand for 1.3 objects. */
    PARTS_PER_OBJECT = 256,
};

struct site_key {
    uint32_t stack;
    object_class class;
};

struct estimate {
    uint64_t object_parts;
    uint64_t bytes;
};

struct site_totals {
    struct estimate allocated;
    struct estimate live; /* as of count_live */
};

static struct {
    struct listener listener;
    size_t interval_bytes;
    struct intern_table table;
    uint32_t last_resort; /* the site of samples for which there is no room */
    bool is_calling_out;  /* to the program, whose allocations are then not sampled */
    bool is_in_pause;
    bool has_reviewed; /* in this pause */
    bool has_seen_all; /* it began before the first allocation */
    size_t reporting_count;
    uint64_t global_cycle_id; /* the last that has shown which samples are alive */
    uint64_t batch_due_ns;
    uint64_t batch_gap_ns;
} sites = {.table.value_bytes = sizeof(struct site_totals)};

static struct site_totals *totals_of(uint32_t site)
{
    return intern_value(&sites.table, site);
}

static struct site_key key_of(uint32_t site)
{
    return *(const struct site_key *)intern_key(&sites.table, site);
}

static uint32_t find_site(struct site_key key, size_t most_sites)
{
    return intern_find(&sites.table, &key, sizeof key, sites.table.count < most_sites);
}

static object_class class_of_site(uint32_t site)
{
    return site ? key_of(site).class : CLASS_LIMIT;
}

static void add_sample(struct estimate *estimate, const struct sample *sample, size_t weight_bytes)
{
    estimate->object_parts += weight_bytes * PARTS_PER_OBJECT / sample->bytes;
    estimate->bytes += weight_bytes;
}

static object_class class_of_sample(const struct sample *sample)
{
    /* A free that could not get the lock has gone unnoticed. */
    if (!sampler.survivor && cell_around(sample->object) != sample->object)
        return CLASS_OTHER;
    bool was_calling_out = sites.is_calling_out;
    sites.is_calling_out = true;
    object_class class = class_of(sample->object);
    sites.is_calling_out = was_calling_out;
    return class;
}

/* An object of Boehm's shows its type only once the program has written it, so this is put off. */
static void name_sample(struct sample *sample)
{
    if (sample->site)
        return;
    sample->site = find_site((struct site_key){sample->stack, class_of_sample(sample)}, MOST_TYPED_SITES)
                       ?: find_site((struct site_key){sample->stack, CLASS_OTHER}, (size_t)2 * MOST_TYPED_SITES)
                              ?: sites.last_resort;
    if (!sample->is_inherited)
        add_sample(&totals_of(sample->site)->allocated, sample, sample->weight_bytes);
}

static void name_samples_before(size_t end)
{
    for (size_t index = samples.reported_count; index < end; index++)
        name_sample(sample_at(index));
}

static void show_sample(const struct sample *sample, const struct sites_reader *reader, bool is_live)
{
    struct site_key key = key_of(sample->site);
    struct site_sample shown = {sample->time_ns,      (uintptr_t)sample->object, sample->bytes,
                                sample->weight_bytes, sample->heap_used_bytes,   class_name(key.class),
                                sample->thread_id,    sample->thread_serial};
    (is_live ? reader->live : reader->allocated)(&shown, site_stack_find(key.stack), reader->context);
}

static void read_new_samples(const struct sites_reader *reader)
{
    for (size_t index = samples.reported_count; index < sites.reporting_count; index++)
        if (!sample_at(index)->is_inherited)
            show_sample(sample_at(index), reader, false);
}

static void emit(void (*read)(const struct sites_reader *reader), const struct cycle_record *cycle)
{
    struct sites_record record = {sites.global_cycle_id, read, site_stack_list};
    events_emit((struct event){.type = EVENT_SITES, .cycle = cycle, .sites = &record});
}

static void report_samples_before(size_t end, const struct cycle_record *cycle)
{
    name_samples_before(end);
    sites.reporting_count = end;
    if (end > samples.reported_count)
        emit(read_new_samples, cycle);
    samples.reported_count = max_size(samples.reported_count, min_size(end, samples.count));
    samples_pack();
}

static void count_live(void)
{
    name_samples_before(samples.count);
    for (uint32_t site = 0; (site = intern_next(&sites.table, site));)
        totals_of(site)->live = (struct estimate){0};
    for (const struct sample *each = sample_at(0); each < sample_at(samples.count); each++)
        if (each->object)
            add_sample(&totals_of(each->site)->live, each, each->live_weight_bytes);
}

static uint64_t whole_objects(struct estimate estimate)
{
    return (estimate.object_parts + PARTS_PER_OBJECT / 2) / PARTS_PER_OBJECT;
}

static struct site describe_site(uint32_t site)
{
    const struct site_totals *totals = totals_of(site);
    return (struct site){.type = class_name(key_of(site).class),
                         .allocated_objects = whole_objects(totals->allocated),
                         .allocated_bytes = totals->allocated.bytes,
                         .live_objects = whole_objects(totals->live),
                         .live_bytes = totals->live.bytes};
}

/* Once there are cycles, an object that has seen none is most likely garbage. */
static bool may_be_leaked(const struct sample *sample)
{
    return sample->object && (sample->has_survived || !sites.global_cycle_id);
}

/* At even distances by weight, so each site has its share of them. */
static void read_live_samples(const struct sites_reader *reader)
{
    size_t total_bytes = 0;
    for (const struct sample *each = sample_at(0); each < sample_at(samples.count); each++)
        total_bytes += may_be_leaked(each) ? each->weight_bytes : 0;
    size_t step_bytes = max_size(total_bytes / MOST_LIVE_SAMPLES_SHOWN, GRANULE_BYTES);
    size_t passed_bytes = 0;
    size_t steps = 0;
    for (const struct sample *each = sample_at(0); each < sample_at(samples.count); each++) {
        passed_bytes += may_be_leaked(each) ? each->weight_bytes : 0;
        if (passed_bytes / step_bytes > steps)
            show_sample(each, reader, true);
        steps = passed_bytes / step_bytes;
    }
}

static void show_site(uint32_t site, const struct sites_reader *reader)
{
    struct site shown = describe_site(site);
    reader->live_site(&shown, site_stack_find(key_of(site).stack), reader->context);
}

static void read_live(const struct sites_reader *reader)
{
    bool is_empty = true;
    for (uint32_t site = 0; (site = intern_next(&sites.table, site));) {
        if (totals_of(site)->live.bytes)
            show_site(site, reader);
        is_empty &= !totals_of(site)->live.bytes;
    }
    /* Readers go by the last batch, so even an empty one must show. */
    if (is_empty)
        show_site(sites.last_resort, reader);
    read_live_samples(reader);
}

static void report_live(const struct cycle_record *cycle)
{
    count_live();
    emit(read_live, cycle);
}

void sites_report_live(void)
{
    if (!sites.interval_bytes || sites.is_calling_out)
        return;
    report_samples_before(samples.count, NULL);
    report_live(NULL);
}

void sites_visit(void (*visit)(const struct site *site, void *context), void *context)
{
    if (!sites.interval_bytes || sites.is_calling_out)
        return;
    count_live();
    sites.is_calling_out = true;
    for (uint32_t site = 0; (site = intern_next(&sites.table, site));) {
        struct site shown = describe_site(site);
        site_stack_list(site_stack_find(key_of(site).stack), &shown);
        if (shown.allocated_bytes || shown.live_bytes)
            visit(&shown, context);
    }
    sites.is_calling_out = false;
}

static void make_room(uint64_t now_ns)
{
    size_t waiting = samples.count - samples.reported_count;
    if (samples.count == MOST_SAMPLES) {
        report_samples_before(samples.count, NULL);
        if (samples.count > (size_t)MOST_SAMPLES / 4 * 3)
            samples_thin();
    } else if (waiting >= MOST_UNREPORTED ||
               (waiting > 1 && now_ns > sample_at(samples.reported_count)->time_ns + LONGEST_WAIT_NS)) {
        /* The newest may not have been written yet. */
        report_samples_before(samples.count - (waiting + 7) / 8, NULL);
    }
}

static void follow(const struct mutator *self, void *object, size_t bytes, size_t weight_bytes)
{
    if (sites.is_calling_out || sites.is_in_pause)
        return;
    uint64_t now_ns = events_now_ns();
    make_room(now_ns);
    sites.is_calling_out = true;
    uint32_t stack = site_stack_capture().id;
    sites.is_calling_out = false;
    struct sample *sample = samples_add((struct sample){.object = object,
                                                        .bytes = bytes,
                                                        .weight_bytes = weight_bytes,
                                                        .live_weight_bytes = weight_bytes,
                                                        .heap_used_bytes = heap_summary().used_bytes,
                                                        .time_ns = now_ns,
                                                        .thread_serial = self->serial,
                                                        .thread_id = self->thread.id,
                                                        .stack = stack});
    /* A precise object has its header, which a trace will overwrite. */
    if (sample && sampler.survivor)
        name_sample(sample);
}

static void forget(void *object)
{
    struct sample *sample = samples_find(object);
    if (sample) {
        name_sample(sample);
        samples_drop(sample);
    }
}

static void review_samples(const struct cycle_record *cycle)
{
    bool is_global = cycle->type == CYCLE_GLOBAL;
    name_samples_before(samples.count);
    sites.has_reviewed = true;
    /* A partial collection moves old objects too. */
    for (size_t index = cycle->shown_type == CYCLE_SCAVENGE ? samples.old_count : 0; index < samples.count;
         index++) {
        struct sample *sample = sample_at(index);
        if (!sample->object)
            continue;
        char *survivor = sampler.survivor               ? sampler.survivor(sample->object)
                         : is_unreached(sample->object) ? NULL
                                                        : sample->object;
        if (!survivor)
            samples_drop(sample);
        sample->object = survivor;
        sample->has_survived = true;
    }
    if (is_global)
        sites.global_cycle_id = cycle->id;
}

static void after_pause(const struct event *event)
{
    const struct cycle_record *cycle = event->cycle;
    bool is_due = !cycle->abandoned && (sites.has_reviewed || !cycle->is_concurrent);
    sites.has_reviewed = false;
    if (!is_due)
        return;
    report_samples_before(samples.count, cycle);
    if (sites.has_seen_all)
        samples_calibrate(class_of_site);
    if (cycle->id != sites.global_cycle_id || event->time_ns < sites.batch_due_ns)
        return;
    sites.batch_gap_ns = min_size(max_size(2 * sites.batch_gap_ns, FIRST_BATCH_GAP_NS), LONGEST_BATCH_GAP_NS);
    sites.batch_due_ns = event->time_ns + sites.batch_gap_ns;
    report_live(cycle);
}

static void on_event(const struct event *event)
{
    if (event->type == EVENT_PAUSE_START || event->type == EVENT_PAUSE_END)
        sites.is_in_pause = event->type == EVENT_PAUSE_START;
    if (sites.interval_bytes && event->type == EVENT_MARKED)
        review_samples(event->cycle);
    else if (sites.interval_bytes && event->type == EVENT_PAUSE_END)
        after_pause(event);
}

static bool start(void)
{
    if (!sites.listener.notify) {
        sites.listener.notify = on_event;
        events_listen(&sites.listener);
        sampler.follow = follow;
        sampler.forget = forget;
    }
    sites.global_cycle_id = sites.batch_due_ns = sites.batch_gap_ns = 0;
    sites.has_seen_all = heap_summary().used_bytes == 0;
    sites.last_resort = find_site((struct site_key){0, CLASS_OTHER}, SIZE_MAX);
    return sites.last_resort && samples_prepare();
}

/* Frees go unnoticed from here on, so nothing can be followed. */
static void stop(void)
{
    if (!sites.is_in_pause)
        report_samples_before(samples.count, NULL);
    samples_clear();
    intern_clear(&sites.table);
    site_stacks_clear();
}

void sites_set_interval(size_t mean_bytes)
{
    if (mean_bytes == sites.interval_bytes || sites.is_calling_out || (!sites.interval_bytes && !start()))
        return;
    sites.interval_bytes = mean_bytes;
    sampler_set_mean(mean_bytes);
    if (!mean_bytes)
        stop();
}

size_t sites_interval(void)
{
    return sites.interval_bytes;
}

void sites_after_fork_in_child(void)
{
    if (!sites.interval_bytes)
        return;
    for (size_t index = samples.reported_count; index < samples.count; index++)
        sample_at(index)->is_inherited = true;
    for (uint32_t site = 0; (site = intern_next(&sites.table, site));)
        totals_of(site)->allocated = (struct estimate){0};
    sites.batch_due_ns = sites.batch_gap_ns = 0;
    sampler_set_mean(sites.interval_bytes);
}
