/* What goes on working under a limit on address space. */
#include "precise/test.h"

COLLECTING_TEST(off_heap_objects_can_use_nearly_all_the_address_space, "gc-threads=1")
{
    enum {
        FITTING = 32
    };
    struct vector **objects = keep(new_vector(FITTING));
    limit_address_space(FITTING * (32 * MIB));
    size_t count = 0;
    for (void *object; count < FITTING && (object = lgc_alloc(thread, bytes_type, 32 * MIB)); count++)
        set_item(objects, count, object);
    assert_at_least(heap_now().off_heap_used_bytes, FITTING * 3 / 4 * (32 * MIB));
}

/* A comb is a chain of vectors, each with the next in its middle and teeth on both sides. There are more
 * than a tracer takes in one batch, so in whichever order it goes they pile up, far beyond its stack. */
enum {
    COMB_LINKS = 250,
    LINK_ITEMS = 257,
    NEXT_INDEX = LINK_ITEMS / 2,
};

/* Large enough that no collection makes the worklist grow before the limit is set. */
#define ROOMY "nursery=32m,initial-heap=64m,poison"

static struct vector **keep_comb(void)
{
    struct vector **comb = keep(NULL);
    struct pair **tooth = keep(NULL);
    for (size_t link = 0; link < COMB_LINKS; link++) {
        struct vector *vector = new_vector(LINK_ITEMS);
        vector->items[NEXT_INDEX] = *comb;
        *comb = vector;
        for (size_t i = 0; i < LINK_ITEMS; i++) {
            if (i == NEXT_INDEX)
                continue;
            assert_true(push(tooth, 0) && push(tooth, 1));
            set_item(comb, i, *tooth);
            *tooth = NULL;
        }
    }
    return comb;
}

static void assert_comb(const struct vector *comb)
{
    for (size_t link = 0; link < COMB_LINKS; link++, comb = comb->items[NEXT_INDEX]) {
        assert_int_equal(lgc_type_of(comb), vector_type);
        for (size_t i = 0; i < LINK_ITEMS; i++)
            if (i != NEXT_INDEX)
                assert_list(comb->items[i], 2);
    }
    assert_null(comb);
}

static struct vector **keep_comb_and_exhaust_addresses(void)
{
    /* Starts the helpers, if there are any. */
    assert_true(lgc_collect_local());
    struct vector **comb = keep_comb();
    assert_int_equal(statistics_now().cycles, 1);
    limit_address_space(0);
    return comb;
}

static void scavenge_comb(void)
{
    struct vector **comb = keep_comb_and_exhaust_addresses();
    assert_true(lgc_collect_local());
    assert_int_equal(last_scavenge().id, 2);
    assert_comb(*comb);
    collect_both_ways();
    assert_comb(*comb);
}

GENCON_TEST(a_scavenge_loses_nothing_when_its_worklist_cannot_grow, ROOMY ",gc-threads=1")
{
    scavenge_comb();
}

GENCON_TEST(a_parallel_scavenge_loses_nothing_when_its_worklist_cannot_grow, ROOMY ",gc-threads=2")
{
    scavenge_comb();
}

/* The second cycle finds the comb tenured, and compacts. */
static void collect_comb_twice(void)
{
    struct vector **comb = keep_comb_and_exhaust_addresses();
    collect();
    assert_comb(*comb);
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_comb(*comb);
}

COLLECTING_TEST(a_global_cycle_loses_nothing_when_its_worklist_cannot_grow, ROOMY ",gc-threads=1")
{
    collect_comb_twice();
}

COLLECTING_TEST(a_parallel_global_cycle_loses_nothing_when_its_worklist_cannot_grow, ROOMY ",gc-threads=2")
{
    collect_comb_twice();
}
