#include "test.h"

#include <sched.h>
#include <unistd.h>

/* Long enough for a collector that wrongly goes ahead to do so. A right one passes at any length. */
#define GRACE_US 20000

static sem_t ready, released;

__attribute__((constructor)) static void make_semaphores(void)
{
    sem_init(&ready, 0, 0);
    sem_init(&released, 0, 0);
}

POLICY_TEST(a_thread_knows_whether_it_is_attached, NULL)
{
    assert_ptr_equal(lgc_this_thread(), thread);
    lgc_detach(thread);
    assert_null(lgc_this_thread());
    thread = lgc_attach(0);
    assert_ptr_equal(lgc_this_thread(), thread);
    assert_pair(new_pair(1), 1);
}

COLLECTING_TEST(detaching_drops_frames_and_keeps_what_is_reachable, MOVING)
{
    struct pair **kept = keep(new_pair(1));
    void *local = new_pair(2);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &local, 1);
    void **weak = watch(local);
    reattach(0);
    collect_both_ways();
    assert_null(watched(weak));
    assert_pair(*kept, 1);
}

static void *end_attached(void *handle)
{
    thread = lgc_attach(0);
    void *local = new_pair(3);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &local, 1);
    lgc_handle_set(thread, handle, lgc_weak_new(thread, local));
    pthread_exit(NULL);
}

COLLECTING_TEST(a_thread_that_ends_is_detached, MOVING)
{
    lgc_handle *handle = lgc_handle_new(thread, NULL);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, end_attached, handle), 0);
    join(other);
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 1);
    collect_both_ways();
    assert_null(lgc_reference_get(thread, lgc_handle_get(thread, handle)));
}

static void end_blocked(void *unused)
{
    (void)unused;
    lgc_blocking_begin(thread);
    pthread_exit(NULL);
}

static void end_critical(void *unused)
{
    (void)unused;
    lgc_critical_begin(thread);
    pthread_exit(NULL);
}

COLLECTING_TEST(regions_end_with_their_thread, MOVING)
{
    join(spawn(end_blocked, NULL));
    join(spawn(end_critical, NULL));
    struct pair **kept = keep(new_pair(1)), *before = *kept;
    lgc_collect_local();
    assert_ptr_not_equal(*kept, before);
}

static _Atomic bool is_done;

static void poll_until_done(void)
{
    sem_post(&ready);
    while (!is_done)
        lgc_safepoint(thread);
}

static void block_until_done(void)
{
    lgc_blocking_begin(thread);
    sem_post(&ready);
    sem_wait(&released);
    lgc_blocking_end(thread);
}

static void (*wait_until_done)(void);

static void hold_while_waiting(void *unused)
{
    (void)unused;
    struct pair *local = new_pair(4), *before = local;
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &local, 1);
    wait_until_done();
    assert_ptr_not_equal(local, before);
    assert_pair(local, 4);
    lgc_frame_pop(thread, &frame);
}

static void collect_beside(void (*wait)(void))
{
    wait_until_done = wait;
    pthread_t other = spawn(hold_while_waiting, NULL);
    await(&ready);
    lgc_collect_local();
    is_done = true;
    sem_post(&released);
    join(other);
}

COLLECTING_TEST(the_roots_of_a_polling_thread_follow_their_objects, MOVING)
{
    collect_beside(poll_until_done);
}

COLLECTING_TEST(the_roots_of_a_blocked_thread_follow_their_objects, MOVING)
{
    collect_beside(block_until_done);
}

static void dawdle_between_safepoints(void *unused)
{
    (void)unused;
    struct pair *unrooted = new_pair(5);
    sem_post(&ready);
    while (!__atomic_load_n(&thread->poll, __ATOMIC_RELAXED))
        sched_yield();
    usleep(GRACE_US);
    assert_false(is_done);
    assert_pair(unrooted, 5);
}

COLLECTING_TEST(a_collection_waits_for_a_safepoint, MOVING)
{
    pthread_t other = spawn(dawdle_between_safepoints, NULL);
    await(&ready);
    collect();
    is_done = true;
    join(other);
}

