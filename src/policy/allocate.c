#include "policy/allocate.h"

#include "heap/large.h"
#include "heap/tally.h"
#include "os/clock.h"
#include "policy/collector.h"
#include "policy/forerunner.h"
#include "policy/overlap.h"
#include "policy/sampler.h"
#include "policy/sampling.h"
#include "policy/sizing.h"
#include "policy/thresholds.h"
#include "trace/world.h"

#include <errno.h>
#include <lucidgc/objects.h>

/* The lock's holder may be waiting for something that this thread holds, most likely the loader's list.
 * After so long without the end of a pause, the thread grows the heap without the lock. */
#define LOCK_PATIENCE_NS (500 * NS_PER_MS)

static size_t last_stress_bytes;

ALWAYS_INLINE void *take_cells(struct mutator *self, const struct request *request, bool samples)
{
    if (request->bytes > LARGEST_SMALL_BYTES) {
        void *object = large_allocate(request->kind, request->bytes, request->alignment);
        self->allocator.own_bytes += object ? span_of(object)->cell_bytes : 0;
        if (samples && object)
            sampler_count_large(self, span_of(object)->cell_bytes);
        return object;
    }
    unsigned size_class = size_class_of(request->bytes);
    if (request->batch)
        return samples ? sampler_take_batch(self, request->kind, size_class)
                       : allocator_take_batch(&self->allocator, request->kind, size_class);
    return samples ? sampler_refill(self, request->kind, size_class)
                   : allocator_refill(&self->allocator, request->kind, size_class);
}

static bool is_list(const struct request *request)
{
    return request->batch && request->bytes <= LARGEST_SMALL_BYTES;
}

static NOINLINE void tally_request(const struct request *request, void **objects)
{
    size_t count = 1;
    for (; is_list(request) && *objects; objects = *objects)
        count++;
    tally_objects_locking(request->bytes > LARGEST_SMALL_BYTES ? TALLY_LARGE : TALLY_SMALL,
                          request->object_bytes, count);
}

ALWAYS_INLINE void *take_and_tally(struct mutator *self, const struct request *request, bool samples)
{
    void *objects = take_cells(self, request, samples);
    if (UNLIKELY(request->object_bytes >= LGC_LEAST_PROFILED_BYTES && tally) && objects)
        tally_request(request, objects);
    return objects;
}

ALWAYS_INLINE void *take_unsampled(struct mutator *self, const struct request *request)
{
    return take_and_tally(self, request, false);
}

ALWAYS_INLINE void *take(struct mutator *self, const struct request *request)
{
    return take_and_tally(self, request, __atomic_load_n(&collector.samples_sites, __ATOMIC_ACQUIRE));
}

ALWAYS_INLINE bool try_by(struct mutator *self, const struct request *request,
                          void *(*attempt)(struct mutator *self, const struct request *request))
{
    mutator_begin_unstoppable(self);
    void *object = *request->result = attempt(self, request);
    mutator_end_unstoppable(self);
    return object != NULL;
}

static bool try_request(struct mutator *self, const struct request *request)
{
    return request->attempt ? try_by(self, request, request->attempt) : try_by(self, request, take);
}

static size_t room_for(const struct request *request)
{
    if (request->bytes > LARGEST_SMALL_BYTES || request->attempt)
        return request->bytes;
    return (size_t)size_classes[size_class_of(request->bytes)].span_blocks * BLOCK_BYTES;
}

