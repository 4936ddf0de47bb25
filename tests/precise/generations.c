/* Ages, tenuring and the size of the nursery. */
#include "test.h"

static size_t nursery_bytes(void)
{
    lgc_pool pools[2];
    lgc_get_pools(pools, COUNT_OF(pools), sizeof pools[0]);
    return pools[0].now.total_bytes + pools[1].now.total_bytes;
}

static void scavenge(void)
{
    assert_true(lgc_collect_local());
}

static void assert_promoted_after(unsigned survived)
{
    struct pair **pair = keep(new_pair(1));
    for (unsigned age = 0; age <= survived; age++) {
        struct pair *before = *pair;
        make_garbage(64 * KIB);
        scavenge();
        assert_ptr_not_equal(*pair, before);
        assert_int_equal(last_scavenge().copied_bytes, age < survived ? sizeof **pair : 0);
        assert_int_equal(last_scavenge().promoted_bytes, age < survived ? 0 : sizeof **pair);
    }
    struct pair *tenured = *pair;
    scavenge();
    assert_ptr_equal(*pair, tenured);
    assert_pair(*pair, 1);
}

GENCON_TEST(with_a_threshold_of_one_the_second_scavenge_promotes, "initial-tenure=1,max-tenure=1")
{
    assert_promoted_after(1);
}

GENCON_TEST(with_a_threshold_of_fourteen_the_fifteenth_scavenge_promotes, "initial-tenure=14")
{
    assert_promoted_after(14);
}

GENCON_TEST(a_global_collection_promotes_every_survivor, NULL)
{
    struct pair **pair = keep(new_pair(1));
    collect();
    struct pair *tenured = *pair;
    scavenge();
    assert_ptr_equal(*pair, tenured);
}

GENCON_TEST(what_the_survivor_space_cannot_hold_is_promoted_early, "nursery=2m,initial-tenure=14")
{
    struct pair **first = keep_list(2000);
    scavenge();
    assert_int_equal(last_scavenge().promoted_bytes, 0);
    struct pair **second = keep_list(48000);
    scavenge();
    assert_in_range(last_scavenge().copied_bytes, 1, MIB);
    assert_int_equal(last_scavenge().copied_bytes + last_scavenge().promoted_bytes,
                     50000 * sizeof(struct pair));
    assert_list(*first, 2000);
    assert_list(*second, 48000);
}

GENCON_TEST(a_promoted_object_keeps_its_younger_child, "initial-tenure=3,max-tenure=3,poison")
{
    struct vector **parent = keep(new_vector(1));
    for (int i = 0; i < 3; i++)
        scavenge();
    set_item(parent, 0, new_pair(1));
    for (int i = 0; i < 6; i++) {
        make_garbage(64 * KIB);
        scavenge();
        assert_pair((*parent)->items[0], 1);
    }
}

/* Keeps the newest objects alive, as many as the ring holds. */
static void allocate_through_ring(struct vector **ring, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(struct pair); i++)
        set_item(ring, i % (*ring)->length, new_pair(i));
}

GENCON_TEST(the_threshold_follows_how_much_survives, "nursery=1m,initial-tenure=4,max-tenure=9")
{
    make_garbage(8 * MIB);
    assert_int_equal(statistics_now().tenure_threshold, 9);
    allocate_through_ring(keep(new_vector(100000)), 12 * MIB);
    assert_int_equal(statistics_now().tenure_threshold, 1);
}

GENCON_TEST(the_nursery_grows_while_scavenges_are_costly_and_shrinks_when_they_are_cheap, "max-nursery=16m")
{
    make_garbage(2 * MIB);
    size_t first_bytes = nursery_bytes();
    assert_at_most(first_bytes, 4 * MIB);

    struct vector **ring = keep(new_vector(100000));
    allocate_through_ring(ring, 64 * MIB);
    size_t grown_bytes = nursery_bytes();
    assert_in_range(grown_bytes, 4 * first_bytes, 16 * MIB);

    *ring = NULL;
    collect();
    for (int i = 0; i < 200 && nursery_bytes() > grown_bytes / 2; i++)
        make_garbage(16 * MIB);
    assert_at_most(nursery_bytes(), grown_bytes / 2);
}

GENCON_TEST(short_lived_objects_need_no_global_collection, NULL)
{
    make_garbage(200 * MIB);
    assert_at_least(statistics_now().cycles, 10);
    assert_int_equal(last_global_cycle().id, 0);
    assert_at_most(heap_now().usage.total_bytes, 32 * MIB);
}

GENCON_TEST(promoted_garbage_is_collected_without_being_asked, "nursery=1m")
{
    allocate_through_ring(keep(new_vector(50000)), 200 * MIB);
    assert_int_not_equal(last_global_cycle().id, 0);
    assert_at_most(heap_now().usage.total_bytes, 64 * MIB);
}
