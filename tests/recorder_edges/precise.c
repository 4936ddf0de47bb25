#include "precise/test.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static void collect_for_ever(void *unused)
{
    (void)unused;
    for (;; usleep(100))
        collect();
}

COLD_TEST(a_checkpoint_lets_others_collect_while_the_control_thread_ends)
{
    start_runtime("control=thread");
    spawn(collect_for_ever, NULL);
    for (int i = 0; i < 10; i++) {
        assert_true(lgc_checkpoint(NULL));
        assert_true(lgc_restore(NULL, NULL));
    }
}

static __attribute__((noinline)) void return_with_a_frame_pushed(void)
{
    /* Deep enough to lie where the handler writes. */
    struct {
        lgc_frame frame;
        struct pair *pair;
        char padding[8 * 1024];
    } local = {.pair = new_pair(1)};
    lgc_safepoint(thread);
    lgc_frame_push(thread, &local.frame, &local.pair, 1);
}

static void overwrite_the_stack_and_await_a_cycle(void)
{
    volatile char junk[32 * 1024];
    for (size_t i = 0; i < sizeof junk; i++)
        junk[i] = 0x55;
    while (!__atomic_load_n(&thread->poll, __ATOMIC_ACQUIRE))
        sched_yield();
}

SCENARIO(return_from_main_while_another_thread_collects)
{
    start_runtime("");
    spawn(collect_for_ever, NULL);
    assert_int_equal(atexit(overwrite_the_stack_and_await_a_cycle), 0);
    return_with_a_frame_pushed();
}

COLD_TEST(a_recording_does_not_make_a_safepoint_of_exit)
{
    output_of(return_from_main_while_another_thread_collects, "LUCIDGC_OPTIONS=");
    output_of(return_from_main_while_another_thread_collects, "LUCIDGC_OPTIONS=verbose-gc=/dev/null");
}
