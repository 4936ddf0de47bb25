#include "policy/kickoff.h"

#include "policy/overlap.h"
#include "policy/sizing.h"

enum {
    /* Until it has been measured: the time to mark a kilobyte of small objects that lie all over the heap. */
    INITIAL_NS_PER_KB = 1000,
    /* Rates vary, and halting is far worse than starting early. */
    SAFETY_PERCENT = 150,
    /* Of the room under a limit: for an estimate that was too low, and for sweeping to get ahead. */
    MARGIN_DIVISOR = 8,
    /* With a shorter runway than this share of the goal, the program's share of the work would be heavy. */
    SHORTEST_RUNWAY_DIVISOR = 6,
    /* Of the room too. What a snapshot's cycle sees allocated stays through the next, which needs as much
     * again. */
    MOST_FLOATING_PERCENT = 40,
    /* Gaps that served no request are trusted again by this share in each cycle. */
    FORGETTING_DIVISOR = 4,
    /* The rate is looked at so often on the way to the goal. */
    LOOKS = 32,
    /* At least this share of what is new is taken to be alive. */
    LEAST_SURVIVAL_DIVISOR = 8,
    /* The background gets this share of the runway as a head start. */
    GRACE_DIVISOR = 8,
    /* Past its runway, the program pays so many times as much. */
    OVERDUE_FACTOR = 4,
    /* Where little is tenured, a byte of work is still owed for so many that are allocated. */
    MOST_BYTES_PER_WORK = 16,
};

struct kickoff_rules kickoff_rules;

static struct {
    uint64_t ns_per_kb;
    uint64_t counting_since_ns;
    size_t last_work_bytes;
    size_t survival_percent;
    size_t sweep_runway_bytes;
    size_t unusable_bytes; /* free in a heap that was full, lately */
    bool has_counted;      /* since the last cycle's marking ended */
} plan = {.ns_per_kb = INITIAL_NS_PER_KB, .survival_percent = 100};

/* The marking or the sweeping of the open cycle. */
static struct {
    bool is_marking;
    size_t work_bytes;
    size_t runway_bytes;
    size_t spent_before_bytes;
    size_t allocated_before_bytes;
    atomic_size_t done_bytes;
    _Atomic uint64_t done_ns;
} leg;

static size_t scale(size_t value, size_t numerator, size_t denominator)
{
    return (size_t)((unsigned __int128)value * numerator / max_size(denominator, 1));
}

static size_t spent_bytes(void)
{
    return kickoff_rules.spent_bytes ? kickoff_rules.spent_bytes()
                                     : __atomic_load_n(&heap.taken_bytes, __ATOMIC_RELAXED);
}

static size_t expected_work_bytes(void)
{
    return sizing_work_bytes() + scale(spent_bytes(), plan.survival_percent, 100);
}

static size_t wished_runway_bytes(void)
{
    uint64_t marking_ns = scale(expected_work_bytes() / KIB * plan.ns_per_kb, SAFETY_PERCENT,
                                kickoff_rules.marking_percent ?: 100);
    return scale(spent_bytes(), marking_ns, events_now_ns() - plan.counting_since_ns);
}

/* What may be spent between the ends of two markings. */
static size_t goal_bytes(void)
{
    size_t reserve_bytes = kickoff_rules.reserve_bytes ? kickoff_rules.reserve_bytes() : 0;
    size_t kept_bytes =
        excess(heap_summary().used_bytes,
               heap.taken_bytes + heap_nursery_bytes() - heap.eden.free_bytes - heap.survivor.free_bytes) +
        reserve_bytes;
    size_t budget_bytes = sizing_budget_bytes();
    size_t owned_bytes =
        max_size(excess(heap_summary().capacity_bytes, kept_bytes + plan.unusable_bytes) / 4 * 3,
                 excess(sizing_rules.floor_bytes, kept_bytes));
    size_t bytes = max_size(budget_bytes + min_size(wished_runway_bytes(), budget_bytes / 2), owned_bytes);
    size_t room_bytes = min_size(excess(sizing_max_bytes(), kept_bytes),
                                 max_size(excess(sizing_soft_max_bytes(), kept_bytes), budget_bytes));
    return min_size(bytes, room_bytes - room_bytes / MARGIN_DIVISOR);
}

static void attend_at(size_t bytes)
{
    __atomic_store_n(&overlap.attention_bytes, bytes, __ATOMIC_RELAXED);
}

static void note_marking_end(void)
{
    size_t done_kb = leg.is_marking ? atomic_load(&leg.done_bytes) / KIB : 0;
    if (done_kb)
        plan.ns_per_kb = (plan.ns_per_kb + atomic_load(&leg.done_ns) / done_kb + 1) / 2;
    leg.is_marking = false;
    plan.counting_since_ns = events_now_ns();
}

