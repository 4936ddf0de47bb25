#include "trace/precise/trace.h"

#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "heap/precise/nursery.h"
#include "trace/helpers.h"
#include "trace/precise/census.h"
#include "trace/precise/continuations.h"
#include "trace/precise/drain.h"
#include "trace/precise/handles.h"
#include "trace/precise/incoming.h"
#include "trace/precise/loaders.h"
#include "trace/precise/queues.h"
#include "trace/precise/references.h"
#include "trace/precise/remark.h"
#include "trace/precise/remembered.h"
#include "trace/precise/roots.h"
#include "trace/worklist.h"

enum {
    FEWEST_SHARED_ENTRIES = 16
};

/* The first is the collecting thread's. Helpers come and go, so each takes the next one in every trace. */
static struct {
    struct lock lock;
    struct tracer *leader;
    struct tracer *untaken;
    size_t count;
} tracers;

static void visit_slots(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    struct tracer *tracer = (struct tracer *)visitor;
    tracer->marker->root_bytes += count * WORD_BYTES;
    for (size_t i = 0; i < count; i++) {
        uintptr_t value = LOAD_RELAXED(slots[i]);
        if (trace.is_global ? value_object(value) != NULL : value_is_young(value))
            tracer->saw_young |= tracer_follow_root(tracer, &slots[i]);
    }
    for (size_t i = 0; UNLIKELY(regions.candidates) && i < count; i++)
        tracer->seen_batches |= UINT64_C(1) << value_batch(LOAD_RELAXED(slots[i]));
}

static void enlist(struct marker *marker)
{
    lock_acquire(&tracers.lock);
    struct tracer *tracer = tracers.untaken;
    tracers.untaken = tracer->next;
    lock_release(&tracers.lock);
    tracer->marker = marker;
    tracer->tenure_age = trace.tenure_age;
    tracer->least_failed_bytes = SIZE_MAX;
    tracer->off_heap_object = NULL;
    census_equip(tracer);
    marker->tracer = tracer;
    marker->trace_number = trace.number;
}

static bool drain(struct marker *marker)
{
    if (marker->trace_number != trace.number)
        enlist(marker);
    tracer_drain(marker->tracer, MARK_STACK_ENTRIES);
    return true;
}

static bool have_tracers(size_t count)
{
    for (; tracers.count < count; tracers.count++) {
        struct tracer *tracer = os_map(sizeof *tracer);
        if (!tracer)
            return false;
        tracer->visitor = (lgc_visitor){.visit = visit_slots, .is_tracer = true};
        struct tracer **link = tracers.leader ? &tracers.leader->next : &tracers.leader;
        tracer->next = *link;
        *link = tracer;
    }
    return true;
}

struct tracer *trace_tracers(void)
{
    return tracers.leader;
}

bool trace_init(void)
{
    helpers_drain = drain;
    return have_tracers(1);
}

void trace_roots(struct marker *marker)
{
    struct tracer *leader = tracers.untaken = tracers.leader;
    trace.number++;
    trace.ran_out_of_room = false;
    marker->top = marker->stack;
    marker->root_bytes = 0;
    enlist(marker);
    size_t work_bytes = roots_trace_immovable(leader) + continuations_hold_targets(leader);
    roots_visit_values(&leader->visitor);
    roots_trace_threads(leader);
    work_bytes += queues_trace_roots(leader);
    if (trace.is_global) {
        handles_visit_all(&leader->visitor);
        marking_hand_over(leader);
    } else {
        handles_trace_young(leader);
        work_bytes += loaders_trace_roots(leader) + remembered_push_cards(leader);
    }
    marker->root_bytes += work_bytes;
}

static void rescan_if_dropped(char *object, void *unused)
{
    (void)unused;
    if (!(*header_of(object) & HEADER_DROPPED))
        return;
    *header_of(object) &= ~(uint64_t)HEADER_DROPPED;
    tracer_push(tracers.leader, (uintptr_t)object);
    worklist_drain_alone(tracers.leader->marker, drain);
}

static void drain_alone(void)
{
    worklist_drain_alone(tracers.leader->marker, drain);
    /* Slow, but needs no memory. */
    while (trace.has_dropped) {
        trace.has_dropped = false;
        if (!trace.is_global)
            remembered_scan_cards_now(tracers.leader);
        worklist_drain_alone(tracers.leader->marker, drain);
        find_marked_objects(rescan_if_dropped, NULL);
    }
}

void trace_closure(bool with_helpers)
{
    struct tracer *leader = tracers.leader;
    /* A chain has nothing to share, and is followed faster without atomic operations. */
    if (with_helpers)
        tracer_drain(leader, FEWEST_SHARED_ENTRIES - 1);
    if (with_helpers && leader->marker->top > leader->marker->stack && have_tracers(helpers_alive() + 1)) {
        tracers.untaken = leader->next;
        trace.is_parallel = true;
        worklist_drain_together(leader->marker, drain);
        trace.is_parallel = false;
        for (struct tracer *helper = leader->next; helper; helper = helper->next)
            references_adopt(leader, helper);
    }
    drain_alone();
}

static void settle_references(struct tracer *leader)
{
    do
        drain_alone();
    while (references_resolve(leader) || loaders_resolve(leader));
    references_finish(leader);
}

void trace_weak(void)
{
    struct tracer *leader = tracers.leader;
    settle_references(leader);
    if (queues_revive_dead(leader))
        settle_references(leader);
    continuations_find_dead();
    if (trace.is_global)
        loaders_find_dead();
    worklist_clear();
}

struct trace_totals trace_finish(void)
{
    struct trace_totals totals = {0};
    for (struct tracer *tracer = tracers.leader; tracer; tracer = tracer->next) {
        bumper_retire(&tracer->survivor, &survivor_source);
        bumper_retire(&tracer->tenured, &tenured_source);
        for (size_t age = 0; age < AGE_COUNT; age++)
            totals.copied_bytes[age] += tracer->moved.copied_bytes[age];
        totals.copied_objects += tracer->moved.copied_objects;
        totals.tenured_bytes += tracer->moved.tenured_bytes;
        totals.tenured_objects += tracer->moved.tenured_objects;
        totals.old_bytes += tracer->moved.old_bytes;
        totals.old_objects += tracer->moved.old_objects;
        tracer->moved = (struct trace_totals){0};
    }
    if (trace.is_global && card_rules.are_kept)
        cards_take_dirty(NULL, NULL);
    return totals;
}
