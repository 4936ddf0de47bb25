#include "cli/reading/growth.h"

enum {
    PARTS = 6,
    /* A heap that doubles between cycles leaves two of the parts without any. */
    FEWEST_PARTS = 4,
    FEWEST_CYCLES = 6,
    FEWEST_WHOLE_CYCLES = 3,
    /* Less is what a runtime gathers as it starts. */
    LEAST_BYTES = 4 * 1024 * 1024,
    LEAST_PERCENT = 20,
    /* Each step is at least the mean step divided by this. */
    UNEVENNESS = 4,
};

static bool rises_steadily(const struct series *series, size_t fewest_parts)
{
    struct point floors[PARTS];
    size_t count = series_floors(series, PARTS, floors);
    if (count < fewest_parts)
        return false;
    int64_t rise_bytes = floors[count - 1].bytes - floors[0].bytes;
    for (size_t index = 1; index < count; index++)
        if (floors[index].bytes - floors[index - 1].bytes < rise_bytes / (int64_t)(count - 1) / UNEVENNESS)
            return false;
    return rise_bytes >= LEAST_BYTES && rise_bytes >= floors[0].bytes / 100 * LEAST_PERCENT;
}

/* Young cycles are many, but count tenured garbage. Whole ones do not, but may all lie in the run's start. */
struct growth growth_of(const struct series *after_any, const struct series *after_whole_heap)
{
    if (after_any->sample_count < FEWEST_CYCLES || !rises_steadily(after_any, FEWEST_PARTS) ||
        !rises_steadily(after_whole_heap, FEWEST_WHOLE_CYCLES))
        return (struct growth){0};
    return (struct growth){after_whole_heap->first, after_whole_heap->last};
}