static void leave_region(void *unused)
{
    (void)unused;
    block_until_done();
    assert_true(is_done);
}

static void arrive_late(void *unused)
{
    (void)unused;
    assert_true(is_done);
}

POLICY_TEST(no_thread_unblocks_or_attaches_while_the_world_is_stopped, NULL)
{
    pthread_t blocked = spawn(leave_region, NULL);
    await(&ready);
    lgc_stop_world();
    sem_post(&released);
    pthread_t late = spawn(arrive_late, NULL);
    usleep(GRACE_US);
    is_done = true;
    lgc_resume_world();
    join(blocked);
    join(late);
}

static void *call_back(void *root)
{
    lgc_blocking_end(thread);
    *(void **)root = new_pair(6);
    collect();
    lgc_blocking_begin(thread);
    return root;
}

POLICY_TEST(a_blocking_call_may_call_back_and_returns_its_result, MOVING)
{
    struct pair **root = keep(NULL);
    assert_ptr_equal(lgc_blocking_call(thread, call_back, root), root);
    assert_pair(*root, 6);
}

COLLECTING_TEST(in_a_critical_region_objects_die_but_do_not_move, MOVING)
{
    struct pair **old = keep(new_pair(1));
    collect();
    lgc_critical_begin(thread);
    lgc_critical_begin(thread);
    struct pair **young = keep(new_pair(2));
    struct pair *old_before = *old, *young_before = *young;
    void **weak = watch(new_pair(3));
    lgc_critical_end(thread);

    make_garbage(8 * MIB);
    collect_both_ways();
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_ptr_equal(*old, old_before);
    assert_ptr_equal(*young, young_before);
    assert_null(watched(weak));

    lgc_critical_end(thread);
    collect();
    assert_ptr_not_equal(*old, old_before);
    assert_ptr_not_equal(*young, young_before);
    assert_pair(*young, 2);
}

static void block_critically(void *unused)
{
    (void)unused;
    lgc_critical_begin(thread);
    block_until_done();
    lgc_critical_end(thread);
}

COLLECTING_TEST(another_threads_critical_region_holds_everything_still_in_a_bounded_heap,
                MOVING ",max-heap=8m")
{
    pthread_t other = spawn(block_critically, NULL);
    await(&ready);
    struct pair **kept = keep(new_pair(1)), *before = *kept;
    make_garbage(40 * MIB);
    assert_ptr_equal(*kept, before);
    assert_pair(*kept, 1);
    sem_post(&released);
    join(other);
}

enum {
    CROWD = 300,
    LIST_LENGTH = 500,
};

static void build_list_in_crowd(void *unused)
{
    (void)unused;
    struct pair *list = NULL;
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &list, 1);
    for (size_t i = 0; i < LIST_LENGTH; i++) {
        assert_true(push(&list, i));
        make_garbage(256);
        if (i == LIST_LENGTH / 2)
            block_until_done();
    }
    assert_list(list, LIST_LENGTH);
    lgc_frame_pop(thread, &frame);
}

POLICY_TEST(hundreds_of_threads_keep_their_objects, MOVING)
{
    pthread_t others[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        others[i] = spawn(build_list_in_crowd, NULL);
    for (size_t i = 0; i < CROWD; i++)
        await(&ready);
    collect_both_ways();
    for (size_t i = 0; i < CROWD; i++)
        sem_post(&released);
    for (size_t i = 0; i < CROWD; i++)
        join(others[i]);
}

COLLECTING_TEST(hundreds_of_threads_fit_in_a_heap_that_holds_their_objects, "max-heap=12m")
{
    hundreds_of_threads_keep_their_objects();
}

COLLECTING_TEST(attaching_again_and_again_uses_up_nothing, "max-heap=8m")
{
    size_t resident_before = resident_bytes();
    for (size_t i = 0; i < 20000; i++) {
        reattach(0);
        new_pair(i);
    }
    assert_at_most(resident_bytes(), resident_before + 16 * MIB);
}
