/* The statistics as return values. Each function fails if there are none. */
#pragma once

#include "management/harness/test.h"
#include "statistics/harness/census.h"

/* With the statistics on, and room enough that only the test starts cycles. */
void start_counting(const char *options);

/* A blob for which the program asks just this size, a multiple of 8. It enters the census, unless that is
 * NULL. */
struct blob *new_counted(struct census *census, size_t bytes);
void make_counted(struct census *census, size_t bytes, size_t count);

void set_options(const char *options);

/* Where the program's small objects are born. */
lgc_area birth_area(void);

lgc_allocation_profile profile_at(lgc_area area, lgc_moment moment);
lgc_free_memory free_memory_at(lgc_area area, lgc_moment moment);
lgc_fragmentation estimate_at(lgc_moment moment);

#define NOW LGC_MOMENT_NOW
#define LAST LGC_MOMENT_LAST_COLLECTION

/* The free memory of each tenured area, checked against lgc_get_pools. Returns that of them all. */
lgc_free_memory checked_free_memory(lgc_moment moment);
