#include "policy/sizing.h"

#include "heap/heap.h"
#include "policy/headroom.h"
#include "policy/oversize.h"
#include "policy/pace.h"
#include "trace/finalizers.h"
#include "trace/links.h"

/* What Boehm's clients see at first, and count from when they ask for more. */
#define INITIAL_CAPACITY_BYTES (64 * KIB)
/* The work of a cycle is unknown until there has been one. This is a typical program's static data. */
#define INITIAL_WORK_BYTES (512 * KIB)
/* The budget is LINEAR_PERCENT of the work, plus the geometric mean of the work and BALANCE_BYTES. */
#define BALANCE_BYTES (2 * MIB)
#define SMALLEST_BUDGET_BYTES (256 * KIB)

enum {
    LINEAR_PERCENT = 55,
    /* Over a soft maximum, the budget is this share of the usual one. */
    TIGHT_BUDGET_DIVISOR = 8,
    /* A full heap with less than this share of its budget left is not grown for the rest. */
    NEGLIGIBLE_BUDGET_DIVISOR = 8,
    /* The heap grows in steps of this share of the budget, so that each step is decided afresh. */
    GROWTH_STEP_DIVISOR = 4,
    /* A heap this many times the size that the rule wants is too large. */
    OVERSIZE_FACTOR = 2,
    DEFAULT_SHRINK_PATIENCE = 3,
    /* Weak tables may grow by this share of the heap before they bring a cycle forward. */
    WEAK_GROWTH_DIVISOR = 16,
    /* Fewer finalizers than this cannot exhaust anything, such as file descriptors. */
    MANY_FINALIZERS = 500,
    /* Marking this much takes about as long as a finalizer that makes a system call. */
    WORK_BYTES_PER_FINALIZER = 1024,
};

struct sizing_rules sizing_rules = {.space_divisor = NEUTRAL_SPACE_DIVISOR,
                                    .bytes_per_finalizer = DEFAULT_BYTES_PER_FINALIZER,
                                    .shrink_patience = DEFAULT_SHRINK_PATIENCE};

static struct {
    size_t work_bytes;
    size_t live_bytes;
    size_t unjudged_bytes;
    size_t weak_table_bytes;
    size_t announced_blocks;
    bool has_shrunk;
} history = {.work_bytes = INITIAL_WORK_BYTES};

static size_t capacity_bytes(void)
{
    return block_counts.capacity * BLOCK_BYTES;
}

static size_t or_unlimited(size_t limit_bytes)
{
    return limit_bytes ? limit_bytes : SIZE_MAX;
}

size_t sizing_max_bytes(void)
{
    return min_size(space.largest_bytes, min_size(or_unlimited(sizing_rules.user_max_bytes),
                                                  or_unlimited(sizing_rules.program_max_bytes)));
}

size_t sizing_soft_max_bytes(void)
{
    return min_size(or_unlimited(sizing_rules.soft_max_bytes), headroom_bytes());
}

static size_t floor_bytes(void)
{
    return min_size(sizing_rules.floor_bytes, sizing_soft_max_bytes());
}

/* Nothing is decided until the heap is full, so near the system's limit it reaches its floor in steps. */
static size_t least_capacity_bytes(void)
{
    return max_size(min_size(floor_bytes(), headroom_bytes() / 2), capacity_bytes());
}

static size_t square_root(size_t value)
{
    size_t root = 0;
    for (size_t bit = (size_t)1 << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= value)
            root |= bit;
    return root;
}

size_t sizing_weak_table_bytes(void)
{
    return address_map_bytes(&short_links) + address_map_bytes(&long_links) +
           address_map_bytes(&finalizers.registered);
}

static bool finalizers_are_dense(void)
{
    return finalizers.added > MANY_FINALIZERS &&
           heap.taken_bytes / finalizers.added < sizing_rules.bytes_per_finalizer;
}

static size_t usual_budget_bytes(void)
{
    size_t work = history.work_bytes;
    size_t budget = work / 100 * LINEAR_PERCENT + square_root(work / KIB * (BALANCE_BYTES / KIB)) * KIB;
    return pace_stretch(budget * NEUTRAL_SPACE_DIVISOR / max_size(sizing_rules.space_divisor, 1));
}

