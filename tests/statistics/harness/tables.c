#include "statistics/harness/tables.h"

void start_counting(const char *options)
{
    start(formatted("allocation-statistics,initial-heap=96m,%s%s", under(GENCON) ? "nursery=32m," : "",
                    options));
}

struct blob *new_counted(struct census *census, size_t bytes)
{
    /* The harness asks Boehm's interface for a byte less. */
    struct blob *blob = door_try_blob(bytes + !door_is_precise);
    assert_non_null(blob);
    if (census)
        census_add(census, bytes, 1);
    return blob;
}

void make_counted(struct census *census, size_t bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        new_counted(census, bytes);
}

void set_options(const char *options)
{
    lgc_error error;
    if (!lgc_set_recording_options(options, &error))
        fail_msg("%s", error.message);
}

lgc_area birth_area(void)
{
    return under(GENCON) ? LGC_AREA_NURSERY : LGC_AREA_TENURED;
}

lgc_allocation_profile profile_at(lgc_area area, lgc_moment moment)
{
    lgc_allocation_profile profile;
    assert_true(lgc_get_allocation_profile(area, moment, &profile, sizeof profile));
    return profile;
}

lgc_free_memory free_memory_at(lgc_area area, lgc_moment moment)
{
    lgc_free_memory memory;
    assert_true(lgc_get_free_memory(area, moment, &memory, sizeof memory));
    return memory;
}

lgc_fragmentation estimate_at(lgc_moment moment)
{
    lgc_fragmentation estimate;
    assert_true(lgc_get_fragmentation(moment, &estimate, sizeof estimate));
    return estimate;
}

static size_t checked_free_bytes(lgc_area area, lgc_moment moment, size_t pool)
{
    lgc_free_memory memory = free_memory_at(area, moment);
    lgc_usage usage = moment == NOW ? pool_at(pool).now : pool_at(pool).after_collection;
    assert_int_equal(memory.histogram.bytes, usage.free_bytes);
    return usage.free_bytes;
}

lgc_free_memory checked_free_memory(lgc_moment moment)
{
    lgc_free_memory memory = free_memory_at(LGC_AREA_TENURED, moment);
    size_t bytes = small_pool() == large_pool()
                       ? checked_free_bytes(LGC_AREA_TENURED, moment, small_pool())
                       : checked_free_bytes(LGC_AREA_TENURED_SOA, moment, small_pool()) +
                             checked_free_bytes(LGC_AREA_TENURED_LOA, moment, large_pool());
    assert_int_equal(memory.histogram.bytes, bytes);
    assert_int_equal(memory.pool_free_bytes, bytes);
    assert_int_equal(memory.histogram.count, memory.pool_entry_count);
    return memory;
}
