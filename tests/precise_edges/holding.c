/* A suspended conservative fiber, when there is no memory to list what its stack points to. */
#include "precise/test.h"

#include <ucontext.h>

enum {
    FIBER_STACK_BYTES = 256 * 1024
};

static ucontext_t thread_context, fiber_context;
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

static void hold_a_local(void)
{
    struct pair *volatile local = new_pair(1);
    lgc_continuation_switch(thread, NULL, jump_out, NULL);
    assert_pair(local, 1);
    has_ended = true;
    lgc_continuation_switch(thread, NULL, jump_out, NULL);
}

GENCON_TEST(an_old_fiber_keeps_its_young_locals_when_the_system_refuses_memory, MOVING)
{
    lgc_continuation_info info = {unscanned_memory(FIBER_STACK_BYTES), FIBER_STACK_BYTES,
                                  .flags = LGC_CONSERVATIVE_STACK};
    void **fiber = keep(lgc_continuation_new(thread, &info, sizeof info));
    collect();
    assert_int_equal(getcontext(&fiber_context), 0);
    fiber_context.uc_stack = (stack_t){.ss_sp = info.stack, .ss_size = info.stack_bytes};
    makecontext(&fiber_context, hold_a_local, 0);
    lgc_continuation_switch(thread, *fiber, jump_in, NULL);
    limit_address_space(0);
    for (int i = 0; i < 3; i++)
        assert_true(lgc_collect_local());
    lgc_continuation_switch(thread, *fiber, jump_in, NULL);
    assert_true(has_ended);
}
