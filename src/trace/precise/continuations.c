#include "trace/precise/continuations.h"

#include "heap/precise/cards.h"
#include "trace/precise/roots.h"

#include <stdlib.h>

/* Stacks are mostly untouched addresses, but a process has only so many mappings. */
#define LEAST_STACK_BUDGET_BYTES (256 * MIB)

enum {
    SLICE_WATCHES = 64
};

struct continuation_watch {
    struct continuation_watch *next;
    struct continuation_watch **link; /* to this one */
    union {
        struct continuation *continuation;
        void *data; /* once it is dead */
    };
    void (*release)(void *data); /* NULL unless it is tracked */
    bool is_tracked;
    /* In the present trace: its part of `targets`. */
    size_t first_target;
    size_t target_count;
    bool has_unlisted; /* targets, for which there was no memory */
};

/* Guarded by the lock, which is never held at a safepoint. */
static struct {
    struct lock lock;
    /* A scavenge looks at the first list alone: young ones, and any that is conservative. */
    struct continuation_watch *recent;
    struct continuation_watch *old;
    struct continuation_watch *unjudged_recent;
    struct continuation_watch *unjudged_old;
    size_t tracked_bytes;
    size_t surviving_bytes; /* of those, after the last global trace */

    /* The collector's own. */
    struct continuation_watch *dead;
    struct buffer targets;
    size_t target_count;
    bool has_unlisted; /* of the stack that is being scanned */
} watches;

static void push(struct continuation_watch **list, struct continuation_watch *watch)
{
    watch->next = *list;
    watch->link = list;
    if (watch->next)
        watch->next->link = &watch->next;
    *list = watch;
}

static void unlink_watch(const struct continuation_watch *watch)
{
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
}

static void *reach(struct tracer *tracer, void *object)
{
    char *survivor = tracer_reach(tracer, object);
    tracer->saw_young |= !trace.is_global && generation_of(survivor) != BLOCK_TENURED;
    return survivor;
}

void continuation_trace(lgc_visitor *visitor, void *object)
{
    struct continuation *continuation = object;
    if (continuation->state == LGC_CONTINUATION_FINISHED)
        return;
    if (continuation->info.trace)
        continuation->info.trace(visitor, continuation->info.data);
    if (continuation->state != LGC_CONTINUATION_SUSPENDED)
        return;
    frames_visit(continuation->frames, visitor);
    if (!visitor->is_tracer)
        return;
    struct tracer *tracer = (struct tracer *)visitor;
    const struct continuation_watch *watch = continuation->watch;
    for (size_t i = 0; watch && i < watch->target_count; i++)
        reach(tracer, ((char **)watches.targets.data)[watch->first_target + i]);
    /* They may be young, and the next scavenge reads the stack only if the card is dirty. */
    tracer->saw_young |= watch && watch->has_unlisted && !trace.is_global;
    if (continuation->host)
        continuation->host = reach(tracer, continuation->host);
}

bool continuation_watch(struct continuation *continuation)
{
    struct continuation_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return false;
    watch->continuation = continuation;
    continuation->watch = watch;
    lock_acquire(&watches.lock);
    push(&watches.recent, watch);
    lock_release(&watches.lock);
    return true;
}

void continuation_track(struct continuation *continuation)
{
    if (!continuation->watch || continuation->watch->is_tracked)
        return;
    continuation->watch->is_tracked = true;
    continuation->watch->release = continuation->info.release;
    __atomic_fetch_add(&watches.tracked_bytes, continuation->info.stack_bytes, __ATOMIC_RELAXED);
}

static void stop_tracking(const struct continuation_watch *watch)
{
    if (watch->is_tracked)
        __atomic_fetch_sub(&watches.tracked_bytes, watch->continuation->info.stack_bytes, __ATOMIC_RELAXED);
}

