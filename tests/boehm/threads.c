/* Creating, registering and ending threads. */
#include "support/test.h"
#include "support/worker.h"

#include <sched.h>

static void register_this_thread(void)
{
    struct GC_stack_base base;
    assert_int_equal(GC_get_stack_base(&base), GC_SUCCESS);
    assert_true((char *)base.mem_base > (char *)&base);
    assert_int_equal(GC_register_my_thread(&base), GC_SUCCESS);
}

TEST(the_stack_of_a_created_thread_is_a_root_until_it_ends)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_batch_on_stack);
    assert_kept(worker->batch);
    worker_finish(worker, GC_pthread_join);
    assert_reclaimed(worker->batch);
}

static void register_hold_and_unregister(struct worker *worker)
{
    assert_false(GC_thread_is_registered());
    register_this_thread();
    assert_true(GC_thread_is_registered());
    void *slots[BATCH];
    worker->batch = batch_in(slots);
    worker_park(worker);
    assert_int_equal(GC_unregister_my_thread(), GC_SUCCESS);
    assert_false(GC_thread_is_registered());
    worker_park(worker);
    GC_reachable_here(slots);
}

TEST(the_stack_of_a_foreign_thread_is_a_root_while_it_is_registered)
{
    GC_allow_register_threads();
    struct worker *worker = worker_start(pthread_create, register_hold_and_unregister);
    assert_kept(worker->batch);
    worker_step(worker);
    assert_reclaimed(worker->batch);
    worker_finish(worker, pthread_join);
}

static void register_again(struct worker *worker)
{
    struct GC_stack_base base;
    GC_get_stack_base(&base);
    assert_true(GC_thread_is_registered());
    assert_int_equal(GC_register_my_thread(&base), GC_DUPLICATE);
    worker_park(worker);
}

TEST(registering_twice_is_reported)
{
    assert_true(GC_thread_is_registered());
    worker_finish(worker_start(GC_pthread_create, register_again), GC_pthread_join);
}

static void *register_at_this_frame(struct GC_stack_base *base, void *worker)
{
    assert_int_equal(GC_register_my_thread(base), GC_SUCCESS);
    hold_batch_on_stack(worker);
    GC_unregister_my_thread();
    return base->mem_base;
}

static void call_with_stack_base(struct worker *worker)
{
    assert_non_null(GC_call_with_stack_base(register_at_this_frame, worker));
}

TEST(call_with_stack_base_gives_a_base_to_register_with)
{
    GC_allow_register_threads();
    struct worker *worker = worker_start(pthread_create, call_with_stack_base);
    assert_kept(worker->batch);
    worker_finish(worker, pthread_join);
}

static pthread_key_t exit_key;

static void allocate_and_unregister(void *value)
{
    (void)value;
    assert_list_intact(list_new(MIB), MIB);
    assert_int_equal(GC_unregister_my_thread(), GC_SUCCESS);
}

static void register_like_guile(struct worker *worker)
{
    register_this_thread();
    pthread_setspecific(exit_key, worker);
    hold_batch_on_stack(worker);
}

TEST(a_thread_can_allocate_and_unregister_in_its_exit_destructor)
{
    GC_allow_register_threads();
    pthread_key_create(&exit_key, allocate_and_unregister);
    struct worker *worker = worker_start(pthread_create, register_like_guile);
    worker_finish(worker, pthread_join);
    assert_reclaimed(worker->batch);
}

static void *check_argument(void *list)
{
    collect();
    make_garbage(256 * KIB);
    assert_list_intact(list, 64 * KIB);
    return NULL;
}

TEST(the_argument_of_a_new_thread_is_kept)
{
    pthread_t threads[20];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(GC_pthread_create(&threads[i], NULL, check_argument, list_new(64 * KIB)), 0);
        collect();
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(GC_pthread_join(threads[i], NULL), 0);
}

static sem_t ended;

static void announce_end(void *value)
{
    (void)value;
    sem_post(&ended);
}

static void *return_a_list(void *through_exit)
{
    pthread_setspecific(exit_key, &ended);
    struct list *list = list_new(64 * KIB);
    if (through_exit)
        GC_pthread_exit(list);
    return list;
}

TEST(the_result_of_a_thread_is_kept_until_it_is_joined)
{
    sem_init(&ended, 0, 0);
    pthread_key_create(&exit_key, announce_end);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, return_a_list, NULL), 0);
    await(&ended);
    for (int i = 0; i < 20; i++) {
        sched_yield();
        collect();
        make_garbage(256 * KIB);
    }
    void *result = NULL;
    assert_int_equal(GC_pthread_join(thread, &result), 0);
    assert_list_intact(result, 64 * KIB);
}

TEST(pthread_exit_ends_the_thread_with_its_result)
{
    sem_init(&ended, 0, 0);
    pthread_key_create(&exit_key, announce_end);
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(GC_pthread_create(&thread, NULL, return_a_list, &thread), 0);
    assert_int_equal(GC_pthread_join(thread, &result), 0);
    assert_list_intact(result, 64 * KIB);
    assert_reclaimed(batch_dropped());
}

TEST(a_cancelled_thread_leaves_the_collector_working)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_batch_on_stack);
    void *result = NULL;
    assert_int_equal(GC_pthread_cancel(worker->thread), 0);
    assert_int_equal(GC_pthread_join(worker->thread, &result), 0);
    assert_ptr_equal(result, PTHREAD_CANCELED);
    assert_reclaimed(worker->batch);
}

TEST(a_detached_thread_is_still_a_root)
{
    struct worker *worker = worker_start(GC_pthread_create, hold_batch_on_stack);
    assert_int_equal(GC_pthread_detach(worker->thread), 0);
    assert_kept(worker->batch);
    pthread_attr_t attributes;
    int state = 0;
    pthread_getattr_np(worker->thread, &attributes);
    pthread_attr_getdetachstate(&attributes, &state);
    assert_int_equal(state, PTHREAD_CREATE_DETACHED);
}

static void *build_lists(void *unused)
{
    for (int i = 0; i < 20; i++) {
        struct list *list = list_new(256 * KIB);
        make_garbage(256 * KIB);
        if (i % 5 == 0)
            collect();
        assert_list_intact(list, 256 * KIB);
    }
    return unused;
}

TEST(threads_allocate_and_collect_at_the_same_time)
{
    run_threads(8, build_lists);
}

static size_t guarded;

static void *increment_slowly(void *result)
{
    size_t value = guarded;
    sched_yield();
    guarded = value + 1;
    return result;
}

static void *increment_under_the_lock(void *unused)
{
    for (int i = 0; i < 50; i++) {
        assert_ptr_equal(GC_call_with_alloc_lock(increment_slowly, &guarded), &guarded);
        GC_alloc_lock();
        increment_slowly(NULL);
        GC_alloc_unlock();
    }
    return unused;
}

TEST(the_allocation_lock_excludes_other_threads)
{
    const size_t threads = 4;
    run_threads(threads, increment_under_the_lock);
    assert_int_equal(guarded, threads * 100);
}
