#include "observe/demand.h"

#include "observe/gap_replay.h"

#include <lucidgc/objects.h>

enum {
    /* OpenJ9's: 0.03%. */
    LEAST_SHARE = WHOLE * 3 / 10000,
    /* Averaging rounds down, so the mean of a class with a single size may miss that by this share. */
    ROUNDING_DIVISOR = 256,
    SAMPLED_SIZES = LGC_LEAST_PROFILED_BYTES / SMALL_SIZE_STEP_BYTES,
};

/* An area's part of the averages, or of a round. */
struct area_figures {
    uint64_t bytes;
    const struct top_sizes *sizes;
    const struct ranked_sizes *classes;
    uint64_t count_scale;
};

struct gathering {
    struct demands *demands;
    struct area_figures small;
    struct area_figures large;
    const struct small_demand *small_demand;
    uint64_t all_bytes;
    bool has_failed;
};

static void add(struct gathering *gathering, uint64_t bytes, struct demand demand)
{
    struct demands *demands = gathering->demands;
    demand.share = scaled(bytes, WHOLE, gathering->all_bytes);
    if (demand.share < LEAST_SHARE)
        return;
    if (buffer_reserve(&demands->entries, (demands->count + 1) * sizeof demand))
        ((struct demand *)demands->entries.data)[demands->count++] = demand;
    else
        gathering->has_failed = true;
}

/* The size that has most of a class's bytes and is its mean, or else 0. */
static size_t sole_size(const struct top_sizes *sizes, size_t mean_bytes, uint64_t class_bytes)
{
    size_t slack_bytes = mean_bytes / ROUNDING_DIVISOR;
    for (size_t i = 0; i < TOP_COUNTERS; i++)
        if (sizes->sizes[i] - (mean_bytes - slack_bytes) <= 2 * slack_bytes &&
            sizes->bytes[i] >= class_bytes / 2)
            return sizes->sizes[i];
    return 0;
}

struct spread {
    size_t mean_bytes;
    size_t deviation_bytes;
};

/* Several sizes are taken to lie evenly around their mean, as far as the class allows. */
static struct spread spread_of(const struct area_figures *area, unsigned rank)
{
    struct amount sum = area->classes->ranks[rank];
    size_t least_bytes = size_rank_bytes(rank);
    size_t most_bytes = size_rank_bytes(rank + 1) - 1;
    size_t bytes =
        min_size(max_size(scaled(sum.bytes, area->count_scale, sum.count), least_bytes), most_bytes);
    size_t sole_bytes = sole_size(area->sizes, bytes, sum.bytes);
    return sole_bytes ? (struct spread){sole_bytes, 0}
                      : (struct spread){bytes, min_size(bytes - least_bytes, most_bytes - bytes) / 2};
}

