#include "heap/precise/gaps.h"

#include "heap/precise/bump.h"
#include "heap/precise/regions.h"

#include <string.h>

enum {
    SIZE_COUNT = MIXED_SPAN_BYTES / WORD_BYTES + 1,
    GROUP_SIZES = 64,
};

struct gap_table {
    size_t count;
    uint64_t sizes_seen[SIZE_COUNT / GROUP_SIZES + 1];
    size_t counts[SIZE_COUNT];
};

struct gap_table *kept_gaps;

void gaps_count_span(struct gap_table *table, const struct span *span, int sign)
{
    char *end = span_start(span) + MIXED_SPAN_BYTES;
    for (char *gap = span_start(span) + span->frontier; gap < end;) {
        char *survivor = span->has_marks ? next_marked_object(gap, end) : NULL;
        size_t words = (size_t)((survivor ?: end) - gap) / WORD_BYTES;
        if (words) {
            table->count += (size_t)sign;
            table->counts[words] += (size_t)sign;
            table->sizes_seen[words / GROUP_SIZES] |= UINT64_C(1) << words % GROUP_SIZES;
        }
        gap = survivor ? survivor + marked_footprint(mark_of(survivor)) : end;
    }
}

void gaps_clear(struct gap_table *table)
{
    memset(table, 0, sizeof *table);
}

static void count_candidate(const struct span *span, void *table)
{
    gaps_count_span(table, span, 1);
}

static struct gap_table *count_afresh(void)
{
    struct gap_table *table = os_map(sizeof *table);
    uint32_t block = tenured_source.first_block;
    for (size_t i = 0; table && i < tenured_source.count; i++, block = space.spans[block].next_block)
        gaps_count_span(table, &space.spans[block], 1);
    if (table)
        regions_visit_candidates(count_candidate, table);
    return table;
}

static void list_table(struct free_entry_list *list, const struct gap_table *table)
{
    for (size_t group = 0; group < sizeof table->sizes_seen / sizeof *table->sizes_seen; group++) {
        for (uint64_t seen = table->sizes_seen[group]; seen; seen &= seen - 1) {
            size_t words = group * GROUP_SIZES + (size_t)__builtin_ctzll(seen);
            free_entries_add(list,
                             (struct free_entries){FREE_GAPS, 0, words * WORD_BYTES, table->counts[words]});
        }
    }
    list->small_count += table->count;
}

static void list_gaps(struct free_entry_list *list)
{
    struct gap_table *table = kept_gaps ?: count_afresh();
    list->gap_span_count = tenured_source.count;
    FOR_EACH_BATCH (number, regions.candidates)
        list->gap_span_count += regions.batches[number].spans;
    list->least_gap_bytes = mixed_least_gap_bytes();
    list->is_incomplete |= !table;
    if (table)
        list_table(list, table);
    if (table && table != kept_gaps)
        os_unmap(table, sizeof *table);
}

static void keep_count(bool keeps)
{
    if (kept_gaps && !keeps)
        os_unmap(kept_gaps, sizeof *kept_gaps);
    kept_gaps = keeps ? kept_gaps ?: count_afresh() : NULL;
}

const struct gap_keeper mixed_gap_keeper = {list_gaps, keep_count};
