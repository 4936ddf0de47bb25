/* Heaps near a limit, whose objects die one by one and leave small gaps everywhere. */
#include "model/random.h"
#include "precise_edges/open_cycle.h"

enum {
    OBJECT_COUNT = 80000,
    LEAST_BYTES = 16,
    SIZE_SPREAD_BYTES = 100,
    LIFETIMES = 8,
};

struct churned {
    size_t allocated_bytes;
    size_t global_cycles;
    size_t largest_total_bytes;
};

static void observe(const lgc_event *event, void *data)
{
    struct churned *churned = data;
    if (event->kind == LGC_EVENT_CYCLE_END)
        churned->global_cycles +=
            event->cycle->type != LGC_CYCLE_SCAVENGE && event->cycle->type != LGC_CYCLE_PARTIAL;
    else if (event->bytes > churned->largest_total_bytes)
        churned->largest_total_bytes = event->bytes;
}

/* About 6 MB stay alive. */
static struct churned churn(void)
{
    struct churned churned = {0};
    struct vector **table = keep(new_vector(OBJECT_COUNT));
    lgc_hook *hook = lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_END) | LGC_EVENT_BIT(LGC_EVENT_HEAP_RESIZED),
                                  observe, &churned);
    struct random random = {1};
    for (size_t step = 0; step < (size_t)LIFETIMES * OBJECT_COUNT; step++) {
        size_t bytes = LEAST_BYTES + random_below(&random, SIZE_SPREAD_BYTES);
        churned.allocated_bytes += bytes;
        set_item(table, random_below(&random, OBJECT_COUNT), new_bytes(bytes));
    }
    lgc_hook_remove(hook);
    return churned;
}

COLLECTING_TEST(each_global_cycle_near_the_maximum_gains_much_of_the_free_room,
                "max-heap=8m,excessive-ratio=100")
{
    struct churned churned = churn();
    assert_true(churned.global_cycles > 0);
    assert_true(churned.allocated_bytes > churned.global_cycles * (MIB / 2));
}

/* What is promoted while a cycle marks comes on top. */
COLLECTING_TEST(compacting_above_the_soft_maximum_does_not_double_the_heap, "softmx=4m")
{
    size_t most_bytes = (is_under("gencon") || is_under("balanced") ? 13 : 10) * MIB;
    assert_in_range(churn().largest_total_bytes, 6 * MIB, most_bytes);
}

GENCON_TEST(cycles_in_one_pause_keep_the_heap_nearer_to_the_soft_maximum, "softmx=4m,concurrent-mark=off")
{
    assert_in_range(churn().largest_total_bytes, 6 * MIB, 10 * MIB);
}
