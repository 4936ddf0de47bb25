#include "policy/allocate.h"

#include "heap/large.h"
#include "os/clock.h"
#include "policy/collector.h"
#include "policy/sizing.h"
#include "trace/world.h"

#include <errno.h>

/* The lock's holder may be waiting for something that this thread holds, most likely the loader's list.
 * After so long without the end of a pause, the thread grows the heap without the lock. */
#define LOCK_PATIENCE_NS (500 * NS_PER_MS)
#define LOADER_PATIENCE_NS (100 * NS_PER_MS)

static size_t last_stress_bytes;

static inline bool try_request(struct mutator *self, const struct request *request)
{
    void *object;
    mutator_begin_unstoppable(self);
    if (request->bytes > LARGEST_SMALL_BYTES)
        object = large_allocate(request->kind, request->bytes, request->alignment);
    else if (request->batch)
        object = allocator_take_batch(&self->allocator, request->kind, size_class_of(request->bytes));
    else
        object = allocator_refill(&self->allocator, request->kind, size_class_of(request->bytes));
    *request->result = object;
    mutator_end_unstoppable(self);
    return object != NULL;
}

static size_t room_for(const struct request *request)
{
    if (request->bytes > LARGEST_SMALL_BYTES)
        return request->bytes;
    return (size_t)size_classes[size_class_of(request->bytes)].span_blocks * BLOCK_BYTES;
}

/* A program that holds the collector lock counts on no cycle running meanwhile. */
static bool cycle_is_due(const struct request *request)
{
    return collector_lock_depth == 1 && collector_can_collect() && !collector.only_when_forced &&
           sizing_prefers_cycle(room_for(request));
}

/* Other threads can use up all that a cycle or a step of growth gains, before this one gets a turn. */
static bool is_outrun(const struct request *request)
{
    return sizing_budget_is_spent() && cycle_is_due(request);
}

/* Needs the collector lock. */
static bool grow_and_try(struct mutator *self, const struct request *request)
{
    size_t refusals = block_counts.refusals;
    while (refusals == block_counts.refusals && !is_outrun(request) && sizing_grow(room_for(request)))
        if (try_request(self, request))
            return true;
    return false;
}

/* Takes the collector lock and returns true, unless the request is met while it waits. */
static bool lock_unless_met(struct mutator *self, const struct request *request)
{
    uint64_t since_ns = 0;
    unsigned resumptions = 0;
    while (!collector_lock_briefly()) {
        if (!since_ns || resumptions != atomic_load(&world.resumptions)) {
            since_ns = os_now_ns();
            resumptions = atomic_load(&world.resumptions);
        }
        if (os_now_ns() - since_ns >
            (atomic_load(&collector.awaits_loader) ? LOADER_PATIENCE_NS : LOCK_PATIENCE_NS)) {
            since_ns = 0;
            mutator_begin_unstoppable(self);
            sizing_grow_unlocked(room_for(request));
            mutator_end_unstoppable(self);
        }
        if (try_request(self, request))
            return false;
    }
    return true;
}

struct claim {
    struct mutator *self;
    const struct request *request;
    bool met;
};

static void claim_first(void *context)
{
    struct claim *claim = context;
    claim->met = try_request(claim->self, claim->request) || grow_and_try(claim->self, claim->request);
}

static bool collect_and_claim(struct mutator *self, const struct request *request, enum cycle_cause cause)
{
    struct claim claim = {self, request, false};
    collector_run_cycle((struct cycle_order){cause, NULL, claim_first, &claim});
    /* They could take from a batch before the program knows that it has one. */
    atomic_store(&collector.owes_finalizers, true);
    return claim.met;
}

/* Does one thing about a full heap, with the collector lock held. False if there is nothing left to do. */
static bool make_room(struct mutator *self, const struct request *request, size_t cycles, bool *met)
{
    collector_refresh();
    *met = try_request(self, request);
    if (*met)
        return true;
    bool due = !cycles && cycle_is_due(request);
    *met = !due && grow_and_try(self, request);
    if (!*met && cycles && is_outrun(request))
        *met = collect_and_claim(self, request, CAUSE_ALLOCATION);
    if (*met)
        return true;
    if (!collector_can_collect() || excess(cycles, 1) > collector.extra_attempts)
        return false;
    if (cycles)
        *met = collect_and_claim(self, request, CAUSE_AGGRESSIVE);
    else
        collector_run_cycle(
            (struct cycle_order){CAUSE_ALLOCATION, due ? collector.should_abandon : NULL, NULL, NULL});
    return true;
}

static bool allocate_in_full_heap(struct mutator *self, const struct request *request)
{
    for (size_t cycles = 0; lock_unless_met(self, request); cycles++) {
        bool met = false;
        bool hopeful = request->bytes <= sizing_max_bytes() && make_room(self, request, cycles, &met);
        if (!hopeful)
            events_emit((struct event){.type = EVENT_OUT_OF_MEMORY, .request_bytes = request->bytes});
        collector_unlock();
        if (met || !hopeful)
            return met;
        collector_after_cycle();
    }
    return true;
}

static void collect_under_stress(struct mutator *self)
{
    size_t total_bytes = allocator_total_bytes(&self->allocator);
    size_t last_bytes = __atomic_load_n(&last_stress_bytes, __ATOMIC_RELAXED);
    if (!collector_lock_depth && excess(total_bytes, last_bytes) >= collector.collect_every_bytes &&
        __atomic_compare_exchange_n(&last_stress_bytes, &last_bytes, total_bytes, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        collector_collect(CAUSE_STRESS, NULL);
}

static void *allocate_slowly(void *context)
{
    const struct request *request = context;
    struct mutator *self = current_mutator;
    int saved_errno = errno;
    if (atomic_load(&collector.owes_finalizers))
        collector_after_cycle();
    if (collector.collect_every_bytes)
        collect_under_stress(self);
    bool met = (request->bytes <= sizing_max_bytes() && try_request(self, request)) ||
               allocate_in_full_heap(self, request);
    if (!met)
        *request->result = NULL;
    errno = met ? saved_errno : ENOMEM;
    return met ? context : NULL;
}

bool allocate(struct mutator *self, const struct request *request)
{
    if (LIKELY(request->bytes <= LARGEST_SMALL_BYTES && !allocate_has_chores(self) &&
               try_request(self, request)))
        return true;
    return mutator_run_unblocked(self, allocate_slowly, (void *)request) != NULL;
}
