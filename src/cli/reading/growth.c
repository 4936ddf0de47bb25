#include "cli/reading/growth.h"

enum {
    PARTS = 6,
    /* A heap that doubles between cycles leaves two of the parts without any. */
    FEWEST_PARTS = 4,
    FEWEST_SAMPLES = 6,
    /* Less is what a runtime gathers as it starts. */
    LEAST_BYTES = 4 * 1024 * 1024,
    LEAST_PERCENT = 20,
    /* Each step is at least the mean step divided by this. */
    UNEVENNESS = 4,
};

struct growth growth_of(const struct series *live)
{
    struct point floors[PARTS];
    size_t count = series_floors(live, PARTS, floors);
    if (live->sample_count < FEWEST_SAMPLES || count < FEWEST_PARTS)
        return (struct growth){0};
    int64_t rise_bytes = floors[count - 1].bytes - floors[0].bytes;
    if (rise_bytes < LEAST_BYTES || rise_bytes < floors[0].bytes / 100 * LEAST_PERCENT)
        return (struct growth){0};
    for (size_t index = 1; index < count; index++)
        if (floors[index].bytes - floors[index - 1].bytes < rise_bytes / (int64_t)(count - 1) / UNEVENNESS)
            return (struct growth){0};
    /* A program that let go of it all in the end shows that in the last floor. */
    return (struct growth){floors[0], live->last};
}
