/* Threads that the collector is never told about. */
#include "support/test.h"
#include "support/worker.h"

#include <limits.h>
#include <signal.h>

TEST(the_stack_of_an_unregistered_thread_that_allocates_is_a_root_until_it_ends)
{
    struct worker *worker = worker_start(pthread_create, hold_batch_on_stack);
    assert_kept(worker->batch);
    worker_finish(worker, pthread_join);
    assert_reclaimed(worker->batch);
}

static void block_all_signals_and_hold(struct worker *worker)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    hold_batch_on_stack(worker);
}

TEST(a_thread_that_blocked_every_signal_before_allocating_can_be_stopped)
{
    assert_kept(worker_start(pthread_create, block_all_signals_and_hold)->batch);
}

static void swallow_one_stop_signal(struct worker *worker)
{
    void *slots[BATCH];
    worker->batch = batch_in(slots);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, GC_get_suspend_signal());
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    sem_post(&worker->parked);
    assert_int_equal(sigwaitinfo(&signals, NULL), GC_get_suspend_signal());
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    await(&worker->released);
    GC_reachable_here(slots);
}

TEST(a_thread_that_swallows_the_stop_signal_is_signalled_again)
{
    assert_kept(worker_start(pthread_create, swallow_one_stop_signal)->batch);
}

static void *build_and_collect(void *unused)
{
    struct list *list = list_new(128 * KIB);
    collect();
    make_garbage(256 * KIB);
    assert_list_intact(list, 128 * KIB);
    return unused;
}

TEST(unregistered_threads_come_collect_and_go)
{
    for (int wave = 0; wave < 20; wave++) {
        pthread_t threads[8];
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_int_equal(pthread_create(&threads[i], NULL, build_and_collect, NULL), 0);
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_at_most(GC_get_heap_size(), 64 * MIB);
}

COLD_TEST(the_collector_can_start_on_a_thread_that_then_ends)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, build_and_collect, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    void *slots[BATCH];
    assert_kept(batch_in(slots));
    GC_reachable_here(slots);
}

static void register_and_hold(struct worker *worker)
{
    struct GC_stack_base base;
    GC_get_stack_base(&base);
    assert_int_equal(GC_register_my_thread(&base), GC_SUCCESS);
    hold_batch_on_stack(worker);
}

TEST(a_thread_that_ends_without_unregistering_is_forgotten)
{
    struct worker *worker = worker_start(pthread_create, register_and_hold);
    worker_finish(worker, pthread_join);
    assert_reclaimed(worker->batch);
}

static pthread_key_t key;

static void allocate_while_exiting(void *rounds_left)
{
    build_and_collect(NULL);
    pthread_setspecific(key, (void *)((uintptr_t)rounds_left - 1));
}

static void allocate_in_every_destructor_round(struct worker *worker)
{
    pthread_setspecific(key, (void *)(uintptr_t)PTHREAD_DESTRUCTOR_ITERATIONS);
    hold_batch_on_stack(worker);
}

TEST(a_thread_can_allocate_in_its_last_exit_destructor)
{
    pthread_key_create(&key, allocate_while_exiting);
    for (int i = 0; i < 3; i++) {
        struct worker *worker = worker_start(pthread_create, allocate_in_every_destructor_round);
        worker_finish(worker, pthread_join);
        assert_reclaimed(worker->batch);
    }
}
