#include "observe/sites_samples.h"

#include "events/chance.h"
#include "policy/sampler.h"

struct samples samples;

bool samples_prepare(void)
{
    if (!sampler.survivor && !sampler.buckets)
        sampler.buckets = os_map(SAMPLE_BUCKETS * sizeof *sampler.buckets);
    return (sampler.survivor || sampler.buckets) && buffer_reserve(&samples.memory, sizeof(struct sample));
}

static void link_sample(size_t index)
{
    struct sample *sample = sample_at(index);
    if (!sampler.buckets || !sample->object)
        return;
    sample->next = *sampler_bucket(sample->object);
    __atomic_store_n(sampler_bucket(sample->object), (uint16_t)(index + 1), __ATOMIC_RELAXED);
}

static void unlink_sample(const struct sample *sample)
{
    if (!sampler.buckets || !sample->object)
        return;
    uint16_t *link = sampler_bucket(sample->object);
    while (sample_at(*link - 1) != sample)
        link = &sample_at(*link - 1)->next;
    __atomic_store_n(link, sample->next, __ATOMIC_RELAXED);
}

struct sample *samples_add(struct sample sample)
{
    if (samples.count == MOST_SAMPLES ||
        !buffer_reserve(&samples.memory, (samples.count + 1) * sizeof sample))
        return NULL;
    *sample_at(samples.count) = sample;
    link_sample(samples.count);
    return sample_at(samples.count++);
}

struct sample *samples_find(const void *object)
{
    for (size_t link = *sampler_bucket(object); link; link = sample_at(link - 1)->next)
        if (sample_at(link - 1)->object == object)
            return sample_at(link - 1);
    return NULL;
}

void samples_drop(struct sample *sample)
{
    unlink_sample(sample);
    sample->object = NULL;
    samples.first_gap = min_size(samples.first_gap, (size_t)(sample - sample_at(0)));
}

/* A thread that frees the object meanwhile never finds its bucket empty. */
static void move_sample(size_t from, size_t to)
{
    *sample_at(to) = *sample_at(from);
    link_sample(to);
    unlink_sample(sample_at(from));
}

void samples_pack(void)
{
    size_t count = samples.first_gap;
    size_t old_gaps = 0;
    for (size_t index = count; index < samples.count; index++) {
        if (!sample_at(index)->object && index < samples.reported_count)
            old_gaps += index < samples.old_count;
        else if (index != count++)
            move_sample(index, count - 1);
    }
    samples.reported_count -= samples.count - count;
    samples.count = count;
    samples.first_gap = samples.reported_count;
    samples.old_count -= old_gaps;
    while (sampler.is_young && samples.old_count < samples.reported_count &&
           !sampler.is_young(sample_at(samples.old_count)->object))
        samples.old_count++;
}

/* The lightest go first, so old and new ones end up with one weight. */
void samples_thin(void)
{
    for (size_t least_bytes = 2; samples.count > MOST_SAMPLES / 2; least_bytes *= 2) {
        for (struct sample *each = sample_at(0); each < sample_at(samples.count); each++) {
            if (each->weight_bytes >= least_bytes)
                continue;
            if (chance_next(&samples.random_state) % least_bytes < each->weight_bytes)
                each->weight_bytes = each->live_weight_bytes = least_bytes;
            else
                samples_drop(each);
        }
        samples_pack();
    }
}

void samples_clear(void)
{
    while (samples.count)
        unlink_sample(sample_at(--samples.count));
    samples = (struct samples){.memory = samples.memory};
    buffer_trim(&samples.memory, 0);
}
