#include "policy/sticky_sizing.h"

#include "heap/pools.h"
#include "heap/sticky.h"
#include "policy/sizing.h"
#include "trace/finalizers.h"

/* A larger nursery leaves the last-level cache, and its survivors make for long pauses. */
#define USUAL_MOST_NURSERY_BYTES (32 * MIB)
/* Between two looks at a full nursery, while the program allows no cycle. */
#define PUT_OFF_BYTES (256 * KIB)

enum {
    /* The nursery keeps at least this share of the budget. */
    NURSERY_DIVISOR = 2,
    /* Its limit is at least this many times what each scavenge reads in any case: roots and weak tables. */
    FIXED_WORK_FACTOR = 8,
    /* Old objects die without any promotion too. A global cycle for every so many budgets costs little. */
    MOST_BUDGETS_WITHOUT_GLOBAL = 32,
    /* Fewer finalizers than this cannot exhaust anything, such as file descriptors. */
    FEW_FINALIZERS = 250,
};

static struct {
    size_t min_nursery_bytes, max_nursery_bytes; /* the user's, or 0 */
    /* As the last global cycle left them. */
    size_t live_bytes, allocated_bytes, finalizers;
    /* As the last cycle did. */
    size_t spent_bytes;
    bool has_many_finalizers;
} history;

static void begin_nursery(size_t root_bytes)
{
    size_t fixed_bytes = FIXED_WORK_FACTOR * (root_bytes + sizing_weak_table_bytes());
    heap_lock();
    sticky.tenured_bytes = heap.taken_bytes = excess(heap_summary().used_bytes, history.live_bytes);
    sticky.young_large_bytes = 0;
    sticky.nursery_limit_bytes = pools.most_nursery_bytes =
        history.max_nursery_bytes
            ?: max_size(max_size(USUAL_MOST_NURSERY_BYTES, fixed_bytes), history.min_nursery_bytes);
    heap_unlock();
}

void sticky_sizing_init(size_t min_nursery_bytes, size_t max_nursery_bytes)
{
    history.min_nursery_bytes = min_size(min_nursery_bytes, space.largest_bytes);
    history.max_nursery_bytes = min_size(max_nursery_bytes, space.largest_bytes);
    sizing_rules.least_budget_bytes =
        max_size(sizing_rules.least_budget_bytes, history.min_nursery_bytes * NURSERY_DIVISOR);
    begin_nursery(0);
}

/* Memory that the heap has in any case is used whatever the budget, as far as any limit allows. */
static size_t room_bytes(void)
{
    size_t paid_bytes = max_size(min_size(heap_summary().capacity_bytes, sizing_soft_max_bytes()),
                                 min_size(sizing_rules.floor_bytes, sizing_soft_max_bytes()));
    return min_size(max_size(sizing_budget_bytes(), excess(paid_bytes, history.live_bytes)),
                    excess(sizing_max_bytes(), history.live_bytes));
}

const char *sticky_sizing_reason_for_global(void)
{
    size_t room = room_bytes();
    if (history.spent_bytes > room - room / NURSERY_DIVISOR)
        return "budget spent";
    if (history.has_many_finalizers)
        return "many finalizers";
    if ((heap.allocated_bytes - history.allocated_bytes) / MOST_BUDGETS_WITHOUT_GLOBAL > room)
        return "long since the last";
    return NULL;
}

bool sticky_sizing_scavenge_could_help(void)
{
    return sizing_spent_bytes() > history.spent_bytes;
}

size_t sticky_sizing_next_look_bytes(void)
{
    size_t full_bytes = sticky.tenured_bytes + sticky.nursery_limit_bytes;
    size_t taken_bytes = __atomic_load_n(&heap.taken_bytes, __ATOMIC_RELAXED);
    return taken_bytes < full_bytes ? full_bytes : taken_bytes + PUT_OFF_BYTES;
}

void sticky_sizing_after_scavenge(const struct cycle *cycle)
{
    begin_nursery(cycle->marker->root_bytes);
    history.spent_bytes = sizing_spent_bytes();
    size_t grown = excess(finalizers.registered.count, history.finalizers);
    history.has_many_finalizers = grown > FEW_FINALIZERS && grown > history.finalizers;
}

void sticky_sizing_after_global(const struct cycle *cycle)
{
    history.live_bytes = heap_summary().used_bytes;
    history.allocated_bytes = heap.allocated_bytes;
    history.finalizers = finalizers.registered.count;
    history.spent_bytes = 0;
    history.has_many_finalizers = false;
    begin_nursery(cycle->marker->root_bytes);
}
