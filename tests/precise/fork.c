#include "test.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LIST_LENGTH = 20000,
    NEIGHBOURS = 3,
    FORKS = 8,
};

static _Atomic bool is_done;

/* Takes every lock that the library may have, over and over. */
static void keep_busy(void *queue)
{
    while (!is_done) {
        make_garbage(64 * KIB);
        struct pair *pair = new_pair(0);
        lgc_hash(thread, pair);
        lgc_handle_free(thread, lgc_handle_new(thread, pair));
        assert_true(lgc_pin(thread, pair) && lgc_queue_register(thread, queue, pair));
        lgc_queue_take(thread, queue);
        lgc_critical_begin(thread);
        make_garbage(KIB);
        lgc_critical_end(thread);
        lgc_unpin(thread, pair);
    }
}

static void collect_and_check(void *list)
{
    make_garbage(2 * MIB);
    collect_both_ways();
    assert_list(*(struct pair **)list, LIST_LENGTH);
}

static void *wait_blocked(void *child)
{
    assert_int_equal(wait_for(*(pid_t *)child), 0);
    return NULL;
}

static void in_child(void (*body)(void *), void *data)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        body(data);
        _exit(EXIT_SUCCESS);
    }
    lgc_blocking_call(thread, wait_blocked, &child);
}

static void live_alone(void *list)
{
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 1);
    struct pair **young = keep(new_pair(1)), *before = *young;
    lgc_collect_local();
    assert_ptr_not_equal(*young, before);
    collect_and_check(list);
    join(spawn(collect_and_check, list));
}

COLLECTING_TEST(a_child_has_the_heap_and_none_of_the_other_threads, MOVING ",gc-threads=2")
{
    struct pair **list = keep_list(LIST_LENGTH);
    lgc_queue *queue = lgc_queue_new(thread);
    collect_both_ways();
    pthread_t others[NEIGHBOURS];
    for (size_t i = 0; i < NEIGHBOURS; i++)
        others[i] = spawn(keep_busy, queue);
    for (size_t i = 0; i < FORKS; i++)
        in_child(live_alone, list);
    is_done = true;
    for (size_t i = 0; i < NEIGHBOURS; i++)
        join(others[i]);
    collect_and_check(list);
}

static void attach_and_collect(void *list)
{
    thread = lgc_attach(0);
    collect_and_check(list);
}

COLLECTING_TEST(a_thread_that_is_not_attached_may_fork, MOVING)
{
    struct pair **list = keep_list(LIST_LENGTH);
    pthread_t other = spawn(keep_busy, lgc_queue_new(thread));
    lgc_detach(thread);
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        attach_and_collect(list);
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(wait_for(child), 0);
    is_done = true;
    pthread_join(other, NULL);
}

static void store_young_in_old(void *root)
{
    set_item(root, 0, new_pair(2));
    lgc_collect_local();
    assert_pair((*(struct vector **)root)->items[0], 2);
}

POLICY_TEST(a_childs_stores_do_not_reach_its_parent, MOVING)
{
    struct vector **vector = keep(new_vector(1));
    collect();
    set_item(vector, 0, new_pair(1));
    in_child(store_young_in_old, vector);
    lgc_collect_local();
    assert_pair((*vector)->items[0], 1);
}
