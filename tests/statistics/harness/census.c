#include "statistics/harness/census.h"

#include "support/assertions.h"

#include <stdlib.h>

static void add_row(struct census *census, lgc_size_row added)
{
    size_t place = 0;
    while (place < census->count && census->rows[place].size_bytes != added.size_bytes)
        place++;
    assert_true(place < MOST_CENSUS_SIZES);
    census->count += place == census->count;
    census->rows[place].size_bytes = added.size_bytes;
    census->rows[place].count += added.count;
    census->rows[place].bytes += added.bytes;
}

void census_add(struct census *census, size_t size_bytes, uint64_t count)
{
    if (size_bytes && count)
        add_row(census, (lgc_size_row){size_bytes, count, count * size_bytes});
}

lgc_size_row census_total(const struct census *census)
{
    lgc_size_row total = {0};
    for (size_t i = 0; i < census->count; i++) {
        total.count += census->rows[i].count;
        total.bytes += census->rows[i].bytes;
    }
    return total;
}

size_t class_of(size_t bytes)
{
    size_t quarter = 1;
    while (8 * quarter <= bytes)
        quarter *= 2;
    return bytes - bytes % quarter;
}

static int heavier_first(const void *left, const void *right)
{
    const lgc_size_row *one = left;
    const lgc_size_row *other = right;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return one->size_bytes > other->size_bytes ? -1 : 1;
}

static const struct census *regrouped(const struct census *census, size_t least_bytes, bool by_class)
{
    static struct census groups;
    groups = (struct census){0};
    for (size_t i = 0; i < census->count; i++) {
        lgc_size_row row = census->rows[i];
        if (row.size_bytes >= least_bytes)
            add_row(&groups, (lgc_size_row){by_class ? class_of(row.size_bytes) : row.size_bytes, row.count,
                                            row.bytes});
    }
    qsort(groups.rows, groups.count, sizeof *groups.rows, heavier_first);
    return &groups;
}

static void assert_top(const lgc_top_sizes *top, const struct census *sorted)
{
    for (size_t i = 0; i < top->count; i++) {
        assert_int_equal(top->rows[i].size_bytes, sorted->rows[i].size_bytes);
        assert_int_equal(top->rows[i].count, sorted->rows[i].count);
        assert_int_equal(top->rows[i].bytes, sorted->rows[i].bytes);
    }
    assert_int_equal(top->count, sorted->count < LGC_TOP_SIZES ? sorted->count : LGC_TOP_SIZES);
}

void assert_top_sizes(const lgc_top_sizes *top, const struct census *census)
{
    assert_top(top, regrouped(census, LGC_LEAST_PROFILED_BYTES, false));
}

void assert_top_classes(const lgc_top_sizes *top, const struct census *census)
{
    assert_top(top, regrouped(census, LGC_LEAST_PROFILED_BYTES, true));
}

void assert_profile(lgc_allocation_profile profile, const struct census *census)
{
    assert_top_sizes(&profile.sizes, census);
    assert_top_classes(&profile.classes, census);
}

void assert_histogram(const lgc_free_histogram *histogram, const struct census *census)
{
    const struct census *classes = regrouped(census, 0, true);
    for (size_t i = 0; i < histogram->row_count; i++) {
        lgc_free_row row = histogram->rows[i];
        lgc_size_row counted = row_of(classes->rows, classes->count, row.size_bytes);
        if (row.count != counted.count || row.bytes != counted.bytes)
            fail_msg("class %zu has %lu bytes in %lu entries, but the walk found %lu in %lu", row.size_bytes,
                     row.bytes, row.count, counted.bytes, counted.count);
        assert_true(i == 0 || row.size_bytes > histogram->rows[i - 1].size_bytes);
    }
    assert_int_equal(histogram->row_count, classes->count);
    assert_int_equal(histogram->count, census_total(census).count);
    assert_int_equal(histogram->bytes, census_total(census).bytes);
}

lgc_size_row row_of(const lgc_size_row *rows, size_t count, size_t size_bytes)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].size_bytes == size_bytes)
            return rows[i];
    return (lgc_size_row){0};
}

lgc_size_row top_row_of(lgc_top_sizes top, size_t size_bytes)
{
    return row_of(top.rows, top.count, size_bytes);
}

lgc_free_row free_row_of(const lgc_free_histogram *histogram, size_t size_bytes)
{
    for (size_t i = 0; i < histogram->row_count; i++)
        if (histogram->rows[i].size_bytes == class_of(size_bytes))
            return histogram->rows[i];
    return (lgc_free_row){0};
}
