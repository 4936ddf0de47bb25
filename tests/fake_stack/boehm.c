#include "off_stack.h"
#include "support/test.h"

#include <pthread.h>
#include <semaphore.h>

static struct batch *batch;
static sem_t holding, checked;

static void *check(void *unused)
{
    (void)unused;
    assert_kept(batch);
    return NULL;
}

static void *await_check(void *unused)
{
    (void)unused;
    sem_post(&holding);
    while (sem_wait(&checked) != 0)
        continue;
    return NULL;
}

static void *await_check_blocked(void *unused)
{
    return GC_do_blocking(await_check, unused);
}

static void *hold_during(void *action)
{
    void *slots[BATCH];
    assert_off_stack(slots);
    batch = batch_in(slots);
    wipe_stack();
    ((GC_fn_type)action)(NULL);
    assert_non_null(slots[0]);
    return NULL;
}

static void check_while_another_holds(GC_fn_type wait)
{
    sem_init(&holding, 0, 0);
    sem_init(&checked, 0, 0);
    pthread_t holder;
    assert_int_equal(GC_pthread_create(&holder, NULL, hold_during, (void *)wait), 0);
    while (sem_wait(&holding) != 0)
        continue;
    check(NULL);
    sem_post(&checked);
    assert_int_equal(GC_pthread_join(holder, NULL), 0);
}

TEST(a_fake_frame_of_the_collecting_thread_is_a_root)
{
    hold_during((void *)check);
}

TEST(a_fake_frame_of_a_stopped_thread_is_a_root)
{
    check_while_another_holds(await_check);
}

TEST(a_fake_frame_of_a_blocked_thread_is_a_root)
{
    check_while_another_holds(await_check_blocked);
}
