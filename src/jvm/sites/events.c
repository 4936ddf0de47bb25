#include "jvm/sites/events.h"

#include "formats/jfr_events.h"
#include "jvm/census/census.h"
#include "jvm/names.h"

#include <stdlib.h>

/* What is being written. A stack's ID is the index of a sample that has it. */
static struct {
    struct sample **samples;
    size_t count;
    size_t floor_bytes;
    uint64_t evacuations;
    struct site_frame frames[SAMPLE_MOST_FRAMES];
} batch;

static struct site_stack stack_of(size_t index)
{
    return (struct site_stack){batch.samples[index]->stack_hash, (uint32_t)index};
}

static void list_frames(struct site_stack stack, struct site *site)
{
    const struct sample *sample = batch.samples[stack.id];
    for (size_t index = 0; index < sample->frame_count; index++)
        batch.frames[index] = sample->frames[index]->shown;
    site->frames = batch.frames;
    site->frame_count = sample->frame_count;
    site->is_truncated = sample->is_truncated;
}

static void read_allocated(const struct sites_reader *reader)
{
    for (size_t index = 0; index < batch.count; index++) {
        struct site_sample shown = batch.samples[index]->shown;
        shown.weight_bytes = sample_raffle(shown.weight_bytes, batch.floor_bytes);
        if (shown.weight_bytes)
            reader->allocated(&shown, stack_of(index), reader->context);
    }
}

void site_events_add_allocated(struct jfr_writer *writer, struct sample **samples, size_t count,
                               size_t floor_bytes)
{
    batch.samples = samples;
    batch.count = count;
    batch.floor_bytes = floor_bytes;
    jfr_add_sites(writer, &(struct event){.type = EVENT_SITES,
                                          .sites = &(struct sites_record){0, read_allocated, list_frames}});
}

static int by_type_and_stack(const void *left, const void *right)
{
    const struct sample *first = *(struct sample *const *)left, *second = *(struct sample *const *)right;
    return strcmp(first->shown.type, second->shown.type)
               ?: (first->stack_hash > second->stack_hash) - (first->stack_hash < second->stack_hash);
}

/* No collection has judged the others yet. */
static bool is_counted(const struct sample *sample)
{
    const struct census_facts *facts = &census_last()->tally->facts;
    return sample->shown.time_ns < facts->time_ns &&
           (!facts->leaves_out_eden || sample->evacuations < batch.evacuations);
}

/* Of the samples from `start` up to `end`, which have one type and, if that is asked for, one stack. */
struct estimate {
    size_t end;
    double objects, bytes;
};

static struct estimate estimate_from(size_t start, bool is_of_one_stack)
{
    const struct sample *first = batch.samples[start];
    struct estimate estimate = {.end = start};
    for (; estimate.end < batch.count; estimate.end++) {
        const struct sample *each = batch.samples[estimate.end];
        if ((is_of_one_stack && each->stack_hash != first->stack_hash) ||
            strcmp(each->shown.type, first->shown.type) != 0)
            break;
        if (is_counted(each)) {
            estimate.bytes += (double)each->shown.weight_bytes;
            estimate.objects += (double)each->shown.weight_bytes / (double)each->shown.bytes;
        }
    }
    return estimate;
}

/* A class's sites cannot hold more than the census has counted. They may hold less: it can have objects from
 * before the sampling. */
static double scale_for(const char *type, double estimated_bytes)
{
    struct tally *tally = census_last()->tally;
    class_id class = intern_find(&tally->classes, type, strlen(type), false);
    double counted_bytes = class ? (double)tally_count(tally, class)->bytes : 0;
    return counted_bytes > 0 && counted_bytes < estimated_bytes ? counted_bytes / estimated_bytes : 1;
}

static void read_live(const struct sites_reader *reader)
{
    bool is_empty = true;
    for (size_t start = 0; start < batch.count;) {
        const char *type = batch.samples[start]->shown.type;
        struct estimate of_type = estimate_from(start, false);
        double scale = scale_for(type, of_type.bytes);
        while (start < of_type.end) {
            struct estimate of_site = estimate_from(start, true);
            struct site site = {.type = type,
                                .live_objects = max_size((size_t)(of_site.objects * scale + 0.5), 1),
                                .live_bytes = (uint64_t)(of_site.bytes * scale + 0.5)};
            if (site.live_bytes)
                reader->live_site(&site, stack_of(start), reader->context);
            is_empty &= !site.live_bytes;
            start = of_site.end;
        }
    }
    /* Readers go by the last batch, so even an empty one must show. */
    if (is_empty)
        reader->live_site(&(struct site){.type = NAME_OF_OTHERS}, (struct site_stack){0}, reader->context);
}

void site_events_add_live(struct jfr_writer *writer, struct sample **samples, size_t count)
{
    const struct census_facts *facts = &census_last()->tally->facts;
    qsort(samples, count, sizeof(struct sample *), by_type_and_stack);
    batch.samples = samples;
    batch.count = count;
    batch.evacuations = sample_evacuations_now();
    jfr_add_sites(writer,
                  &(struct event){.type = EVENT_SITES,
                                  .time_ns = facts->time_ns,
                                  .sites = &(struct sites_record){facts->id, read_live, list_frames}});
}
