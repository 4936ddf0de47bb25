#include "observe/profile.h"

#include "heap/heap.h"

#include <string.h>

static uint64_t faded(uint64_t sum)
{
    return sum - (sum + AVERAGED_ROUNDS - 1) / AVERAGED_ROUNDS;
}

static uint64_t bytes_of_round(const struct profile *profile, enum tally_area area)
{
    return max_size(profile->round_bytes[area], profile->tally.areas[area].bytes);
}

static void average_area(struct area_average *average, const struct area_tally *round, uint64_t bytes)
{
    average->bytes = faded(average->bytes) + bytes;
    for (size_t i = 0; i < TOP_COUNTERS; i++)
        average->sizes.bytes[i] = faded(average->sizes.bytes[i]);
    for (size_t i = 0; i < TOP_COUNTERS; i++)
        if (round->sizes.bytes[i])
            top_sizes_add(&average->sizes, round->sizes.sizes[i], round->sizes.bytes[i]);
    for (unsigned rank = average->classes.first; rank < average->classes.end; rank++) {
        struct amount *sum = &average->classes.ranks[rank];
        *sum = (struct amount){faded(sum->count), faded(sum->bytes)};
    }
    for (unsigned rank = round->classes.first; rank < round->classes.end; rank++) {
        struct amount added = round->classes.ranks[rank];
        if (added.count)
            ranked_sizes_add(&average->classes, rank,
                             (struct amount){added.count * AVERAGE_COUNT_SCALE, added.bytes});
    }
}

static void average_all(uint64_t *sums, const uint64_t *round, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (sums[i] | round[i])
            sums[i] = faded(sums[i]) + round[i];
}

void profile_average(struct profile *profile)
{
    /* A round without allocation weighs nothing. */
    if (!bytes_of_round(profile, TALLY_SMALL) && !bytes_of_round(profile, TALLY_LARGE))
        return;
    for (enum tally_area area = TALLY_SMALL; area <= TALLY_LARGE; area++)
        average_area(&profile->averages[area], &profile->tally.areas[area], bytes_of_round(profile, area));
    struct small_demand *sums = &profile->small_average;
    for (unsigned kind = 0; kind < kinds.count; kind++)
        average_all(sums->cell_bytes[kind], profile->tally.small.cell_bytes[kind], SIZE_CLASS_COUNT);
    average_all(sums->sampled_bytes, profile->tally.small.sampled_bytes,
                sizeof sums->sampled_bytes / sizeof *sums->sampled_bytes);
}

static bool outranks(lgc_size_row row, lgc_size_row other)
{
    return row.bytes != other.bytes ? row.bytes > other.bytes : row.size_bytes > other.size_bytes;
}

static void offer(lgc_top_sizes *top, lgc_size_row row)
{
    if (!row.bytes || (top->count == LGC_TOP_SIZES && !outranks(row, top->rows[LGC_TOP_SIZES - 1])))
        return;
    size_t place = top->count < LGC_TOP_SIZES ? top->count++ : LGC_TOP_SIZES - 1;
    for (; place && outranks(row, top->rows[place - 1]); place--)
        top->rows[place] = top->rows[place - 1];
    top->rows[place] = row;
}

static void offer_sizes(lgc_top_sizes *top, const struct top_sizes *sizes, uint64_t divisor)
{
    for (size_t i = 0; i < TOP_COUNTERS; i++) {
        if (!sizes->bytes[i])
            continue;
        uint64_t bytes = sizes->bytes[i] / divisor;
        offer(top, (lgc_size_row){sizes->sizes[i], bytes / sizes->sizes[i], bytes});
    }
}

static void merge(struct ranked_sizes *sum, const struct ranked_sizes *part)
{
    for (unsigned rank = part->first; rank < part->end; rank++)
        if (part->ranks[rank].bytes)
            ranked_sizes_add(sum, rank, part->ranks[rank]);
}

/* Empties the sum. */
static void take_classes(lgc_top_sizes *top, struct ranked_sizes *sum, bool is_average)
{
    for (unsigned rank = sum->first; rank < sum->end; rank++) {
        struct amount amount = sum->ranks[rank];
        if (is_average)
            amount = (struct amount){amount.count / AVERAGED_ROUNDS / AVERAGE_COUNT_SCALE,
                                     amount.bytes / AVERAGED_ROUNDS};
        if (amount.bytes)
            offer(top, (lgc_size_row){size_rank_bytes(rank), amount.count, amount.bytes});
    }
    ranked_sizes_clear(sum);
}

static enum tally_area first_of(lgc_area area)
{
    return area == LGC_AREA_NURSERY       ? TALLY_NURSERY
           : area == LGC_AREA_TENURED_LOA ? TALLY_LARGE
                                          : TALLY_SMALL;
}

static enum tally_area last_of(lgc_area area)
{
    return area == LGC_AREA_TENURED ? TALLY_LARGE : first_of(area);
}

#define FOR_EACH_TALLY_OF(each, area)                                                                        \
    for (enum tally_area each = first_of(area); (each) <= last_of(area); (each)++)

static void list_buffers(const struct ranked_sizes *buffers, lgc_allocation_profile *result)
{
    for (unsigned rank = buffers->first; rank < buffers->end; rank++)
        if (buffers->ranks[rank].count && result->buffer_row_count < LGC_BUFFER_ROWS)
            result->buffers[result->buffer_row_count++] =
                (lgc_size_row){size_rank_bytes(rank), buffers->ranks[rank].count, buffers->ranks[rank].bytes};
}

/* Small and large objects share no size, but may share a class. */
void profile_describe(struct profile *profile, lgc_area area, lgc_allocation_profile *result)
{
    *result = (lgc_allocation_profile){0};
    FOR_EACH_TALLY_OF (each, area) {
        result->bytes += bytes_of_round(profile, each);
        offer_sizes(&result->sizes, &profile->tally.areas[each].sizes, 1);
        merge(&profile->scratch, &profile->tally.areas[each].classes);
        list_buffers(&profile->tally.areas[each].buffers, result);
    }
    take_classes(&result->classes, &profile->scratch, false);
    FOR_EACH_TALLY_OF (each, area) {
        result->average_bytes += profile->averages[each].bytes / AVERAGED_ROUNDS;
        offer_sizes(&result->average_sizes, &profile->averages[each].sizes, AVERAGED_ROUNDS);
        merge(&profile->scratch, &profile->averages[each].classes);
    }
    take_classes(&result->average_classes, &profile->scratch, true);
}

void profile_begin_round(struct profile *profile, lgc_area area)
{
    FOR_EACH_TALLY_OF (each, area) {
        struct area_tally *round = &profile->tally.areas[each];
        profile->round_bytes[each] = round->bytes = 0;
        round->sizes = (struct top_sizes){0};
        ranked_sizes_clear(&round->classes);
        ranked_sizes_clear(&round->buffers);
    }
    if (area == LGC_AREA_NURSERY)
        return;
    struct small_demand *small = &profile->tally.small;
    memset(small->cell_bytes, 0, kinds.count * sizeof *small->cell_bytes);
    memset(small->sampled_bytes, 0, sizeof small->sampled_bytes);
}
