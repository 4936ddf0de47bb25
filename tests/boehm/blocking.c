/* GC_do_blocking and GC_call_with_gc_active. */
#include "support/test.h"
#include "support/worker.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static void *park(void *worker)
{
    worker_park(worker);
    return worker;
}

static void hold_and_block(struct worker *worker)
{
    void *slots[BATCH];
    worker->batch = batch_in(slots);
    assert_ptr_equal(GC_do_blocking(park, worker), worker);
    GC_reachable_here(slots);
}

TEST(the_stack_above_a_blocking_call_is_a_root)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_and_block);
    assert_kept(worker->batch);
    worker_finish(worker, GC_pthread_join);
}

static int channel[2];

/* A handled signal makes poll fail, whatever SA_RESTART says. */
static void *poll_channel(void *argument)
{
    struct worker *worker = argument;
    sem_post(&worker->parked);
    assert_int_equal(poll(&(struct pollfd){.fd = channel[0], .events = POLLIN}, 1, -1), 1);
    return NULL;
}

static void poll_while_blocking(struct worker *worker)
{
    GC_do_blocking(poll_channel, worker);
}

TEST(a_blocking_thread_gets_no_signal)
{
    assert_int_equal(pipe(channel), 0);
    struct worker *worker = worker_start(GC_pthread_create, poll_while_blocking);
    collect_times(50);
    assert_int_equal(write(channel[1], "", 1), 1);
    worker_finish(worker, GC_pthread_join);
}

static void *hold_and_park(void *worker)
{
    hold_batch_on_stack(worker);
    return worker;
}

static void *hold_and_block_again(void *worker)
{
    hold_and_block(worker);
    return worker;
}

static void *become_active_twice(void *worker)
{
    assert_ptr_equal(GC_call_with_gc_active(hold_and_park, worker), worker);
    return GC_call_with_gc_active(hold_and_block_again, worker);
}

static struct batch *outermost;

static void nest_active_in_blocking(struct worker *worker)
{
    void *slots[BATCH];
    outermost = batch_in(slots);
    GC_do_blocking(become_active_twice, worker);
    hold_batch_on_stack(worker);
    GC_reachable_here(slots);
}

TEST(active_and_blocking_regions_nest_and_every_active_frame_is_a_root)
{
    struct worker *worker = worker_start(GC_pthread_create, nest_active_in_blocking);
    for (int region = 0; region < 3; region++) {
        if (region > 0)
            worker_step(worker);
        assert_kept(worker->batch);
        assert_kept(outermost);
    }
    worker_finish(worker, GC_pthread_join);
}

static void *collect_while_active(void *batch)
{
    assert_kept(batch);
    return batch;
}

static void *become_active(void *batch)
{
    return GC_call_with_gc_active(collect_while_active, batch);
}

TEST(a_thread_can_collect_from_an_active_region)
{
    void *slots[BATCH];
    struct batch *batch = batch_in(slots);
    assert_ptr_equal(GC_do_blocking(become_active, batch), batch);
    assert_ptr_equal(become_active(batch), batch);
    GC_reachable_here(slots);
}

TEST(a_thread_suspended_while_it_blocks_goes_on_after_the_resume)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_and_block);
    GC_suspend_thread(worker->thread);
    assert_true(GC_is_thread_suspended(worker->thread));
    sem_post(&worker->released);
    assert_kept(worker->batch);
    assert_int_equal(pthread_tryjoin_np(worker->thread, NULL), EBUSY);
    GC_resume_thread(worker->thread);
    worker_finish(worker, GC_pthread_join);
}

static atomic_bool finished;

static void *yield(void *unused)
{
    sched_yield();
    return unused;
}

static void allocate_between_blocking_calls(struct worker *worker)
{
    worker_park(worker);
    while (!finished) {
        struct list *list = list_new(KIB);
        GC_do_blocking(yield, NULL);
        make_garbage(KIB);
        assert_list_intact(list, KIB);
    }
}

TEST(a_thread_can_enter_and_leave_blocking_regions_during_collections)
{
    struct worker *worker = worker_start(GC_pthread_create, allocate_between_blocking_calls);
    sem_post(&worker->released);
    collect_times(300);
    finished = true;
    worker_finish(worker, GC_pthread_join);
}