void continuation_finish(struct continuation *continuation)
{
    struct continuation_watch *watch = continuation->watch;
    continuation->state = LGC_CONTINUATION_FINISHED;
    continuation->watch = NULL;
    if (!watch)
        return;
    stop_tracking(watch);
    lock_acquire(&watches.lock);
    unlink_watch(watch);
    lock_release(&watches.lock);
    free(watch);
}

bool continuations_want_cycle(void)
{
    return __atomic_load_n(&watches.tracked_bytes, __ATOMIC_RELAXED) >
           2 * watches.surviving_bytes + LEAST_STACK_BUDGET_BYTES;
}

/* Without memory for the list, the stack is a root. */
static void hold_target(struct tracer *leader, char *object)
{
    if (!buffer_reserve(&watches.targets, (watches.target_count + 1) * sizeof object)) {
        watches.has_unlisted = true;
        tracer_reach_in_place(leader, object);
        return;
    }
    ((char **)watches.targets.data)[watches.target_count++] = object;
    if (generation_of(object) == BLOCK_CONDEMNED)
        *header_of(object) |= HEADER_STAYS;
}

static bool may_point_to_condemned(const struct continuation *continuation)
{
    return trace_concerns_tenured() || generation_of(continuation) != BLOCK_TENURED || *card_of(continuation);
}

size_t continuations_hold_targets(struct tracer *leader)
{
    size_t bytes = 0;
    watches.target_count = 0;
    for (struct continuation_watch *watch = watches.recent; watch;
         watch = watch->next, bytes += sizeof *watch) {
        const struct continuation *continuation = watch->continuation;
        watch->first_target = watches.target_count;
        watches.has_unlisted = false;
        if (may_point_to_condemned(continuation) && continuation_is_conservative(continuation) &&
            continuation->state == LGC_CONTINUATION_SUSPENDED && continuation->stack_pointer)
            bytes += roots_scan_conservatively(
                leader, continuation->stack_pointer,
                (char *)continuation->info.stack + continuation->info.stack_bytes, hold_target);
        watch->target_count = watches.target_count - watch->first_target;
        watch->has_unlisted = watches.has_unlisted;
    }
    return bytes;
}

static void judge(struct continuation_watch *watch)
{
    struct continuation *survivor = (struct continuation *)trace_survivor((char *)watch->continuation);
    if (!survivor) {
        stop_tracking(watch);
        watch->data = watch->continuation->info.data;
        push(&watches.dead, watch);
        return;
    }
    watch->continuation = survivor;
    bool is_old = trace.is_global || generation_of(survivor) == BLOCK_TENURED;
    push(is_old && !continuation_is_conservative(survivor) ? &watches.old : &watches.recent, watch);
}

static void move_list(struct continuation_watch **to, struct continuation_watch **from)
{
    *to = *from;
    *from = NULL;
    if (*to)
        (*to)->link = to;
}

void continuations_begin_judging(void)
{
    move_list(&watches.unjudged_recent, &watches.recent);
    if (trace_concerns_tenured())
        move_list(&watches.unjudged_old, &watches.old);
}

bool continuations_judge_slice(void)
{
    for (size_t i = 0; i < SLICE_WATCHES; i++) {
        struct continuation_watch *watch = watches.unjudged_old ?: watches.unjudged_recent;
        if (!watch) {
            watches.surviving_bytes = trace.is_global ? watches.tracked_bytes : watches.surviving_bytes;
            return false;
        }
        unlink_watch(watch);
        judge(watch);
    }
    return true;
}

void continuations_find_dead(void)
{
    continuations_begin_judging();
    while (continuations_judge_slice())
        continue;
    buffer_trim(&watches.targets, watches.target_count * sizeof(char *));
}

size_t continuations_release_dead(void)
{
    size_t count = 0;
    for (struct continuation_watch *watch; (watch = watches.dead); free(watch)) {
        watches.dead = watch->next;
        count += watch->is_tracked;
        if (watch->release)
            watch->release(watch->data);
    }
    return count;
}
