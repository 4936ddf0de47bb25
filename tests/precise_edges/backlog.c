/* A queue that holds tenured objects at its front and young ones at its end. */
#include "precise/test.h"

enum {
    ROUNDS = 60,
    ARRIVALS_PER_ROUND = 1000,
    TOTAL = ROUNDS * ARRIVALS_PER_ROUND,
};

static lgc_queue *queue;
static bool was_taken[TOTAL];
static size_t registered_count, taken_count;

static void register_garbage(void)
{
    for (size_t i = 0; i < ARRIVALS_PER_ROUND; i++)
        assert_true(lgc_queue_register(thread, queue, new_pair(registered_count++)));
}

static void take(size_t count)
{
    for (; count; count--, taken_count++) {
        const struct pair *pair = lgc_queue_take(thread, queue);
        assert_non_null(pair);
        assert_int_equal(lgc_type_of(pair), pair_type);
        assert_at_most(pair->number, registered_count - 1);
        assert_false(was_taken[pair->number]);
        was_taken[pair->number] = true;
    }
}

/* Nothing, a part of the tenured ones, all those and some young ones, or everything. */
static size_t count_to_take(size_t round)
{
    size_t backlog = registered_count - taken_count;
    if (round % 20 == 19)
        return backlog;
    if (round % 20 == 14)
        return backlog - ARRIVALS_PER_ROUND / 2;
    return round % 3 ? 0 : ARRIVALS_PER_ROUND / 3;
}

GENCON_TEST(a_long_backlog_survives_scavenges_and_takes, MOVING ",initial-tenure=2,max-tenure=2")
{
    queue = lgc_queue_new(thread);
    assert_non_null(queue);
    for (size_t round = 0; round < ROUNDS; round++) {
        register_garbage();
        assert_true(round % 25 == 10 ? lgc_collect(LGC_CAUSE_EXPLICIT) : lgc_collect_local());
        take(count_to_take(round));
    }
    assert_int_equal(taken_count, TOTAL);
    assert_null(lgc_queue_take(thread, queue));
}