static size_t tight_budget_bytes(void)
{
    size_t least_bytes = min_size(sizing_rules.least_budget_bytes, space.largest_bytes);
    return max_size(usual_budget_bytes() / TIGHT_BUDGET_DIVISOR,
                    max_size(least_bytes, SMALLEST_BUDGET_BYTES));
}

/* How much may be allocated between the last cycle and the next. */
size_t sizing_budget_bytes(void)
{
    size_t room_bytes = sizing_rules.frugal ? 0 : excess(sizing_soft_max_bytes(), history.live_bytes);
    return max_size(min_size(usual_budget_bytes(), room_bytes), tight_budget_bytes());
}

size_t sizing_work_bytes(void)
{
    return history.work_bytes;
}

/* Weak tables lie outside the heap, but only a cycle empties them. */
size_t sizing_spent_bytes(void)
{
    return heap.taken_bytes + excess(sizing_weak_table_bytes(), history.weak_table_bytes);
}

static void set_capacity(size_t bytes)
{
    heap_lock();
    size_t old_blocks = block_counts.capacity;
    blocks_set_capacity(min_size(bytes, sizing_max_bytes()) / BLOCK_BYTES);
    block_counts.most_resident = min_size(sizing_max_bytes(), sizing_soft_max_bytes()) / BLOCK_BYTES;
    block_counts.most_usable = sizing_max_bytes() / BLOCK_BYTES;
    struct resize_record resize = {history.announced_blocks * BLOCK_BYTES, heap_summary()};
    history.announced_blocks = block_counts.capacity;
    history.has_shrunk |= block_counts.capacity < old_blocks;
    heap_unlock();
    if (resize.heap.capacity_bytes != resize.old_bytes)
        events_emit((struct event){.type = EVENT_HEAP_RESIZED, .resize = resize});
}

/* The rest of a huge page is in memory anyway, but the soft maximum comes first. */
static size_t rounded_capacity(size_t bytes)
{
    return max_size(round_up(bytes, BLOCK_BYTES),
                    min_size(space_round_capacity(bytes), sizing_soft_max_bytes()));
}

void sizing_init(void)
{
    set_capacity(INITIAL_CAPACITY_BYTES);
}

void sizing_apply_limits(void)
{
    set_capacity(capacity_bytes());
}

void sizing_apply_soft_max(void)
{
    set_capacity(min_size(capacity_bytes(), sizing_soft_max_bytes()));
    sizing_release_surplus();
}

bool sizing_has_paid_for(size_t bytes)
{
    return bytes <= max_size(min_size(capacity_bytes(), sizing_soft_max_bytes()), floor_bytes());
}

/* Enough new ones to pay for a cycle, and to have doubled their number. */
static bool finalizers_are_due(void)
{
    return finalizers_are_dense() && finalizers.added >= history.work_bytes / WORK_BYTES_PER_FINALIZER &&
           finalizers.added >= finalizers.registered.count / 2;
}

bool sizing_budget_is_spent(void)
{
    return sizing_spent_bytes() >= sizing_budget_bytes() || finalizers_are_due();
}

bool sizing_weak_tables_want_cycle(void)
{
    size_t growth_bytes = excess(sizing_weak_table_bytes(), history.weak_table_bytes);
    return finalizers_are_due() || (growth_bytes >= capacity_bytes() / WEAK_GROWTH_DIVISOR &&
                                    capacity_bytes() > floor_bytes() && sizing_budget_is_spent());
}

bool sizing_prefers_cycle(size_t request_bytes)
{
    size_t needed_bytes = block_counts.used * BLOCK_BYTES + request_bytes;
    headroom_review(needed_bytes);
    if (needed_bytes <= floor_bytes())
        return false;
    size_t budget = sizing_budget_bytes();
    if (needed_bytes > sizing_soft_max_bytes() &&
        heap.taken_bytes + history.unjudged_bytes + request_bytes >= tight_budget_bytes() &&
        capacity_bytes() <= sizing_soft_max_bytes())
        return true;
    /* A large request counts too, once there is something that a cycle could find. */
    return sizing_spent_bytes() + min_size(request_bytes, heap.taken_bytes) >=
           budget - budget / NEGLIGIBLE_BUDGET_DIVISOR;
}

