/* Programs for test_report.py, which reads their files. They print the API's figures as lines of JSON. */
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

#include <stdio.h>
#include <stdlib.h>

static const char area_names[][sizeof "tenured-SOA"] = {"nursery", "tenured", "tenured-SOA", "tenured-LOA"};

static void print_rows(const char *name, const lgc_size_row *rows, size_t count)
{
    printf(", \"%s\": [", name);
    for (size_t i = 0; i < count; i++)
        printf("%s[%zu, %lu, %lu]", i ? ", " : "", rows[i].size_bytes, rows[i].count, rows[i].bytes);
    printf("]");
}

static void print_histogram(const lgc_free_histogram *histogram)
{
    printf(", \"bytes\": %lu, \"count\": %lu, \"rows\": [", histogram->bytes, histogram->count);
    for (const lgc_free_row *row = histogram->rows; row < histogram->rows + histogram->row_count; row++)
        printf("%s[%zu, %lu, %lu, %lu]", row == histogram->rows ? "" : ", ", row->size_bytes, row->count,
               row->frequent_count, row->bytes);
    puts("]}");
}

static void print_title(const char *kind, lgc_area area, uint64_t cycle_id)
{
    printf("{\"kind\": \"%s\", \"area\": \"%s\", \"cycle\": %lu", kind, area_names[area], cycle_id);
}

static void print_area(lgc_area area, lgc_moment moment)
{
    lgc_allocation_profile profile;
    if (lgc_get_allocation_profile(area, moment, &profile, sizeof profile)) {
        print_title("profile", area, profile.cycle_id);
        print_rows("sizes", profile.sizes.rows, profile.sizes.count);
        print_rows("classes", profile.classes.rows, profile.classes.count);
        print_rows("average sizes", profile.average_sizes.rows, profile.average_sizes.count);
        print_rows("average classes", profile.average_classes.rows, profile.average_classes.count);
        print_rows("buffers", profile.buffers, profile.buffer_row_count);
        printf(", \"bytes\": %lu, \"average bytes\": %lu}\n", profile.bytes, profile.average_bytes);
    }
    lgc_free_memory memory;
    if (lgc_get_free_memory(area, moment, &memory, sizeof memory)) {
        print_title("free", area, memory.cycle_id);
        print_rows("exact", memory.exact, memory.exact_row_count);
        print_histogram(&memory.histogram);
    }
}

static void print_figures(lgc_moment moment)
{
    for (lgc_area area = LGC_AREA_NURSERY; area <= LGC_AREA_TENURED_LOA; area++)
        print_area(area, moment);
    lgc_fragmentation estimate;
    if (lgc_get_fragmentation(moment, &estimate, sizeof estimate)) {
        print_title("estimate", LGC_AREA_TENURED, estimate.cycle_id);
        printf(", \"initial\": %lu, \"allocatable\": %lu", estimate.initial_free_bytes,
               estimate.allocatable_bytes);
        print_histogram(&estimate.remainder);
    }
}

static void keep_mix(uint64_t seed)
{
    static const size_t sizes[] = {48, 48, 200, 200, 600, 1000, 1000, 1200, 4000};
    for (int i = 1; i <= 3000; i++)
        keep(new_counted(NULL, i % 200 ? sizes[random_below(&seed, COUNT_OF(sizes))] : 50000));
}

/* Two local collections, two global ones of which the second compacts, and allocation after them. */
SCENARIO(four_cycles)
{
    static const lgc_cause causes[] = {LGC_CAUSE_EXPLICIT_NO_COMPACTION, LGC_CAUSE_DUMP};
    start(formatted("initial-heap=64m,%s%s", under(GENCON) ? "nursery=16m,max-tenure=1," : "",
                    getenv("SCENARIO_OPTIONS")));
    for (uint64_t round = 0; round < 4; round++) {
        keep_mix(round);
        thin_out(2);
        assert_true(round < 2 ? lgc_collect_local() : lgc_collect(causes[round - 2]));
        print_figures(LAST);
    }
    keep_mix(4);
    print_figures(NOW);
}

SCENARIO(full_heap)
{
    start(formatted("max-heap=8m,%s", getenv("SCENARIO_OPTIONS")));
    keep_until_full(SMALL_BYTES);
}
