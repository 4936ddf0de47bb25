/* A thread that ends inside lgc_blocking_call, with a frame pushed. */
#include "precise/test.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_key_t key;
static sem_t has_overwritten;
static atomic_bool has_collected;
static void **weak;

/* A destructor, which keeps the thread from ending until a collection waits for it or has passed it by. */
static void overwrite_the_stack(void *unused)
{
    (void)unused;
    volatile char junk[32 * 1024];
    for (size_t i = 0; i < sizeof junk; i++)
        junk[i] = 0x55;
    sem_post(&has_overwritten);
    while (!__atomic_load_n(&thread->poll, __ATOMIC_ACQUIRE) && !has_collected)
        sched_yield();
}

static void *be_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    pause();
    return unused;
}

static void *leave(void *unused)
{
    pthread_exit(unused);
}

static void block_with_a_frame(void *ending)
{
    /* Deep enough to lie where the destructor writes. */
    struct {
        lgc_frame frame;
        struct pair *pair;
        char padding[8 * 1024];
    } local = {.pair = new_pair(1)};
    lgc_frame_push(thread, &local.frame, &local.pair, 1);
    *weak = lgc_weak_new(thread, local.pair);
    assert_int_equal(pthread_setspecific(key, &key), 0);
    lgc_blocking_call(thread, *(void *(**)(void *))ending, NULL);
    fail_msg("the thread has not ended");
}

static void collect_while_it_ends(void *(*ending)(void *))
{
    weak = keep(NULL);
    sem_init(&has_overwritten, 0, 0);
    assert_int_equal(pthread_key_create(&key, overwrite_the_stack), 0);
    pthread_t other = spawn(block_with_a_frame, (void *)&ending);
    await(&has_overwritten);
    collect();
    has_collected = true;
    join(other);
    assert_null(watched(weak));
}

COLLECTING_TEST(the_frames_of_a_thread_that_is_cancelled_in_a_blocking_call_are_not_read, MOVING)
{
    collect_while_it_ends(be_cancelled);
}

COLLECTING_TEST(the_frames_of_a_thread_that_exits_in_a_blocking_call_are_not_read, MOVING)
{
    collect_while_it_ends(leave);
}
