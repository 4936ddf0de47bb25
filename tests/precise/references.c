#include "test.h"

#define IMMEDIATE ((void *)0x2b)

COLLECTING_TEST(a_weak_reference_follows_its_target_until_it_dies, MOVING)
{
    struct pair **target = keep(new_pair(1));
    void **weak = watch(*target);
    assert_int_equal(lgc_type_of(*weak), LGC_TYPE_WEAK);
    collect_both_ways();
    assert_ptr_equal(watched(weak), *target);
    *target = NULL;
    collect();
    assert_null(watched(weak));
}

COLLECTING_TEST(a_weak_reference_to_a_large_object_is_cleared_too, NULL)
{
    void **large = watch(new_bytes(100 * KIB)), **huge = watch(new_bytes(8 * MIB));
    collect();
    assert_null(watched(large));
    assert_null(watched(huge));
}

GENCON_TEST(a_scavenge_clears_references_to_young_objects_only, MOVING)
{
    struct pair **target = keep(new_pair(1));
    collect();
    void **to_old = watch(*target), **to_young = watch(new_pair(2));
    *target = NULL;
    lgc_collect_local();
    assert_pair(watched(to_old), 1);
    assert_null(watched(to_young));
}

NOGC_TEST(nothing_is_cleared, NULL)
{
    void **weak = watch(new_pair(1));
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_pair(watched(weak), 1);
}

POLICY_TEST(a_target_that_is_no_reference_is_never_cleared, MOVING)
{
    void **weak = watch(IMMEDIATE), **soft = keep(lgc_soft_new(thread, IMMEDIATE));
    void **ephemeron = keep(lgc_ephemeron_new(thread, IMMEDIATE, new_pair(1)));
    lgc_collect_local();
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_ptr_equal(watched(weak), IMMEDIATE);
    assert_ptr_equal(watched(soft), IMMEDIATE);
    assert_ptr_equal(watched(ephemeron), IMMEDIATE);
    assert_pair(lgc_ephemeron_value(thread, *ephemeron), 1);
}

COLLECTING_TEST(a_null_key_is_no_reference_either, MOVING)
{
    void **ephemeron = keep(lgc_ephemeron_new(thread, NULL, new_pair(1)));
    collect_both_ways();
    assert_pair(lgc_ephemeron_value(thread, *ephemeron), 1);
    lgc_ephemeron_set_value(thread, *ephemeron, IMMEDIATE);
    assert_ptr_equal(lgc_ephemeron_value(thread, *ephemeron), IMMEDIATE);
}

COLLECTING_TEST(making_a_reference_keeps_its_arguments_up_to_date, MOVING ",collect-every=1")
{
    assert_pair(lgc_reference_get(thread, lgc_weak_new(thread, new_pair(1))), 1);
    assert_pair(lgc_reference_get(thread, lgc_soft_new(thread, new_pair(2))), 2);
    uint64_t cycles = statistics_now().cycles;
    struct pair **root = keep(new_pair(3)), *value = new_pair(4), *key = *root;
    *root = NULL;
    void *ephemeron = lgc_ephemeron_new(thread, key, value);
    assert_pair(lgc_reference_get(thread, ephemeron), 3);
    assert_pair(lgc_ephemeron_value(thread, ephemeron), 4);
    assert_at_least(statistics_now().cycles, cycles + 3);
}

COLLECTING_TEST(a_soft_reference_keeps_its_target_while_it_is_read, MOVING)
{
    void **read = keep(lgc_soft_new(thread, new_pair(1))), **unread = keep(lgc_soft_new(thread, new_pair(2)));
    assert_int_equal(lgc_type_of(*read), LGC_TYPE_SOFT);
    void **witness = watch(watched(unread));
    for (int i = 1; i <= 70; i++) {
        collect();
        if (i <= 31)
            assert_pair(watched(witness), 2);
        if (i >= 33)
            assert_null(watched(witness));
        if (i % 20 == 0)
            assert_pair(watched(read), 1);
    }
    assert_null(watched(unread));
}

