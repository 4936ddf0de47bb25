/* The signals that stop threads, and suspension at the program's request. */
#include "support/test.h"
#include "support/worker.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_size_t progress;
static atomic_bool finished;

static void spin(struct worker *worker)
{
    worker_park(worker);
    errno = EDOM;
    while (!finished)
        progress++;
    assert_int_equal(errno, EDOM);
}

static void await_progress(void)
{
    for (size_t seen = progress; progress == seen;)
        sched_yield();
}

static struct worker *start_spinner(void)
{
    struct worker *worker = worker_start(GC_pthread_create, spin);
    sem_post(&worker->released);
    await_progress();
    return worker;
}

static void finish_spinner(struct worker *worker)
{
    await_progress();
    finished = true;
    worker_finish(worker, GC_pthread_join);
}

static void assert_no_progress(void)
{
    size_t seen = progress;
    for (int i = 0; i < 200; i++)
        sched_yield();
    assert_int_equal(progress, seen);
}

TEST(the_default_signals_are_sigpwr_and_sigxcpu)
{
    assert_int_equal(GC_get_suspend_signal(), SIGPWR);
    assert_int_equal(GC_get_thr_restart_signal(), SIGXCPU);
}

COLD_TEST(other_signals_can_be_chosen_before_the_start)
{
    GC_set_suspend_signal(SIGUSR1);
    GC_set_thr_restart_signal(SIGUSR2);
    GC_init();
    GC_set_suspend_signal(SIGHUP);
    assert_int_equal(GC_get_suspend_signal(), SIGUSR1);
    assert_int_equal(GC_get_thr_restart_signal(), SIGUSR2);
    assert_kept(worker_start(GC_pthread_create, hold_batch_on_stack)->batch);
    assert_ptr_equal(signal(SIGPWR, SIG_DFL), SIG_DFL);
}

static void block_all_signals_and_hold(struct worker *worker)
{
    sigset_t signals;
    sigfillset(&signals);
    assert_int_equal(GC_pthread_sigmask(SIG_BLOCK, &signals, NULL), 0);
    assert_int_equal(GC_pthread_sigmask(SIG_SETMASK, &signals, NULL), 0);
    assert_int_equal(GC_pthread_sigmask(SIG_BLOCK, NULL, &signals), 0);
    assert_true(sigismember(&signals, SIGTERM));
    assert_false(sigismember(&signals, GC_get_suspend_signal()));
    hold_batch_on_stack(worker);
}

TEST(pthread_sigmask_never_blocks_the_suspend_signal)
{
    assert_kept(worker_start(GC_pthread_create, block_all_signals_and_hold)->batch);
}

static void check_world_is_stopped(GC_EventType event)
{
    if (event == GC_EVENT_POST_STOP_WORLD)
        assert_no_progress();
}

TEST(a_collection_stops_a_running_thread_and_keeps_its_errno)
{
    struct worker *worker = start_spinner();
    GC_set_on_collection_event(check_world_is_stopped);
    collect_times(5);
    finish_spinner(worker);
}

TEST(the_program_can_stop_and_start_the_world)
{
    struct worker *worker = start_spinner();
    GC_stop_world_external();
    assert_no_progress();
    GC_start_world_external();
    finish_spinner(worker);
}

TEST(a_suspended_thread_stays_so_through_collections_until_one_resume)
{
    struct worker *worker = start_spinner();
    assert_false(GC_is_thread_suspended(worker->thread));
    GC_suspend_thread(worker->thread);
    GC_suspend_thread(worker->thread);
    assert_true(GC_is_thread_suspended(worker->thread));
    size_t seen = progress;
    collect_times(2);
    assert_no_progress();
    assert_int_equal(progress, seen);
    GC_resume_thread(worker->thread);
    assert_false(GC_is_thread_suspended(worker->thread));
    finish_spinner(worker);
}

TEST(the_stack_of_a_suspended_thread_is_a_root)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_batch_on_stack);
    GC_suspend_thread(worker->thread);
    assert_kept(worker->batch);
    GC_resume_thread(worker->thread);
    worker_finish(worker, GC_pthread_join);
}

TEST(suspending_an_unregistered_thread_does_nothing)
{
    struct worker *worker = worker_start(pthread_create, worker_park);
    GC_suspend_thread(worker->thread);
    assert_false(GC_is_thread_suspended(worker->thread));
    worker_finish(worker, pthread_join);
}
