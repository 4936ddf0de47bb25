#include "support/fiber.h"

#include "support/assertions.h"

void run_on_fiber(void *stack, void (*body)(void))
{
    ucontext_t caller;
    ucontext_t fiber;
    assert_int_equal(getcontext(&fiber), 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_BYTES};
    fiber.uc_link = &caller;
    makecontext(&fiber, body, 0);
    assert_int_equal(swapcontext(&caller, &fiber), 0);
}
