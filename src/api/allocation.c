/* Each thread's allocation, and the rules for sampling it. */
#include "api/management.h"
#include "policy/allocate.h"
#include "policy/sampling.h"

static void describe(const struct mutator *mutator, void *result, size_t result_bytes)
{
    size_t total_bytes = mutator ? mutator_allocated_bytes(mutator) : 0;
    lgc_allocation allocation = {mutator ? mutator->thread.id : os_thread_id(), total_bytes,
                                 mutator ? excess(total_bytes, mutator->bytes_at_last_cycle) : 0};
    copy_struct(result, result_bytes, &allocation, sizeof allocation);
}

void lgc_get_own_allocation(lgc_allocation *allocation, size_t allocation_bytes)
{
    MANAGEMENT_LOCK();
    describe(current_mutator, allocation, allocation_bytes);
    collector_unlock();
}

size_t lgc_get_allocations(lgc_allocation *allocations, size_t capacity, size_t allocation_bytes)
{
    size_t count = 0;
    MANAGEMENT_LOCK();
    management_stop_world();
    FOR_EACH_MUTATOR (mutator) {
        if (count < capacity)
            describe(mutator, (char *)allocations + count * allocation_bytes, allocation_bytes);
        count++;
    }
    world_resume();
    collector_unlock();
    return count;
}

/* With the world stopped and the collector lock held, both of which it undoes. */
static void announce_change(void)
{
    allocate_review_chores();
    sampling_alert_threads();
    door_review_settings();
    world_resume();
    collector_unlock();
}

void lgc_set_sampling_interval(size_t bytes)
{
    MANAGEMENT_LOCK();
    management_stop_world();
    sampling.interval_bytes = bytes;
    sampling_restart_counts();
    announce_change();
}

size_t lgc_sampling_interval(void)
{
    MANAGEMENT_LOCK();
    size_t bytes = sampling.interval_bytes;
    collector_unlock();
    return bytes;
}

void lgc_set_size_range(size_t low_bytes, size_t high_bytes)
{
    MANAGEMENT_LOCK();
    management_stop_world();
    sampling.low_bytes = low_bytes;
    sampling.high_bytes = high_bytes;
    announce_change();
}

void lgc_get_size_range(size_t *low_bytes, size_t *high_bytes)
{
    MANAGEMENT_LOCK();
    *low_bytes = sampling.low_bytes;
    *high_bytes = sampling.high_bytes;
    collector_unlock();
}
