#include "visit.h"

#include "audit.h"
#include "births.h"
#include "depot.h"
#include "fiber.h"
#include "run.h"
#include "stores.h"

enum {
    LOCALS_IN_SCOPE = 4,
    DEEPEST_SCOPE = MOST_LOCAL_ROOTS / LOCALS_IN_SCOPE,
    SCAVENGES_IN_VISIT = 4,
};

static void step_poll(struct island *island)
{
    lgc_safepoint(island->thread);
}

static void take_step(struct island *island)
{
    static const struct {
        unsigned percent;
        void (*take)(struct island *);
    } steps[] = {
        {30, step_object}, {16, step_link}, {6, step_move},         {8, step_reference},
        {8, step_sibling}, {6, step_hash},  {4, step_register},     {4, step_garbage},
        {3, step_copy},    {3, step_chain}, {3, step_tag},          {3, step_poll},
        {2, step_fill},    {2, step_type},  {1, step_continuation}, {1, step_ephemeron_chain},
    };
    size_t chosen = 0;
    for (unsigned rest = below(&island->dice, 100); rest >= steps[chosen].percent; chosen++)
        rest -= steps[chosen].percent;
    steps[chosen].take(island);
}

static lgc_cause random_cause(struct random *dice)
{
    static const lgc_cause causes[] = {
        LGC_CAUSE_ALLOCATION,
        LGC_CAUSE_AGGRESSIVE,
        LGC_CAUSE_EXPLICIT,
        LGC_CAUSE_RELEASE,
        LGC_CAUSE_DUMP,
        LGC_CAUSE_IDLE,
        LGC_CAUSE_EXPLICIT_NO_COMPACTION,
    };
    return causes[below(dice, sizeof causes / sizeof causes[0])];
}

static void take_steps(struct island *island, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        take_step(island);
        if (settings.shelves && one_in(&island->dice, 3))
            step_depot(island);
        if (one_in(&island->dice, settings.steps / SCAVENGES_IN_VISIT * settings.calm))
            REQUIRE(lgc_collect_local(), "no local collection ran");
        if (one_in(&island->dice, settings.steps * 4 * settings.calm))
            REQUIRE(lgc_collect(random_cause(&island->dice)), "no global collection ran");
    }
}

static enum expectation expectation_after(lgc_cause cause)
{
    lgc_heap heap;
    lgc_get_heap(&heap, sizeof heap);
    if (!heap.collects || settings.conservative)
        return EXPECT_NO_LOSS;
    if (cause == LGC_CAUSE_AGGRESSIVE || cause == LGC_CAUSE_RELEASE)
        return EXPECT_EXACT_CLEARING_SOFT;
    return settings.may_fail ? EXPECT_EXACT : EXPECT_EXACT_KEEPING_SOFT;
}

static void collect_and_audit(struct island *island)
{
    lgc_cause cause = random_cause(&island->dice);
    enum expectation expectation = expectation_after(cause);
    /* Another thread's collection could queue an object, and the queue would then keep others alive. */
    if (settings.threads > 1)
        lgc_stop_world();
    /* So could the open cycle, which the request ends first. */
    uint64_t ended_before;
    do {
        audit(island, EXPECT_NO_LOSS);
        ended_before = tallies.ended_cycles;
        REQUIRE(lgc_collect(cause), "no global collection ran");
    } while (tallies.ended_cycles > ended_before + 1);
    audit(island, expectation);
    if (settings.threads > 1)
        lgc_resume_world();
}

static void take_critical_steps(struct island *island, size_t count)
{
    lgc_critical_begin(island->thread);
    audit(island, EXPECT_NO_LOSS);
    island->is_held_still = true;
    take_steps(island, count);
    if (one_in(&island->dice, settings.calm)) {
        lgc_collect_local();
        collect_and_audit(island);
    } else {
        audit(island, EXPECT_NO_LOSS);
    }
    island->is_held_still = false;
    lgc_critical_end(island->thread);
}

/* A function call with local variables of its own. */
struct scope {
    struct island *island;
    bool has_conservative_stack;
    size_t depth;
    size_t step_count;
};

static void run_scope(void *data);

static void take_inner_steps(const struct scope *outer)
{
    struct island *island = outer->island;
    struct scope inner = {island, outer->has_conservative_stack, outer->depth + 1, outer->step_count / 2};
    if (one_in(&island->dice, 30)) {
        take_critical_steps(island, inner.step_count);
    } else if (inner.depth > DEEPEST_SCOPE || one_in(&island->dice, 3)) {
        take_steps(island, inner.step_count);
    } else if (one_in(&island->dice, 4)) {
        inner.has_conservative_stack = settings.conservative && one_in(&island->dice, 2);
        run_on_fiber(island->thread, inner.has_conservative_stack ? LGC_CONSERVATIVE_STACK : 0, run_scope,
                     &inner);
    } else {
        run_scope(&inner);
    }
}

static void run_scope(void *data)
{
    const struct scope *scope = data;
    struct island *island = scope->island;
    void *locals[LOCALS_IN_SCOPE] = {NULL};
    bool is_conservative = scope->has_conservative_stack && one_in(&island->dice, 2);
    lgc_handle *continuation = handle_for(island->thread, lgc_continuation_current(island->thread));
    lgc_frame frame;
    lgc_frame_push(island->thread, &frame, locals, is_conservative ? 0 : LOCALS_IN_SCOPE);
    for (size_t i = 0; i < LOCALS_IN_SCOPE; i++) {
        struct value value = new_pair(island);
        struct root *root = &island->roots[island->root_count++];
        *root = (struct root){.kind = is_conservative ? ROOT_CONSERVATIVE : ROOT_SLOT,
                              .slot = &locals[i],
                              .continuation = continuation};
        root_set(island, root, value);
    }

    take_steps(island, scope->step_count / 4);
    take_inner_steps(scope);
    take_steps(island, scope->step_count / 4);

    if (one_in(&island->dice, 6 * settings.calm) || (scope->depth == 1 && !island->has_been_visited))
        collect_and_audit(island);
    else if (scope->depth == 1)
        audit(island, EXPECT_NO_LOSS);
    for (size_t i = 0; i < LOCALS_IN_SCOPE; i++)
        root_get(island, &island->roots[--island->root_count]);
    lgc_frame_pop(island->thread, &frame);
    lgc_handle_free(island->thread, continuation);
}

static void store_young_in_old_without_barrier(struct island *island)
{
    struct root *root = &island->roots[DEPOT_ROOTS];
    root_set(island, root, new_pair(island));
    lgc_collect(LGC_CAUSE_EXPLICIT);
    struct value young = new_pair(island);
    store_plainly(root_get(island, root), 0, young);
    lgc_collect_local();
    audit(island, EXPECT_NO_LOSS);
}

void visit(struct island *island, lgc_thread *thread, bool has_conservative_stack)
{
    island->thread = thread;
    if (settings.shelves && !island->has_been_visited)
        depot_build(island);
    run_scope(&(struct scope){island, has_conservative_stack, 1, settings.steps});
    island->has_been_visited = true;
    if (settings.omit == BARRIER_YOUNG)
        store_young_in_old_without_barrier(island);
}