void kickoff_plan(void)
{
    if (!collector.policy->overlap)
        return;
    if (!plan.has_counted)
        note_marking_end();
    plan.has_counted = false;
    plan.unusable_bytes -= plan.unusable_bytes / FORGETTING_DIVISOR;
    size_t growth_bytes = excess(sizing_work_bytes(), plan.last_work_bytes);
    plan.survival_percent = max_size(min_size(scale(growth_bytes, 100, sizing_budget_bytes()), 100),
                                     100 / LEAST_SURVIVAL_DIVISOR);
    plan.last_work_bytes = sizing_work_bytes();
    attend_at(0);
}

void kickoff_note_full_heap(void)
{
    plan.unusable_bytes = max_size(plan.unusable_bytes, heap.partial_free_bytes);
}

bool kickoff_is_planned(void)
{
    return expected_work_bytes() >= kickoff_rules.least_work_bytes;
}

bool kickoff_is_due(size_t request_bytes)
{
    size_t goal = goal_bytes();
    size_t longest_bytes = goal / 3 * 2;
    /* Where the program cannot be made to pay, only starting early helps. */
    if (kickoff_rules.marking_percent)
        longest_bytes = max_size(
            longest_bytes, min_size(goal - goal / LOOKS, sizing_work_bytes() * FLOATING_BYTES_PER_WORK));
    size_t runway_bytes =
        min_size(max_size(wished_runway_bytes(), goal / SHORTEST_RUNWAY_DIVISOR), longest_bytes);
    /* A large request counts too, once there is something that a cycle could find. */
    if (heap.taken_bytes && kickoff_is_planned() &&
        spent_bytes() + min_size(request_bytes, heap.taken_bytes) + runway_bytes >= goal)
        return true;
    attend_at(heap.taken_bytes + max_size(goal / LOOKS, 1));
    return false;
}

static void begin_leg(size_t work_bytes, size_t runway_bytes)
{
    leg.work_bytes = work_bytes;
    leg.runway_bytes = max_size(runway_bytes, ATTENTION_STEP_BYTES);
    leg.spent_before_bytes = spent_bytes();
    leg.allocated_before_bytes = heap.allocated_bytes;
    atomic_store(&leg.done_bytes, 0);
    atomic_store(&leg.done_ns, 0);
}

struct concurrent_record kickoff_begin(void)
{
    size_t goal = goal_bytes();
    plan.sweep_runway_bytes = goal / MARGIN_DIVISOR;
    leg.is_marking = true;
    size_t runway_bytes = max_size(excess(goal, spent_bytes()), goal / MARGIN_DIVISOR);
    if (kickoff_rules.marking_percent)
        runway_bytes = min_size(
            runway_bytes, scale(excess(sizing_max_bytes(), sizing_work_bytes()), MOST_FLOATING_PERCENT, 100));
    begin_leg(expected_work_bytes(), runway_bytes);
    return (struct concurrent_record){.expected_work_bytes = leg.work_bytes,
                                      .runway_bytes = leg.runway_bytes};
}

void kickoff_begin_sweep(size_t work_bytes)
{
    note_marking_end();
    plan.has_counted = true;
    begin_leg(work_bytes, plan.sweep_runway_bytes);
}

void kickoff_note_work(size_t bytes, uint64_t ns)
{
    atomic_fetch_add_explicit(&leg.done_bytes, bytes, memory_order_relaxed);
    atomic_fetch_add_explicit(&leg.done_ns, ns, memory_order_relaxed);
}

static size_t spent_on_leg_bytes(void)
{
    return excess(spent_bytes(), leg.spent_before_bytes);
}

size_t kickoff_debt_bytes(void)
{
    size_t grace_bytes = background_alive() ? leg.runway_bytes / GRACE_DIVISOR : 0;
    size_t spent = spent_on_leg_bytes();
    size_t charged_bytes =
        excess(spent, grace_bytes) + excess(spent, leg.runway_bytes) * (OVERDUE_FACTOR - 1);
    size_t allocated_bytes =
        __atomic_load_n(&heap.allocated_bytes, __ATOMIC_RELAXED) - leg.allocated_before_bytes;
    size_t owed_bytes = max_size(scale(leg.work_bytes, charged_bytes, leg.runway_bytes - grace_bytes),
                                 excess(allocated_bytes, grace_bytes) / MOST_BYTES_PER_WORK);
    return excess(owed_bytes, atomic_load_explicit(&leg.done_bytes, memory_order_relaxed));
}

bool kickoff_is_overdue(void)
{
    return spent_on_leg_bytes() > leg.runway_bytes;
}