/* The capacity that the request needs, with its addresses mapped; 0 if it cannot be had. */
static size_t map_room_for(size_t request_bytes)
{
    size_t blocks = block_counts.used + blocks_for(request_bytes);
    bool is_apart = sizing_rules.off_heap_from_bytes && request_bytes >= sizing_rules.off_heap_from_bytes;
    bool has_room =
        blocks_are_allowed(blocks_for(request_bytes)) &&
        ((is_apart && os_can_map(request_bytes)) || blocks_map(blocks - large_area.off_heap_blocks));
    return has_room ? blocks * BLOCK_BYTES : 0;
}

bool sizing_grow(size_t request_bytes)
{
    heap_lock();
    size_t needed_bytes = map_room_for(request_bytes);
    heap_unlock();
    if (!needed_bytes)
        return false;
    headroom_review(needed_bytes);
    oversize_note_growth();
    size_t budget = sizing_budget_bytes();
    size_t unspent_bytes =
        excess(budget - budget / NEGLIGIBLE_BUDGET_DIVISOR, sizing_spent_bytes() + request_bytes);
    size_t wanted_bytes = needed_bytes + min_size(budget / GROWTH_STEP_DIVISOR, unspent_bytes);
    if (needed_bytes <= sizing_soft_max_bytes())
        wanted_bytes = min_size(wanted_bytes, sizing_soft_max_bytes());
    set_capacity(max_size(rounded_capacity(wanted_bytes), least_capacity_bytes()));
    return true;
}

bool sizing_grow_unlocked(size_t request_bytes)
{
    heap_lock();
    size_t needed_bytes = map_room_for(request_bytes);
    if (needed_bytes) {
        size_t wanted_bytes = space_round_capacity(needed_bytes + needed_bytes / GROWTH_STEP_DIVISOR);
        blocks_set_capacity(max_size(min_size(wanted_bytes, sizing_max_bytes()), capacity_bytes()) /
                            BLOCK_BYTES);
    }
    heap_unlock();
    return needed_bytes != 0;
}

bool sizing_raise_floor(size_t bytes)
{
    if (bytes > sizing_max_bytes())
        return false;
    bytes = round_up(bytes, BLOCK_BYTES);
    heap_lock();
    bool mapped = blocks_map(bytes / BLOCK_BYTES);
    heap_unlock();
    if (!mapped)
        return false;
    headroom_review(bytes);
    sizing_rules.floor_bytes = max_size(sizing_rules.floor_bytes, bytes);
    set_capacity(least_capacity_bytes());
    return true;
}

void sizing_after_cycle(struct cycle_outcome outcome)
{
    history.work_bytes = outcome.work_bytes + sizing_weak_table_bytes();
    history.weak_table_bytes = sizing_weak_table_bytes();
    history.unjudged_bytes = outcome.unjudged_bytes;
    /* A nursery is empty now, but needs its room as much as survivors do. */
    history.live_bytes = heap_summary().used_bytes + heap_nursery_bytes();
    if (sizing_rules.later_floor_bytes)
        sizing_rules.floor_bytes = sizing_rules.later_floor_bytes;
    sizing_rules.later_floor_bytes = 0;
    size_t wanted_bytes = history.live_bytes + sizing_budget_bytes();
    size_t bytes = capacity_bytes();
    size_t enough_bytes =
        oversize_review(max_size(wanted_bytes * OVERSIZE_FACTOR, floor_bytes()), outcome.requested);
    if (enough_bytes < bytes)
        bytes = min_size(rounded_capacity(enough_bytes), bytes);
    bytes = min_size(bytes, max_size(sizing_soft_max_bytes(), wanted_bytes));
    if (outcome.release && sizing_rules.shrink_patience) {
        bytes = min_size(bytes, INITIAL_CAPACITY_BYTES);
        history.has_shrunk = true;
    }
    set_capacity(bytes);
}

void sizing_release_surplus(void)
{
    if (!history.has_shrunk)
        return;
    history.has_shrunk = false;
    heap_lock();
    blocks_release_down_to(block_counts.capacity);
    heap_unlock();
}
