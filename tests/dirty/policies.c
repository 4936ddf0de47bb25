/* How the policies are chosen, and what management sees of them. */
#include "dirty/harness.h"

static size_t scavenges, concurrent_cycles, pauses;

static void count(const lgc_event *event, void *unused)
{
    (void)unused;
    if (event->kind == LGC_EVENT_PAUSE_END) {
        pauses++;
        return;
    }
    scavenges += event->cycle->type == LGC_CYCLE_SCAVENGE;
    concurrent_cycles += pauses > 1;
    pauses = 0;
}

static void count_cycles(void)
{
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_PAUSE_END) | LGC_EVENT_BIT(LGC_EVENT_CYCLE_END), count, NULL);
}

/* Each list outlives a small nursery. */
static void churn_beside_a_large_heap(void)
{
    struct list *kept = list_new(20 * MIB);
    struct list *recent[4] = {0};
    for (size_t i = 0; i < 100; i++)
        recent[i % COUNT_OF(recent)] = list_new(MIB);
    assert_list_intact(kept, 20 * MIB);
    for (size_t i = 0; i < COUNT_OF(recent); i++)
        assert_list_intact(recent[i], MIB);
}

COLD_TEST(allocation_alone_starts_concurrent_cycles_and_scavenges)
{
    start("verify=off,poison=off,nursery=2m");
    count_cycles();
    churn_beside_a_large_heap();
    assert_int_equal(concurrent_cycles != 0, kernel_tracks_writes());
    assert_int_equal(scavenges >= 20, kernel_tracks_writes() && under_gencon());
    assert_at_most(GC_get_heap_size(), 104 * MIB);
}

COLD_TEST(heap_at_its_limit_gives_no_false_out_of_memory)
{
    start("verify=off,poison=off,initial-heap=1m,max-heap=27m");
    churn_beside_a_large_heap();
}

TEST(enabling_incremental_mode_late_starts_concurrent_cycles)
{
    struct list *earlier = list_new(4 * MIB);
    collect();
    GC_enable_incremental();
    assert_int_equal(GC_is_incremental_mode(), kernel_tracks_writes());
    count_cycles();
    make_garbage(32 * MIB);
    assert_int_equal(concurrent_cycles != 0, kernel_tracks_writes());
    assert_list_intact(earlier, 4 * MIB);
}

TEST_WITH(the_variable_for_incremental_mode_chooses_optavgpause, "GC_ENABLE_INCREMENTAL=1")
{
    lgc_setting policy;
    assert_true(lgc_lookup_setting("policy", &policy));
    assert_string_equal(policy.text, "optavgpause");
}

COLD_TEST(pools_add_up_and_a_scavenge_empties_the_nursery)
{
    start("");
    collect();
    struct list *list = list_new(2 * MIB);
    make_garbage(4 * MIB);
    lgc_pool pools[4];
    lgc_heap heap;
    size_t count = lgc_get_pools(pools, COUNT_OF(pools), sizeof *pools);
    lgc_get_heap(&heap, sizeof heap);
    assert_int_equal(count, under_gencon() ? 3 : 1);
    assert_string_equal(pools[0].name, under_gencon() ? "nursery-allocate" : "tenured");
    assert_int_equal(lgc_get_collectors(NULL, 0, sizeof(lgc_collector)), under_gencon() ? 2 : 1);
    size_t used_bytes = 0;
    size_t total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        used_bytes += pools[i].now.used_bytes;
        total_bytes += pools[i].now.total_bytes;
    }
    assert_int_equal(used_bytes, heap.usage.used_bytes);
    assert_int_equal(total_bytes, heap.usage.total_bytes);

    bool has_nursery = under_gencon() && kernel_tracks_writes();
    assert_in_range(pools[count - 1].now.used_bytes, has_nursery ? 0 : 6 * MIB, has_nursery ? MIB : 8 * MIB);
    assert_true(lgc_collect_local());
    lgc_get_pools(pools, count, sizeof *pools);
    assert_in_range(pools[count - 1].now.used_bytes, 2 * MIB, 3 * MIB);
    assert_in_range(last_cycle().promoted_bytes, has_nursery ? 2 * MIB : 0, has_nursery ? 3 * MIB : 0);
    assert_list_intact(list, 2 * MIB);
}
