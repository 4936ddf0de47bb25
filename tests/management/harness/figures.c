#include "management/harness/figures.h"

#include "management/harness/objects.h"
#include "management/harness/policy.h"
#include "support/assertions.h"

lgc_heap heap_now(void)
{
    lgc_heap heap;
    lgc_get_heap(&heap, sizeof heap);
    return heap;
}

lgc_statistics statistics_now(void)
{
    lgc_statistics statistics;
    lgc_get_statistics(&statistics, sizeof statistics);
    return statistics;
}

lgc_allocation own_allocation(void)
{
    lgc_allocation allocation;
    lgc_get_own_allocation(&allocation, sizeof allocation);
    return allocation;
}

lgc_setting setting_of(const char *key)
{
    lgc_setting setting;
    if (!lgc_lookup_setting(key, &setting))
        fail_msg("no setting has the key %s", key);
    return setting;
}

static size_t first_pool_starting(const char *prefix)
{
    lgc_pool pools[MOST_POOLS];
    size_t count = lgc_get_pools(pools, MOST_POOLS, sizeof *pools);
    for (size_t i = 0; i < count; i++)
        if (strncmp(pools[i].name, prefix, strlen(prefix)) == 0)
            return i;
    fail_msg("no pool is named %s", prefix);
    return 0;
}

size_t pool_index(const char *name)
{
    size_t index = first_pool_starting(name);
    assert_string_equal(pool_at(index).name, name);
    return index;
}

lgc_pool pool_at(size_t index)
{
    lgc_pool pools[MOST_POOLS];
    assert_true(index < lgc_get_pools(pools, MOST_POOLS, sizeof *pools));
    return pools[index];
}

lgc_pool pool_named(const char *name)
{
    return pool_at(pool_index(name));
}

size_t small_pool(void)
{
    return first_pool_starting(under(BALANCED) ? "balanced-old" : under(METRONOME) ? "heap" : "tenured");
}

size_t large_pool(void)
{
    return under(BALANCED) ? small_pool() : last_pool();
}

size_t last_pool(void)
{
    return lgc_get_pools(NULL, 0, sizeof(lgc_pool)) - 1;
}

lgc_cycle_type requested_global_type(void)
{
    return under(BALANCED) ? LGC_CYCLE_BALANCED_GLOBAL : under(NOGC) ? LGC_CYCLE_EPSILON : LGC_CYCLE_GLOBAL;
}

lgc_cycle_type requested_local_type(void)
{
    return under(GENCON) ? LGC_CYCLE_SCAVENGE : under(BALANCED) ? LGC_CYCLE_PARTIAL : requested_global_type();
}

size_t global_collector(void)
{
    return lgc_get_collectors(NULL, 0, sizeof(lgc_collector)) - 1;
}

lgc_collector collector_at(size_t index)
{
    lgc_collector collectors[4];
    assert_true(index < lgc_get_collectors(collectors, COUNT_OF(collectors), sizeof *collectors));
    return collectors[index];
}

lgc_cycle last_cycle_of(size_t collector)
{
    lgc_cycle cycle;
    lgc_get_last_cycle(collector, &cycle, sizeof cycle);
    return cycle;
}

lgc_cycle collect_for(lgc_cause cause)
{
    assert_true(lgc_collect(cause));
    return last_cycle_of(global_collector());
}

lgc_cycle collect(void)
{
    return collect_for(LGC_CAUSE_EXPLICIT);
}

lgc_cycle scavenge(void)
{
    uint64_t previous_id = last_cycle_of(0).id;
    assert_true(lgc_collect_local());
    lgc_cycle cycle = last_cycle_of(0);
    assert_true(cycle.id > previous_id);
    return cycle;
}

void allocate_until_cycle(void)
{
    for (uint64_t cycles = statistics_now().cycles; statistics_now().cycles == cycles;)
        make_garbage(16 * KIB, SMALL_BYTES);
}
