#include "observe/demand.h"

#include <lucidgc/objects.h>

enum {
    /* OpenJ9's: 0.03%. */
    LEAST_SHARE = WHOLE * 3 / 10000,
    /* The allocator gives an object an empty span once it has searched so many in vain. */
    SPANS_PER_USEFUL_GAP = 2,
    MIXED_BYTES = MIXED_SPAN_BLOCKS * BLOCK_BYTES,
};

struct gathering {
    struct demands *demands;
    const struct free_entry_list *list;
    uint64_t all_bytes;
    bool has_failed;
};

size_t demand_fits(const struct demand *demand, const struct free_entries *entries,
                   const struct free_entry_list *list)
{
    if (entries->type == FREE_CELLS)
        return entries->kind == demand->kind && entries->size_bytes == demand->object_bytes;
    bool is_used =
        entries->type == FREE_GAPS && demand->shares_spans && entries->size_bytes >= list->least_gap_bytes;
    return is_used ? entries->size_bytes / demand->object_bytes : 0;
}

static uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    uint64_t product;
    if (!__builtin_mul_overflow(value, numerator, &product))
        return product / denominator;
    return (uint64_t)((unsigned __int128)value * numerator / denominator);
}

static void add(struct gathering *gathering, uint64_t bytes, struct demand demand)
{
    struct demands *demands = gathering->demands;
    demand.share = scaled(bytes, WHOLE, gathering->all_bytes);
    if (demand.share < LEAST_SHARE)
        return;
    size_t useful_entries = 0;
    FOR_EACH_FREE_ENTRY (each, gathering->list) {
        size_t objects =
            each->size_bytes < demand.object_bytes ? 0 : demand_fits(&demand, each, gathering->list);
        demand.room_bytes += objects * each->count * demand.object_bytes;
        useful_entries += objects ? each->count : 0;
    }
    /* Going from gap to gap uses up those in between. Spans without any are left for others. */
    demand.shares_gaps = demand.shares_spans && useful_entries &&
                         useful_entries * SPANS_PER_USEFUL_GAP >= gathering->list->gap_span_count;
    if (buffer_reserve(&demands->entries, (demands->count + 1) * sizeof demand))
        ((struct demand *)demands->entries.data)[demands->count++] = demand;
    else
        gathering->has_failed = true;
}

static void add_mixed(struct gathering *gathering, uint64_t bytes, size_t object_bytes)
{
    add(gathering, bytes,
        (struct demand){.object_bytes = object_bytes,
                        .span_bytes = MIXED_BYTES,
                        .span_objects = MIXED_BYTES / object_bytes,
                        .shares_spans = true});
}

static size_t mean_bytes(struct amount sum, unsigned rank)
{
    size_t bytes = (scaled(sum.bytes, AVERAGE_COUNT_SCALE, max_size(sum.count, 1)) + LGC_ALIGNMENT / 2);
    return min_size(max_size(round_down(bytes, LGC_ALIGNMENT), size_rank_bytes(rank)),
                    size_rank_bytes(rank + 1));
}

static uint64_t sum_of(const uint64_t *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static void add_precise(struct gathering *gathering, const struct profile *profile)
{
    const struct ranked_sizes *classes = &profile->averages[TALLY_SMALL].classes;
    uint64_t unseen_bytes = profile->averages[TALLY_SMALL].bytes;
    for (unsigned rank = classes->first; rank < classes->end; rank++) {
        unseen_bytes = excess(unseen_bytes, classes->ranks[rank].bytes);
        if (classes->ranks[rank].bytes)
            add_mixed(gathering, classes->ranks[rank].bytes, mean_bytes(classes->ranks[rank], rank));
    }
    const uint64_t *samples = profile->small_average.sampled_bytes;
    size_t count = sizeof profile->small_average.sampled_bytes / sizeof *samples;
    uint64_t sampled_bytes = sum_of(samples, count);
    for (size_t i = 1; i < count; i++)
        if (samples[i])
            add_mixed(gathering, scaled(unseen_bytes, samples[i], sampled_bytes), i * SMALL_SIZE_STEP_BYTES);
    if (!sampled_bytes)
        add_mixed(gathering, unseen_bytes, LGC_SMALLEST_BYTES);
}

static void add_cells(struct gathering *gathering, const struct profile *profile)
{
    for (unsigned kind = 0; kind < kinds.count; kind++) {
        for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
            uint64_t bytes = profile->small_average.cell_bytes[kind][size_class];
            if (bytes)
                add(gathering, bytes,
                    (struct demand){.object_bytes = size_classes[size_class].cell_bytes,
                                    .kind = kind,
                                    .span_bytes = (size_t)size_classes[size_class].span_blocks * BLOCK_BYTES,
                                    .span_objects = size_class_cells(size_class)});
        }
    }
}

static void add_large(struct gathering *gathering, const struct ranked_sizes *classes)
{
    for (unsigned rank = classes->first; rank < classes->end; rank++) {
        if (!classes->ranks[rank].bytes)
            continue;
        size_t bytes = mean_bytes(classes->ranks[rank], rank);
        add(gathering, classes->ranks[rank].bytes,
            (struct demand){.object_bytes = bytes,
                            .kind = KIND_LIMIT,
                            .span_bytes = round_up(bytes + heap_settings.padding_bytes, BLOCK_BYTES),
                            .span_objects = 1});
    }
}

void demands_gather(struct demands *demands, const struct profile *profile,
                    const struct free_entry_list *list)
{
    /* Cells that the program frees and takes again make no demand, so theirs is the spans that were taken. */
    uint64_t small_bytes = gap_keeper ? profile->averages[TALLY_SMALL].bytes : 0;
    for (unsigned kind = 0; !gap_keeper && kind < kinds.count; kind++)
        small_bytes += sum_of(profile->small_average.cell_bytes[kind], SIZE_CLASS_COUNT);
    struct gathering gathering = {demands, list, small_bytes + profile->averages[TALLY_LARGE].bytes, false};
    demands->count = 0;
    if (!gathering.all_bytes)
        return;
    if (gap_keeper)
        add_precise(&gathering, profile);
    else
        add_cells(&gathering, profile);
    add_large(&gathering, &profile->averages[TALLY_LARGE].classes);
    if (gathering.has_failed)
        demands->count = 0;
}
