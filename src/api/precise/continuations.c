#include "trace/precise/continuations.h"
#include "api/precise/caller.h"
#include "policy/ledger.h"
#include "policy/precise/allocate.h"
#include "policy/precise/steps.h"
#include "trace/precise/snapshot.h"

#define COUNT(what) __atomic_fetch_add(&ledger.statistics.what##_continuations, 1, __ATOMIC_RELAXED)

static struct continuation *check(const char *function, lgc_thread *thread, const void *object)
{
    caller_check(function, thread);
    return caller_check_own_object(function, object, LGC_TYPE_CONTINUATION, LGC_TYPE_CONTINUATION,
                                   "a continuation");
}

static struct continuation *make(struct precise_thread *self, const lgc_continuation_info *info)
{
    if (continuations_want_cycle())
        collector_collect((struct cycle_order){.cause = CAUSE_ALLOCATION, .reason = "many continuations"});
    struct continuation *continuation = precise_allocate(self, LGC_TYPE_CONTINUATION, sizeof *continuation);
    if (!continuation)
        return NULL;
    continuation->info = *info;
    bool needs_watch =
        continuation_is_conservative(continuation) || precise_options.continuations != TRACK_NEVER;
    if (needs_watch && !continuation_watch(continuation)) {
        continuation_finish(continuation);
        return NULL;
    }
    if (precise_options.continuations == TRACK_CREATED)
        continuation_track(continuation);
    COUNT(created);
    return continuation;
}

void *lgc_continuation_new(lgc_thread *thread, const lgc_continuation_info *given, size_t info_bytes)
{
    struct precise_thread *self = caller_check_allocating(__func__, thread);
    lgc_continuation_info info;
    lgc_error error;
    REQUIRE(accept_struct(&info, sizeof info, given, info_bytes, "lgc_continuation_info", &error), "%s",
            error.message);
    REQUIRE(!(info.flags & ~(unsigned)LGC_CONSERVATIVE_STACK), "the flags %#x include an unknown one",
            info.flags);
    REQUIRE(!info.flags || (info.stack && info.stack_bytes), "a conservative continuation needs its stack");
    self->unborn = &info;
    struct continuation *continuation = make(self, &info);
    self->unborn = NULL;
    return continuation;
}

static void suspend(struct precise_thread *self, struct continuation *running)
{
    running->frames = self->mutator.inlined.frames;
    if (running->is_finishing) {
        continuation_finish(running);
        return;
    }
    lgc_will_change(&self->mutator.inlined, running);
    __atomic_store_n(&running->state, LGC_CONTINUATION_SUSPENDED, __ATOMIC_RELEASE);
}

static void resume(struct continuation *next)
{
    lgc_continuation_state state =
        __atomic_exchange_n(&next->state, LGC_CONTINUATION_RUNNING, __ATOMIC_ACQUIRE);
    REQUIRE_IN("lgc_continuation_switch",
               state == LGC_CONTINUATION_CREATED || state == LGC_CONTINUATION_SUSPENDED,
               "the continuation at %p is %s", (void *)next,
               state == LGC_CONTINUATION_RUNNING ? "running already" : "finished");
    next->host = NULL;
    if (state == LGC_CONTINUATION_SUSPENDED)
        return;
    COUNT(started);
    if (precise_options.continuations == TRACK_STARTED)
        continuation_track(next);
}

/* One without a stack of its own goes on where it was, which is not always on the stack of its resumer. */
static void change_host(struct precise_thread *self, struct continuation *next, const char *stack_pointer)
{
    if (self->host) {
        self->host->stack_pointer =
            continuation_stack_contains(self->host, stack_pointer) ? stack_pointer : NULL;
        lgc_will_change(&self->mutator.inlined, self->host);
    } else {
        self->own_stack_pointer = stack_pointer;
    }
    self->host = !next || next->state == LGC_CONTINUATION_CREATED ? next : next->host;
}

/* Its stack is about to change, or to go. */
static void note_using(struct continuation *continuation)
{
    if (UNLIKELY(snapshot.is_logging) && continuation)
        snapshot_log_contents((char *)continuation);
}

struct handover {
    struct continuation *next;
    void (*jump)(void *data);
    void *data;
};

/* Its callers' registers stay on the stack until something switches back. */
static void *hand_over(void *context, char *stack_pointer)
{
    const struct handover *handover = context;
    struct precise_thread *self = precise_self();
    struct continuation *next = handover->next;
    lgc_thread *thread = &self->mutator.inlined;
    if (self->running)
        self->running->host = self->host;
    if (handover->jump)
        change_host(self, next, stack_pointer);
    if (self->running)
        suspend(self, self->running);
    else
        self->own_frames = thread->frames;
    if (next)
        resume(next);
    self->running = next;
    thread->frames = next ? next->frames : self->own_frames;
    self->own_frames = next ? self->own_frames : NULL;
    if (handover->jump)
        handover->jump(handover->data);
    return NULL;
}

/* Not inlined, so that no address in the earlier thread's storage is kept. */
static NOINLINE lgc_thread *thread_now(void)
{
    __asm__ volatile("");
    return &current_mutator->inlined;
}

lgc_thread *lgc_continuation_switch(lgc_thread *thread, void *continuation, void (*jump)(void *data),
                                    void *data)
{
    const struct precise_thread *self = CALLER(thread);
    struct continuation *next = continuation ? check(__func__, thread, continuation) : NULL;
    REQUIRE(next != self->running, "this thread is running %s already",
            next ? "that continuation" : "its own stack");
    REQUIRE(jump || !continuation_is_conservative(next) || next == self->host,
            "the continuation at %p has a conservative stack, so entering it needs a jump", continuation);
    REQUIRE(!jump || !self->blocking_call, "this thread is inside lgc_blocking_call");
    note_using(next);
    note_using(next && jump ? next->host : NULL);
    cpu_with_registers_on_stack(hand_over, &(struct handover){next, jump, data});
    return thread_now();
}

void lgc_continuation_finish(lgc_thread *thread, void *object)
{
    struct continuation *continuation = check(__func__, thread, object);
    REQUIRE(continuation->state != LGC_CONTINUATION_FINISHED && !continuation->is_finishing,
            "the continuation at %p was finished twice", object);
    continuation->is_finishing = continuation == precise_self()->running;
    REQUIRE(continuation->is_finishing || continuation->state != LGC_CONTINUATION_RUNNING,
            "the continuation at %p is running on another thread", object);
    note_using(continuation);
    if (!continuation->is_finishing)
        continuation_finish(continuation);
    COUNT(finished);
}

void *lgc_continuation_current(lgc_thread *thread)
{
    return CALLER(thread)->running;
}

lgc_continuation_state lgc_continuation_state_of(lgc_thread *thread, const void *continuation)
{
    return __atomic_load_n(&check(__func__, thread, continuation)->state, __ATOMIC_ACQUIRE);
}

void *lgc_continuation_data(lgc_thread *thread, const void *continuation)
{
    return check(__func__, thread, continuation)->info.data;
}