GENCON_TEST(scavenges_do_not_age_a_soft_reference, MOVING)
{
    void **soft = keep(lgc_soft_new(thread, new_pair(1)));
    for (int i = 0; i < 100; i++)
        lgc_collect_local();
    collect();
    assert_pair(watched(soft), 1);
}

COLLECTING_TEST(an_aggressive_cycle_clears_soft_references_to_what_nothing_else_keeps, MOVING)
{
    struct pair **target = keep(new_pair(1));
    void **held = keep(lgc_soft_new(thread, *target)), **alone = keep(lgc_soft_new(thread, new_pair(2)));
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_ptr_equal(watched(held), *target);
    assert_null(watched(alone));
}

COLLECTING_TEST(an_ephemerons_value_does_not_keep_its_key, MOVING)
{
    struct pair **key = keep(new_pair(1)), *value = new_pair(2);
    value->first = *key;
    void **ephemeron = keep(lgc_ephemeron_new(thread, *key, value));
    assert_int_equal(lgc_type_of(*ephemeron), LGC_TYPE_EPHEMERON);
    void **witness = watch(lgc_ephemeron_value(thread, *ephemeron));
    collect_both_ways();
    assert_ptr_equal(watched(ephemeron), *key);
    assert_pair(watched(witness), 2);

    *key = NULL;
    collect();
    assert_null(watched(ephemeron));
    assert_null(watched(witness));
    assert_null(lgc_ephemeron_value(thread, *ephemeron));
    lgc_ephemeron_set_value(thread, *ephemeron, IMMEDIATE);
    assert_null(lgc_ephemeron_value(thread, *ephemeron));
}

COLLECTING_TEST(a_dead_ephemeron_keeps_nothing, MOVING)
{
    struct pair **key = keep(new_pair(1));
    void **value = watch(new_pair(2));
    assert_non_null(lgc_ephemeron_new(thread, *key, watched(value)));
    collect();
    assert_null(watched(value));
}

COLLECTING_TEST(an_old_ephemeron_keeps_a_young_value, MOVING)
{
    struct pair **key = keep(new_pair(1));
    void **ephemeron = keep(lgc_ephemeron_new(thread, *key, NULL));
    collect();
    struct pair *value = new_pair(2);
    lgc_ephemeron_set_value(thread, *ephemeron, value);
    for (int i = 0; i < 20; i++) {
        lgc_collect_local();
        assert_pair(lgc_ephemeron_value(thread, *ephemeron), 2);
    }
}

/* A collector that went round the table until nothing changed would take twenty billion steps in one of the
 * two orders, and the suite's watchdog would end it. */
static void assert_chain_lives_and_dies(bool is_backwards)
{
    enum {
        LENGTH = 200000
    };
    struct vector **table = keep(new_vector(LENGTH));
    struct pair **head = keep(new_pair(0)), **key = keep(*head), **next = keep(NULL);
    for (size_t i = 0; i < LENGTH; i++) {
        *next = new_pair(i + 1);
        set_item(table, is_backwards ? LENGTH - 1 - i : i, lgc_ephemeron_new(thread, *key, *next));
        *key = *next;
    }
    void **last = watch(*key);
    *key = *next = NULL;
    collect_both_ways();
    assert_pair(watched(last), LENGTH);
    *head = NULL;
    collect();
    assert_null(watched(last));
}

COLLECTING_TEST(a_long_chain_of_ephemerons_resolves_in_either_order, NULL)
{
    assert_chain_lives_and_dies(false);
    assert_chain_lives_and_dies(true);
}

GENCON_TEST(a_long_chain_of_ephemerons_resolves_within_the_nursery, "nursery=64m,gc-threads=2")
{
    a_long_chain_of_ephemerons_resolves_in_either_order();
}
