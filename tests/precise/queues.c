#include "test.h"

static lgc_queue *queue_with(void *object)
{
    lgc_queue *queue = lgc_queue_new(thread);
    assert_non_null(queue);
    assert_true(lgc_queue_register(thread, queue, object));
    return queue;
}

COLLECTING_TEST(an_object_is_queued_when_it_dies_with_all_that_it_refers_to, MOVING)
{
    struct pair **list = keep_list(1000);
    lgc_queue *queue = queue_with(*list);
    collect_both_ways();
    assert_null(lgc_queue_take(thread, queue));
    *list = NULL;
    for (int i = 0; i < 3; i++)
        collect_both_ways();
    *list = lgc_queue_take(thread, queue);
    assert_list(*list, 1000);

    void **weak = watch(*list);
    *list = NULL;
    collect();
    assert_null(lgc_queue_take(thread, queue));
    assert_null(watched(weak));
}

GENCON_TEST(a_scavenge_queues_young_objects_only, MOVING)
{
    struct pair **old = keep(new_pair(1));
    lgc_queue *queue = queue_with(*old);
    collect();
    *old = NULL;
    assert_true(lgc_queue_register(thread, queue, new_pair(2)));
    lgc_collect_local();
    assert_pair(lgc_queue_take(thread, queue), 2);
    assert_null(lgc_queue_take(thread, queue));
}

COLLECTING_TEST(an_object_is_queued_once_for_each_registration, MOVING)
{
    struct pair *pair = new_pair(1);
    lgc_queue *twice = queue_with(pair), *once = queue_with(pair);
    assert_true(lgc_queue_register(thread, twice, pair));
    collect();
    pair = lgc_queue_take(thread, once);
    assert_pair(pair, 1);
    assert_ptr_equal(lgc_queue_take(thread, twice), pair);
    assert_ptr_equal(lgc_queue_take(thread, twice), pair);
    assert_null(lgc_queue_take(thread, twice));
    assert_null(lgc_queue_take(thread, once));
}

COLLECTING_TEST(a_cycle_of_registered_objects_is_queued_at_once, MOVING)
{
    struct pair **list = keep_list(2), *one = *list, *other = one->rest;
    lgc_store(thread, other, &other->rest, one);
    lgc_queue *queue = queue_with(one);
    assert_true(lgc_queue_register(thread, queue, other));
    *list = NULL;
    collect();
    one = lgc_queue_take(thread, queue);
    assert_non_null(one);
    assert_ptr_equal(lgc_queue_take(thread, queue), one->rest);
}

COLLECTING_TEST(references_are_cleared_before_objects_are_revived, MOVING)
{
    struct pair **list = keep_list(2);
    lgc_queue *queue = queue_with(*list);
    void **to_object = watch(*list), **to_child = watch((*list)->rest);
    void **ephemeron = keep(lgc_ephemeron_new(thread, *list, *list));
    *list = NULL;
    collect();
    assert_list(lgc_queue_take(thread, queue), 2);
    assert_null(watched(to_object));
    assert_null(watched(to_child));
    assert_null(watched(ephemeron));
}

COLLECTING_TEST(references_in_a_revived_object_keep_only_live_targets, MOVING)
{
    struct pair **alive = keep(new_pair(1));
    struct vector **owner = keep(new_vector(3));
    set_item(owner, 0, lgc_weak_new(thread, *alive));
    struct pair *value = new_pair(2);
    set_item(owner, 1, lgc_ephemeron_new(thread, *alive, value));
    set_item(owner, 2, lgc_weak_new(thread, new_pair(3)));
    lgc_queue *queue = queue_with(*owner);
    *owner = NULL;
    lgc_collect_local();
    *owner = lgc_queue_take(thread, queue);
    assert_non_null(*owner);
    assert_ptr_equal(lgc_reference_get(thread, (*owner)->items[0]), *alive);
    assert_pair(lgc_ephemeron_value(thread, (*owner)->items[1]), 2);
    assert_null(lgc_reference_get(thread, (*owner)->items[2]));
}

COLLECTING_TEST(a_soft_reference_puts_off_queueing, MOVING)
{
    void **soft = keep(lgc_soft_new(thread, new_pair(1)));
    lgc_queue *queue = queue_with(watched(soft));
    collect_both_ways();
    assert_null(lgc_queue_take(thread, queue));
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_pair(lgc_queue_take(thread, queue), 1);
}

COLLECTING_TEST(freeing_a_queue_forgets_its_contents_and_registrations, MOVING)
{
    lgc_queue *queue = queue_with(new_bytes(4 * MIB));
    collect();
    assert_true(lgc_queue_register(thread, queue, new_bytes(4 * MIB)));
    lgc_queue_free(thread, queue);
    lgc_queue *successor = lgc_queue_new(thread);
    collect();
    assert_null(lgc_queue_take(thread, successor));
    assert_at_most(heap_now().usage.used_bytes, MIB);
}

COLLECTING_TEST(waiting_ends_when_the_queue_holds_something_or_time_is_up, NULL)
{
    struct pair **root = keep(new_pair(1));
    lgc_queue *queue = queue_with(*root);
    assert_false(lgc_queue_wait(thread, queue, 0));
    assert_false(lgc_queue_wait(thread, queue, 1000000));
    *root = NULL;
    collect();
    assert_true(lgc_queue_wait(thread, queue, 0));
    assert_true(lgc_queue_wait(thread, queue, UINT64_MAX));
    assert_pair(lgc_queue_take(thread, queue), 1);
}

enum {
    FINALIZED_COUNT = 100000
};

static void finalize_all(void *queue)
{
    static bool is_finalized[FINALIZED_COUNT];
    for (size_t i = 0; i < FINALIZED_COUNT; i++) {
        assert_true(lgc_queue_wait(thread, queue, UINT64_MAX));
        struct pair *pair = lgc_queue_take(thread, queue);
        assert_non_null(pair);
        assert_at_most(pair->number, FINALIZED_COUNT - 1);
        assert_false(is_finalized[pair->number]);
        is_finalized[pair->number] = true;
    }
}

COLLECTING_TEST(a_waiting_thread_gets_every_object_once, MOVING)
{
    lgc_queue *queue = lgc_queue_new(thread);
    pthread_t finalizer = spawn(finalize_all, queue);
    for (size_t i = 0; i < FINALIZED_COUNT; i++) {
        assert_true(lgc_queue_register(thread, queue, new_pair(i)));
        if (i % 10000 == 0)
            lgc_collect_local();
    }
    collect();
    join(finalizer);
    assert_null(lgc_queue_take(thread, queue));
}