/* A program that holds the collector lock counts on no cycle running meanwhile. */
static bool cycle_is_due(const struct request *request)
{
    return collector_lock_depth == 1 && collector_can_collect() && !collector.only_when_forced &&
           (sizing_rules.frugal || !overlap_covers_growth(room_for(request))) &&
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

/* A holder that does not wait for the loader may only lack a processor, among thousands of threads that all
 * lose patience with it. So then they share one step of growth. */
static bool may_grow_unlocked(uint64_t waited_ns)
{
    static _Atomic uint64_t last_growth_ns;
    if (atomic_load(&collector.awaits_loader))
        return waited_ns > LOADER_PATIENCE_NS;
    uint64_t last_ns = last_growth_ns, now_ns = os_now_ns();
    return waited_ns > LOCK_PATIENCE_NS && now_ns - last_ns > LOCK_PATIENCE_NS &&
           atomic_compare_exchange_strong(&last_growth_ns, &last_ns, now_ns);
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
        if (may_grow_unlocked(os_now_ns() - since_ns)) {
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

static bool claim_first(void *context)
{
    struct claim *claim = context;
    claim->met = try_request(claim->self, claim->request) || grow_and_try(claim->self, claim->request);
    return claim->met;
}

/* For a request that waits until finalizers have run. */
static bool look_for_room(void *context)
{
    const struct request *request = context;
    if (blocks_are_allowed(blocks_for(room_for(request))) ||
        large_area.free_blocks >= blocks_for(room_for(request)))
        return true;
    if (request->attempt)
        return request->object_bytes <= LGC_LARGEST_INLINE_BYTES &&
               heap.partial_free_bytes >= request->object_bytes;
    return request->bytes <= LARGEST_SMALL_BYTES &&
           heap.supplies[request->kind][size_class_of(request->bytes)].first_partial_block;
}

bool allocate_after_cycle(struct mutator *self, const struct request *request, struct cycle_order order)
{
    struct claim claim = {self, request, false};
    order.first_claim = claim_first;
    order.context = &claim;
    collector_run_cycle(order);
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
    if (collector.policy->relieve && !cycles && collector_lock_depth == 1) {
        collector.policy->relieve(room_for(request), request->object_bytes);
        *met = try_request(self, request);
        if (*met)
            return true;
    }
    bool due = !cycles && cycle_is_due(request);
    *met = !due && grow_and_try(self, request);
    while (!*met && collector_can_collect() && overlap_make_room())
        *met = try_request(self, request) || grow_and_try(self, request);
    struct cycle_order order = {.cause = CAUSE_ALLOCATION,
                                .reason = due ? "budget spent" : "heap full",
                                .request_bytes = request->object_bytes};
    if (!*met && cycles && is_outrun(request))
        *met = allocate_after_cycle(self, request, order);
    if (*met)
        return true;
    if (!collector_can_collect() || excess(cycles, 1) > collector.extra_attempts)
        return false;
    if (cycles) {
        order.cause = CAUSE_AGGRESSIVE;
        *met = allocate_after_cycle(self, request, order);
    } else {
        order.should_abandon = due ? collector.should_abandon : NULL;
        order.first_claim = look_for_room;
        order.context = (void *)request;
        collector_run_cycle(order);
    }
    return true;
}

bool allocate_in_full_heap(struct mutator *self, const struct request *request)
{
    for (size_t cycles = 0; lock_unless_met(self, request); cycles++) {
        bool met = false;
        bool hopeful = request->bytes <= sizing_max_bytes() && make_room(self, request, cycles, &met);
        collector_unlock();
        if (met || !hopeful)
            return met;
        collector_after_cycle();
    }
    return true;
}

static void attend(bool is_stress)
{
    (collector.policy->attend ?: overlap_attend)(is_stress);
}

static void collect_under_stress(struct mutator *self)
{
    size_t total_bytes = allocator_total_bytes(&self->allocator);
    size_t last_bytes = __atomic_load_n(&last_stress_bytes, __ATOMIC_RELAXED);
    if (collector_lock_depth || excess(total_bytes, last_bytes) < collector.collect_every_bytes ||
        !__atomic_compare_exchange_n(&last_stress_bytes, &last_bytes, total_bytes, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return;
    if (collector.paces_cycles)
        attend(true);
    else
        collector_collect((struct cycle_order){.cause = CAUSE_STRESS, .reason = "collect-every"});
}

static void report_objects(struct mutator *self, const struct request *request)
{
    for (void **object = *request->result; object; object = is_list(request) ? *object : NULL)
        sampling_note(self, (void *const *)&object, 0, span_of(object)->cell_bytes);
}

ALWAYS_INLINE bool cycle_wants_attention(void)
{
    return __atomic_load_n(&collector.paces_cycles, __ATOMIC_ACQUIRE) && overlap_wants_attention();
}

static void *allocate_slowly(void *context)
{
    const struct request *request = context;
    struct mutator *self = current_mutator;
    int saved_errno = errno;
    if (cycle_wants_attention())
        attend(false);
    if (atomic_load(&collector.owes_finalizers))
        collector_after_cycle();
    forerunner_attend();
    collector_listen_for_doorbell();
    if (collector.collect_every_bytes)
        collect_under_stress(self);
    bool met = (request->bytes <= sizing_max_bytes() && try_by(self, request, take)) ||
               allocate_in_full_heap(self, request);
    if (!met) {
        *request->result = NULL;
        sampling_note_failure(0, request->bytes);
    } else if (collector.watches_allocation) {
        report_objects(self, request);
        thresholds_watch_usage();
    }
    errno = met ? saved_errno : ENOMEM;
    return met ? context : NULL;
}

/* The copy on this stack keeps the object, whatever the program does with its batch meanwhile. */
static NOINLINE void hand_over_sample(struct mutator *self, void *object)
{
    self->owes_sample = false;
    if (object)
        sampler_hand_over(self, &object, span_of(object)->cell_bytes);
}

ALWAYS_INLINE bool has_only_light_chores(struct mutator *self)
{
    return !__atomic_load_n(&collector.slow_chores, __ATOMIC_RELAXED) && !heap_doorbell_has_rung() &&
           !mutator_is_blocked(self) && !cycle_wants_attention();
}

NOINLINE void *allocate_by_sampled_refill(struct mutator *self, unsigned kind, unsigned size_class)
{
    if (!has_only_light_chores(self))
        return NULL;
    mutator_begin_unstoppable(self);
    void *object = __atomic_load_n(&collector.samples_sites, __ATOMIC_ACQUIRE)
                       ? sampler_refill(self, kind, size_class)
                       : allocator_refill(&self->allocator, kind, size_class);
    mutator_end_unstoppable(self);
    if (UNLIKELY(self->owes_sample))
        hand_over_sample(self, object);
    return object;
}

bool allocate(struct mutator *self, const struct request *request)
{
    bool is_small = request->bytes <= LARGEST_SMALL_BYTES;
    bool met = false;
    if (LIKELY(is_small && !allocate_has_chores(self))) {
        if (LIKELY(try_by(self, request, take_unsampled)))
            return true;
    } else if (is_small && has_only_light_chores(self)) {
        met = try_by(self, request, take);
    }
    met = met || mutator_run_unblocked(self, allocate_slowly, (void *)request);
    if (UNLIKELY(self->owes_sample))
        hand_over_sample(self, *request->result);
    return met;
}

void allocate_review_chores(void)
{
    collector.watches_allocation = collector.collect_every_bytes || sampling_is_on() || thresholds_are_set();
}
