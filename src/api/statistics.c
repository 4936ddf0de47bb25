/* The allocation statistics as the program reads them. */
#include "observe/statistics.h"
#include "api/management.h"

/* Releases the collector lock. What there is not is all zero. */
static bool hand_over(void *result, size_t result_bytes, const void *found, size_t found_bytes)
{
    copy_struct(result, result_bytes, found ?: "", found ? found_bytes : 0);
    collector_unlock();
    return found != NULL;
}

bool lgc_get_allocation_profile(lgc_area area, lgc_moment moment, lgc_allocation_profile *profile,
                                size_t profile_bytes)
{
    MANAGEMENT_LOCK();
    return hand_over(profile, profile_bytes, statistics_profile(area, moment), sizeof *profile);
}

bool lgc_get_free_memory(lgc_area area, lgc_moment moment, lgc_free_memory *memory, size_t memory_bytes)
{
    MANAGEMENT_LOCK();
    return hand_over(memory, memory_bytes, statistics_free_memory(area, moment), sizeof *memory);
}

bool lgc_get_fragmentation(lgc_moment moment, lgc_fragmentation *estimate, size_t estimate_bytes)
{
    MANAGEMENT_LOCK();
    return hand_over(estimate, estimate_bytes, statistics_fragmentation(moment), sizeof *estimate);
}
