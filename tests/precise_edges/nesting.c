/* A stackless continuation that runs on the stack of a conservative fiber, as a generator inside one does. */
#include "precise/test.h"

#include <ucontext.h>

enum {
    FIBER_STACK_BYTES = 256 * 1024
};

static ucontext_t thread_context, fiber_context;
static void **fiber, **generator;
static bool has_ended;

static void jump_in(void *unused)
{
    (void)unused;
    swapcontext(&thread_context, &fiber_context);
}

static void jump_out(void *unused)
{
    (void)unused;
    swapcontext(&fiber_context, &thread_context);
}

static void *new_continuation(lgc_continuation_info info)
{
    void *continuation = lgc_continuation_new(thread, &info, sizeof info);
    assert_non_null(continuation);
    return continuation;
}

static void enter_fiber(void (*body)(void))
{
    void *stack = unscanned_memory(FIBER_STACK_BYTES);
    fiber = keep(
        new_continuation((lgc_continuation_info){stack, FIBER_STACK_BYTES, .flags = LGC_CONSERVATIVE_STACK}));
    generator = keep(new_continuation((lgc_continuation_info){0}));
    /* Once they are old, a scavenge looks at them only if it is told to. */
    collect();
    assert_int_equal(getcontext(&fiber_context), 0);
    fiber_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_BYTES};
    makecontext(&fiber_context, body, 0);
    lgc_continuation_switch(thread, *fiber, jump_in, NULL);
}

/* The local lies far below where the fiber was when it switched. */
static __attribute__((noinline)) void hold_a_local_during(void (*action)(void))
{
    struct pair *volatile locals[512];
    locals[0] = new_pair(1);
    action();
    assert_pair(locals[0], 1);
}

static void return_to_thread(void)
{
    lgc_continuation_switch(thread, NULL, jump_out, NULL);
}

static void end_fiber(void)
{
    lgc_continuation_switch(thread, *fiber, NULL, NULL);
    hold_a_local_during(collect_both_ways);
    has_ended = true;
    lgc_continuation_finish(thread, *fiber);
    return_to_thread();
}

static void collect_in_generator(void)
{
    lgc_continuation_switch(thread, *generator, NULL, NULL);
    hold_a_local_during(collect_both_ways);
    end_fiber();
}

COLLECTING_TEST(a_fibers_stack_is_a_root_while_a_stackless_continuation_runs_on_it, MOVING)
{
    enter_fiber(collect_in_generator);
    assert_true(has_ended);
}

static void jump_out_of_generator(void)
{
    lgc_continuation_switch(thread, *generator, NULL, NULL);
    hold_a_local_during(return_to_thread);
    hold_a_local_during(collect_both_ways);
    end_fiber();
}

COLLECTING_TEST(a_stackless_continuation_keeps_its_locals_across_a_jump_out_of_its_fiber_and_back, MOVING)
{
    enter_fiber(jump_out_of_generator);
    collect_both_ways();
    lgc_continuation_switch(thread, *generator, jump_in, NULL);
    assert_true(has_ended);
}

MISUSE(entering_a_conservative_fiber_without_a_jump, "", "lgc_continuation_switch", "needs a jump")
{
    lgc_continuation_info info = {unscanned_memory(FIBER_STACK_BYTES), FIBER_STACK_BYTES,
                                  .flags = LGC_CONSERVATIVE_STACK};
    lgc_continuation_switch(thread, new_continuation(info), NULL, NULL);
}
