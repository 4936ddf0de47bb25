#include "fiber.h"

#include "run.h"
#include "values.h"

#include <stdlib.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 256 * 1024,
    /* Enough for the lazy binder. */
    PARKED_STACK_BYTES = 16 * 1024,
};

struct fiber {
    ucontext_t context;
    ucontext_t caller_context;
    lgc_handle *caller; /* a suspended continuation lives only while it is reachable */
    void (*body)(void *data);
    void *data;
};

static void jump_in(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->caller_context, &fiber->context);
}

static void jump_out(void *fiber)
{
    setcontext(&((struct fiber *)fiber)->caller_context);
}

static void start_fiber(void)
{
    lgc_thread *thread = lgc_this_thread();
    struct fiber *fiber = lgc_continuation_data(thread, lgc_continuation_current(thread));
    fiber->body(fiber->data);
    lgc_continuation_finish(thread, lgc_continuation_current(thread));
    lgc_continuation_switch(thread, object_in(thread, fiber->caller), jump_out, fiber);
}

void run_on_fiber(lgc_thread *thread, unsigned flags, void (*body)(void *data), void *data)
{
    struct fiber fiber = {.body = body, .data = data};
    lgc_continuation_info info = {malloc(STACK_BYTES), STACK_BYTES, flags, .data = &fiber};
    fiber.caller = handle_for(thread, lgc_continuation_current(thread));
    REQUIRE(info.stack, "no memory for a fiber");
    getcontext(&fiber.context);
    fiber.context.uc_stack = (stack_t){.ss_sp = info.stack, .ss_size = STACK_BYTES};
    makecontext(&fiber.context, start_fiber, 0);

    void *continuation = lgc_continuation_new(thread, &info, sizeof info);
    if (continuation)
        lgc_continuation_switch(thread, continuation, jump_in, &fiber);
    else
        body(data);
    lgc_handle_free(thread, fiber.caller);
    free(info.stack);
}

static _Thread_local struct fiber *parking;

static void park(void)
{
    lgc_thread *thread = lgc_this_thread();
    lgc_continuation_switch(thread, object_in(thread, parking->caller), jump_out, parking);
}

void *park_fiber(lgc_thread *thread, size_t count)
{
    size_t bytes = PARKED_STACK_BYTES + sizeof(struct outside) + count * sizeof(void *);
    char *stack = shadow_memory(bytes);
    struct outside *outside = (struct outside *)(stack + PARKED_STACK_BYTES);
    outside->is_on_stack = true;
    struct fiber fiber = {0};
    getcontext(&fiber.context);
    fiber.context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = PARKED_STACK_BYTES};
    makecontext(&fiber.context, park, 0);

    lgc_continuation_info info = {stack, bytes, LGC_CONSERVATIVE_STACK, .data = outside};
    lgc_handle *parked = handle_for(thread, lgc_continuation_new(thread, &info, sizeof info));
    fiber.caller = handle_for(thread, lgc_continuation_current(thread));
    parking = &fiber;
    if (object_in(thread, parked))
        lgc_continuation_switch(thread, object_in(thread, parked), jump_in, &fiber);
    parking = NULL;
    void *continuation = object_in(thread, parked);
    lgc_handle_free(thread, fiber.caller);
    lgc_handle_free(thread, parked);
    return continuation;
}
