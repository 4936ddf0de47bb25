#include "api/management.h"
#include "api/precise/caller.h"
#include "heap/precise/cards.h"
#include "trace/precise/continuations.h"

lgc_thread *lgc_attach(unsigned flags)
{
    door_require_start(__func__);
    REQUIRE(!(flags & ~(unsigned)LGC_CONSERVATIVE_STACK), "the flags %#x include an unknown one", flags);
    REQUIRE(!current_mutator, "this thread is attached already; lgc_this_thread finds it");
    REQUIRE(!caller_is_hook(), "a hook must not attach its thread");
    struct precise_thread *self = (struct precise_thread *)mutator_attach();
    if (!self)
        return NULL;
    self->is_conservative = flags & LGC_CONSERVATIVE_STACK;
    self->buffer_bytes = engine.precise->buffers == SWITCH_ON ? engine.precise->initial_buffer_bytes : 0;
    thread_set_barrier(self);
    return &self->mutator.inlined;
}

void lgc_detach(lgc_thread *thread)
{
    const struct precise_thread *self = CALLER(thread);
    REQUIRE(!collector_lock_depth, "this thread is in a hook, or has stopped the world");
    REQUIRE(!self->critical_depth, "this thread is in a critical region; call lgc_critical_end first");
    REQUIRE(!self->blocking_call, "this thread is inside lgc_blocking_call");
    REQUIRE(!self->running, "this thread is running a continuation; switch to its own stack first");
    mutator_detach();
}

lgc_thread *lgc_this_thread(void)
{
    return current_mutator ? &current_mutator->inlined : NULL;
}

void lgc_safepoint_slow(lgc_thread *thread)
{
    struct precise_thread *self = CALLER(thread);
    if (collector.verify)
        verify_frames("lgc_safepoint", self, __builtin_frame_address(0));
    __atomic_store_n(&thread->poll, 0, __ATOMIC_SEQ_CST);
    atomic_thread_fence(memory_order_seq_cst);
    mutator_poll(&self->mutator);
}

void lgc_blocking_begin(lgc_thread *thread)
{
    struct precise_thread *self = CALLER(thread);
    bool is_conservative = self->is_conservative || continuation_is_conservative(self->host);
    REQUIRE(!is_conservative || self->blocking_call,
            "this thread has a conservative stack; use lgc_blocking_call");
    /* That path could not tell the thread that it must not allocate. */
    thread_close_inline_path(self);
    mutator_enter_blocked(&self->mutator,
                          self->blocking_call ? *self->blocking_call : (struct stack_position){0});
}

void lgc_blocking_end(lgc_thread *thread)
{
    struct mutator *self = current_mutator;
    if (!self || thread != &self->inlined)
        caller_explain_misuse(__func__, thread);
    REQUIRE(mutator_is_blocked(self), "this thread is not in a blocking region");
    mutator_leave_blocked(self);
}

struct blocking_call {
    void *(*body)(void *data);
    void *data;
};

/* The frames of a thread that is cancelled or ends are about to be unwound. */
static void abandon_blocking_call(void *unused)
{
    (void)unused;
    mutator_leave_blocked(current_mutator);
    precise_self()->blocking_call = NULL;
    current_mutator->inlined.frames = NULL;
}

static void *call_blocked(void *context, char *stack_pointer)
{
    const struct blocking_call *call = context;
    struct precise_thread *self = precise_self();
    const struct stack_position *outer = self->blocking_call;
    struct stack_position position = {stack_pointer, NULL};
    self->blocking_call = &position;
    mutator_enter_blocked(&self->mutator, position);
    void *result;
    pthread_cleanup_push(abandon_blocking_call, NULL);
    result = call->body(call->data);
    pthread_cleanup_pop(false);
    mutator_leave_blocked(&self->mutator);
    self->blocking_call = outer;
    return result;
}

void *lgc_blocking_call(lgc_thread *thread, void *(*body)(void *data), void *data)
{
    thread_close_inline_path(CALLER(thread));
    return cpu_with_registers_on_stack(call_blocked, &(struct blocking_call){body, data});
}

void lgc_critical_begin(lgc_thread *thread)
{
    CALLER(thread)->critical_depth++;
}

void lgc_critical_end(lgc_thread *thread)
{
    struct precise_thread *self = CALLER(thread);
    REQUIRE(self->critical_depth, "this thread is not in a critical region");
    self->critical_depth--;
}