static uint64_t sum_of(const uint64_t *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static void add_for_gaps(struct gathering *gathering, uint64_t bytes, size_t object_bytes)
{
    add(gathering, bytes, (struct demand){.type = DEMAND_GAPS, .object_bytes = object_bytes});
}

/* Divides the bytes of the objects that are not seen one by one among the sampled size classes. */
static void add_sampled(struct gathering *gathering, const uint64_t *samples, uint64_t bytes)
{
    uint64_t sampled_bytes = sum_of(samples, SAMPLED_SIZES);
    if (!sampled_bytes)
        add_for_gaps(gathering, bytes, LGC_SMALLEST_BYTES);
    uint64_t weight = 0;
    uint64_t weighted_sizes = 0;
    for (size_t size = LGC_SMALLEST_BYTES; size < LGC_LEAST_PROFILED_BYTES; size += SMALL_SIZE_STEP_BYTES) {
        weight += samples[size / SMALL_SIZE_STEP_BYTES];
        weighted_sizes += samples[size / SMALL_SIZE_STEP_BYTES] * size;
        if (weight && size_rank_of(size) != size_rank_of(size + SMALL_SIZE_STEP_BYTES)) {
            add_for_gaps(gathering, scaled(bytes, weight, sampled_bytes), weighted_sizes / weight);
            weight = weighted_sizes = 0;
        }
    }
}

static void add_spread(struct gathering *gathering, uint64_t bytes, struct spread spread)
{
    uint64_t lower_bytes = spread.deviation_bytes ? bytes / 2 : 0;
    add_for_gaps(gathering, lower_bytes, spread.mean_bytes - spread.deviation_bytes);
    add_for_gaps(gathering, bytes - lower_bytes, spread.mean_bytes + spread.deviation_bytes);
}

static void add_precise(struct gathering *gathering)
{
    const struct ranked_sizes *classes = gathering->small.classes;
    uint64_t unseen_bytes = gathering->small.bytes;
    for (unsigned rank = classes->first; rank < classes->end; rank++)
        unseen_bytes = excess(unseen_bytes, classes->ranks[rank].bytes);
    add_sampled(gathering, gathering->small_demand->sampled_bytes, unseen_bytes);
    for (unsigned rank = classes->first; rank < classes->end; rank++)
        if (classes->ranks[rank].bytes)
            add_spread(gathering, classes->ranks[rank].bytes, spread_of(&gathering->small, rank));
}

static size_t count_free_cells(const struct free_entry_list *list, unsigned kind, size_t cell_bytes)
{
    FOR_EACH_FREE_ENTRY (each, list)
        if (each->size_bytes == cell_bytes && each->kind == kind && each->type == FREE_CELLS)
            return each->count;
    return 0;
}

static void add_cells(struct gathering *gathering, const struct free_entry_list *list)
{
    for (unsigned kind = 0; kind < kinds.count; kind++) {
        for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
            uint64_t bytes = gathering->small_demand->cell_bytes[kind][size_class];
            const struct size_class *sizes = &size_classes[size_class];
            if (bytes)
                add(gathering, bytes,
                    (struct demand){.type = DEMAND_CELLS,
                                    .object_bytes = sizes->cell_bytes,
                                    .span_bytes = (size_t)sizes->span_blocks * BLOCK_BYTES,
                                    .span_objects = size_class_cells(size_class),
                                    .kind = kind,
                                    .free_cells = count_free_cells(list, kind, sizes->cell_bytes)});
        }
    }
}

static void add_large(struct gathering *gathering)
{
    const struct ranked_sizes *classes = gathering->large.classes;
    for (unsigned rank = classes->first; rank < classes->end; rank++) {
        if (!classes->ranks[rank].bytes)
            continue;
        size_t bytes = spread_of(&gathering->large, rank).mean_bytes + heap_settings.padding_bytes;
        add(gathering, classes->ranks[rank].bytes,
            (struct demand){.type = DEMAND_BLOCKS,
                            .object_bytes = round_up(bytes, gap_keeper ? LGC_ALIGNMENT : GRANULE_BYTES),
                            .span_bytes = round_up(bytes, BLOCK_BYTES),
                            .span_objects = 1});
    }
}

static void gather(struct gathering *gathering, const struct free_entry_list *list)
{
    /* Cells that the program frees and takes again make no demand, so theirs is the spans that were taken. */
    gathering->all_bytes = gathering->large.bytes + (gap_keeper ? gathering->small.bytes : 0);
    for (unsigned kind = 0; !gap_keeper && kind < kinds.count; kind++)
        gathering->all_bytes += sum_of(gathering->small_demand->cell_bytes[kind], SIZE_CLASS_COUNT);
    if (gap_keeper)
        add_precise(gathering);
    else
        add_cells(gathering, list);
    add_large(gathering);
}

static struct area_figures figures_of(const struct profile *profile, enum tally_area area, bool is_averaged)
{
    const struct area_average *average = &profile->averages[area];
    const struct area_tally *round = &profile->tally.areas[area];
    if (is_averaged)
        return (struct area_figures){average->bytes, &average->sizes, &average->classes, AVERAGE_COUNT_SCALE};
    return (struct area_figures){max_size(profile->round_bytes[area], round->bytes), &round->sizes,
                                 &round->classes, 1};
}

void demands_gather(struct demands *demands, const struct profile *profile,
                    const struct free_entry_list *list)
{
    heap_lock();
    bool is_averaged = profile->averages[TALLY_SMALL].bytes || profile->averages[TALLY_LARGE].bytes;
    struct gathering gathering = {.demands = demands,
                                  .small = figures_of(profile, TALLY_SMALL, is_averaged),
                                  .large = figures_of(profile, TALLY_LARGE, is_averaged),
                                  .small_demand =
                                      is_averaged ? &profile->small_average : &profile->tally.small};
    demands->count = 0;
    gather(&gathering, list);
    heap_unlock();
    if (gathering.has_failed || (gap_keeper && !gap_replay_reserve(demands)))
        demands->count = 0;
}
