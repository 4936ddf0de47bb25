/* A thread that ends in a fiber, and waits for a collection before it is detached. */
#include "precise/test.h"

#include <sched.h>
#include <ucontext.h>

enum {
    FIBER_STACK_BYTES = 256 * 1024
};

static ucontext_t thread_context, fiber_context;
static pthread_key_t key;
static sem_t has_overwritten;
static void **fiber, **generator;

/* A destructor, which keeps the thread from ending until another wants it to stop. */
static void overwrite_the_stack(void *unused)
{
    (void)unused;
    volatile char junk[32 * 1024];
    for (size_t i = 0; i < sizeof junk; i++)
        junk[i] = 0x55;
    sem_post(&has_overwritten);
    while (!__atomic_load_n(&thread->poll, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void jump_in(void *unused)
{
    (void)unused;
    swapcontext(&thread_context, &fiber_context);
}

static void leave(void)
{
    if (generator)
        lgc_continuation_switch(thread, *generator, NULL, NULL);
    pthread_exit(NULL);
}

static void enter_fiber(void *has_frame)
{
    /* Deep enough to lie where the destructor writes. */
    struct {
        lgc_frame frame;
        struct pair *pair;
        char padding[8 * 1024];
    } local = {.pair = new_pair(1)};
    if (has_frame)
        lgc_frame_push(thread, &local.frame, &local.pair, 1);
    assert_int_equal(pthread_setspecific(key, &key), 0);
    lgc_continuation_switch(thread, *fiber, jump_in, NULL);
    fail_msg("the thread has not ended");
}

static void **keep_continuation(lgc_continuation_info info)
{
    void *continuation = lgc_continuation_new(thread, &info, sizeof info);
    assert_non_null(continuation);
    return keep(continuation);
}

static void collect_while_it_ends(unsigned flags, bool has_frame)
{
    void *stack = unscanned_memory(FIBER_STACK_BYTES);
    fiber = keep_continuation((lgc_continuation_info){stack, FIBER_STACK_BYTES, .flags = flags});
    assert_int_equal(getcontext(&fiber_context), 0);
    fiber_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_BYTES};
    makecontext(&fiber_context, leave, 0);
    sem_init(&has_overwritten, 0, 0);
    assert_int_equal(pthread_key_create(&key, overwrite_the_stack), 0);
    pthread_t other = spawn(enter_fiber, has_frame ? &key : NULL);
    await(&has_overwritten);
    collect();
    join(other);
    assert_int_equal(lgc_continuation_state_of(thread, *fiber), LGC_CONTINUATION_FINISHED);
}

COLLECTING_TEST(the_own_frames_of_a_thread_that_ends_in_a_fiber_are_not_read, MOVING)
{
    collect_while_it_ends(0, true);
}

COLLECTING_TEST(a_thread_may_end_in_a_conservative_fiber, MOVING)
{
    collect_while_it_ends(LGC_CONSERVATIVE_STACK, false);
}

COLLECTING_TEST(a_thread_that_ends_in_a_generator_finishes_the_fiber_under_it, MOVING)
{
    generator = keep_continuation((lgc_continuation_info){0});
    collect_while_it_ends(0, false);
}
