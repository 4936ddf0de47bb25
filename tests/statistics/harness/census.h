/* The test's own exact count of objects or free entries, to compare the tables with. */
#pragma once

#include <lucidgc/statistics.h>

enum {
    MOST_CENSUS_SIZES = 2048
};

/* All zero is empty. */
struct census {
    size_t count;
    lgc_size_row rows[MOST_CENSUS_SIZES];
};

void census_add(struct census *census, size_t size_bytes, uint64_t count);
lgc_size_row census_total(const struct census *census);

/* The least size of the class. */
size_t class_of(size_t bytes);

/* These leave out what is too small to be profiled. */
void assert_top_sizes(const lgc_top_sizes *top, const struct census *census);
void assert_top_classes(const lgc_top_sizes *top, const struct census *census);
void assert_profile(lgc_allocation_profile profile, const struct census *census);

void assert_histogram(const lgc_free_histogram *histogram, const struct census *census);

/* All zero if there is no such row. */
lgc_size_row row_of(const lgc_size_row *rows, size_t count, size_t size_bytes);
lgc_size_row top_row_of(lgc_top_sizes top, size_t size_bytes);
lgc_free_row free_row_of(const lgc_free_histogram *histogram, size_t size_bytes);
