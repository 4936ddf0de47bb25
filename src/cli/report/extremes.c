#include "cli/report/extremes.h"

#include <stdlib.h>

static int by_time(const void *left, const void *right)
{
    const struct extreme *first = left, *second = right;
    return (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
}

/* Leaves one sample for each period. */
static void thin(struct extremes *extremes)
{
    struct extreme *samples = extremes->samples;
    qsort(samples, extremes->count, sizeof *samples, by_time);
    int64_t start_ns = samples[0].time_ns;
    int64_t period_ns = (samples[extremes->count - 1].time_ns - start_ns) / EXTREMES_PERIODS + 1;
    struct extreme *kept = samples;
    for (const struct extreme *each = samples + 1; each < samples + extremes->count; each++) {
        if ((each->time_ns - start_ns) / period_ns != (kept->time_ns - start_ns) / period_ns)
            *++kept = *each;
        else if (extremes->keeps_lowest ? each->value < kept->value : each->value > kept->value)
            *kept = *each;
    }
    extremes->count = (size_t)(kept + 1 - samples);
    extremes->is_thinned = true;
}

void extremes_add(struct extremes *extremes, struct extreme sample)
{
    if (sample.value < 0)
        return;
    if (extremes->count == sizeof extremes->samples / sizeof *extremes->samples)
        thin(extremes);
    extremes->samples[extremes->count++] = sample;
}

struct json_object *extremes_json(struct extremes *extremes)
{
    /* The latest samples would otherwise be denser than the rest. */
    if (extremes->is_thinned)
        thin(extremes);
    qsort(extremes->samples, extremes->count, sizeof *extremes->samples, by_time);
    struct json_object *list = json_new_array();
    for (const struct extreme *each = extremes->samples; each < extremes->samples + extremes->count; each++) {
        struct json_object *sample = json_append(list, json_new_array());
        json_append(sample, json_integer(each->time_ns));
        json_append(sample, json_integer(each->value));
        if (each->label)
            json_append(sample, json_text(each->label));
    }
    return list;
}
