/* Pins, critical regions and limits that leave the nursery short of room. */
#include "precise/test.h"

enum {
    SPAN_BYTES = 64 * 1024
};

static size_t peak_total_bytes, global_cycles;

static void note_cycle(const lgc_event *event, void *data)
{
    (void)data;
    if (event->cycle->total_bytes_after > peak_total_bytes)
        peak_total_bytes = event->cycle->total_bytes_after;
    global_cycles += event->cycle->type == LGC_CYCLE_GLOBAL;
}

static void watch_cycles(void)
{
    assert_non_null(lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_END), note_cycle, NULL));
}

GENCON_TEST(an_object_wider_than_every_gap_between_pins_finds_room, "poison")
{
    enum {
        PINS = 400
    };
    struct pair *pinned[PINS];
    for (size_t i = 0; i < PINS; i++) {
        pinned[i] = new_pair(i);
        assert_true(lgc_pin(thread, pinned[i]));
        make_garbage(6 * KIB);
    }
    for (int i = 0; i < 1000; i++)
        new_bytes(8000);
    for (size_t i = 0; i < PINS; i++)
        assert_pair(pinned[i], i);
}

GENCON_TEST(a_heap_that_fills_up_among_garbage_gives_null, "max-heap=20m,excessive-ratio=100")
{
    struct pair **list = keep(NULL);
    size_t count = 0;
    while (lgc_alloc(thread, bytes_type, 2 * sizeof(struct pair)) && push(list, count))
        count++;
    assert_at_least(count * sizeof(struct pair), 17 * MIB);
    assert_list(*list, count);
}

/* Each pin has a span to itself, and lasts for more scavenges than an object can stay young. */
static void pin_for_a_while(void (*scavenge)(void))
{
    struct pair *pinned[8];
    for (size_t i = 0; i < COUNT_OF(pinned); i++) {
        pinned[i] = new_pair(i);
        assert_true(lgc_pin(thread, pinned[i]));
        make_garbage(SPAN_BYTES);
    }
    for (int i = 0; i < 20; i++)
        scavenge();
    for (size_t i = 0; i < COUNT_OF(pinned); i++) {
        assert_pair(pinned[i], i);
        lgc_unpin(thread, pinned[i]);
    }
}

static void assert_pins_take_bounded_space(void (*scavenge)(void))
{
    watch_cycles();
    for (int round = 0; round < 200; round++)
        pin_for_a_while(scavenge);
    /* Half of what their spans come to. */
    assert_in_range(peak_total_bytes, 1, 50 * MIB);
}

static void fill_eden(void)
{
    for (uint64_t cycles = statistics_now().cycles; statistics_now().cycles == cycles;)
        new_bytes(8 * KIB);
}

GENCON_TEST(short_lived_pins_do_not_grow_the_heap, "nursery=1m")
{
    assert_pins_take_bounded_space(fill_eden);
}

static void request_scavenge(void)
{
    assert_true(lgc_collect_local());
}

GENCON_TEST(short_lived_pins_do_not_grow_the_heap_when_scavenges_are_requested, "nursery=1m")
{
    assert_pins_take_bounded_space(request_scavenge);
}

/* Allocates 128 MB, and leaves a survivor in every span. */
static void churn_in_a_critical_region(void)
{
    enum {
        SURVIVORS = 4096
    };
    struct pair **list = keep(NULL);
    watch_cycles();
    lgc_critical_begin(thread);
    for (size_t i = 0; i < SURVIVORS; i++) {
        assert_true(push(list, i));
        make_garbage(SPAN_BYTES / 2);
    }
    lgc_critical_end(thread);
    assert_list(*list, SURVIVORS);
}

GENCON_TEST(a_long_critical_region_takes_bounded_space, "nursery=1m")
{
    churn_in_a_critical_region();
    assert_in_range(peak_total_bytes, 1, 32 * MIB);
}

GENCON_TEST(a_long_critical_region_costs_few_global_cycles, "nursery=1m")
{
    keep_list(16 * MIB / sizeof(struct pair));
    collect();
    churn_in_a_critical_region();
    assert_at_most(global_cycles, 24);
    assert_in_range(peak_total_bytes, 1, 64 * MIB);
}
