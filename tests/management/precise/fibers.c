#include "management/precise/fibers.h"

#include <sys/mman.h>

static struct fiber *running_fiber(void)
{
    return lgc_continuation_data(lgc_this_thread(), lgc_continuation_current(lgc_this_thread()));
}

static void jump_in(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->resumer, &fiber->context);
}

static void jump_out(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->context, &fiber->resumer);
}

static void free_stack(struct fiber *fiber)
{
    assert_int_equal(munmap(fiber->stack, STACK_BYTES), 0);
}

static void release(void *data)
{
    struct fiber *fiber = data;
    fiber->releases++;
    free_stack(fiber);
}

static void run_body(void)
{
    running_fiber()->body();
    lgc_continuation_finish(lgc_this_thread(), lgc_continuation_current(lgc_this_thread()));
    yield();
}

size_t keep_fiber(void (*body)(void), unsigned flags)
{
    struct fiber *fiber = unscanned_memory(sizeof *fiber);
    fiber->body = body;
    fiber->stack = unscanned_memory(STACK_BYTES);
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = STACK_BYTES};
    makecontext(&fiber->context, run_body, 0);
    lgc_continuation_info info = {
        .stack = fiber->stack, .stack_bytes = STACK_BYTES, .flags = flags, .release = release, .data = fiber};
    void *continuation = lgc_continuation_new(lgc_this_thread(), &info, sizeof info);
    assert_non_null(continuation);
    return keep(continuation);
}

struct fiber *fiber_at(size_t index)
{
    return lgc_continuation_data(lgc_this_thread(), kept.objects[index]);
}

void resume(size_t index)
{
    lgc_thread *thread = lgc_this_thread();
    assert_ptr_equal(lgc_continuation_switch(thread, kept.objects[index], jump_in, fiber_at(index)), thread);
    if (kept.objects[index] &&
        lgc_continuation_state_of(thread, kept.objects[index]) == LGC_CONTINUATION_FINISHED)
        free_stack(fiber_at(index));
}

void yield(void)
{
    lgc_thread *thread = lgc_continuation_switch(lgc_this_thread(), NULL, jump_out, running_fiber());
    assert_ptr_equal(thread, lgc_this_thread());
}
