#include "policy/precise/young.h"

#include "heap/pools.h"
#include "heap/precise/nursery.h"
#include "heap/precise/pretouch.h"
#include "os/resources.h"
#include "policy/headroom.h"
#include "policy/pace.h"
#include "policy/precise/forecast.h"
#include "policy/precise/steps.h"
#include "policy/sizing.h"
#include "trace/precise/thread.h"
#include "trace/precise/tracer.h"

/* The smallest nursery stays in a core's own cache. Below the first, scavenges come too often for that to
 * pay, and above the second there is little left to gain. */
#define LEAST_CACHED_BYTES (1 * MIB)
#define MOST_CACHED_BYTES (4 * MIB)
/* Room for eden, for survivors and for their next copy. */
#define SMALLEST_BYTES (4 * (size_t)MIXED_SPAN_BYTES)
/* Copying all of this takes some tens of milliseconds. */
#define DEFAULT_MOST_BYTES (256 * MIB)
/* Without a pause target. A longer scavenge is noticed, and gains little over two of this length. */
#define LONGEST_PLANNED_NS (25 * NS_PER_MS)
/* Fresh memory for a smaller promotion lengthens a pause by a few milliseconds at most. */
#define LEAST_PRETOUCHED_BYTES (8 * MIB)
/* Any program may have a nursery of this size, or this much for each running thread. A larger one must be in
 * proportion to its heap. */
#define UNEARNED_BYTES (32 * MIB)
#define UNEARNED_BYTES_PER_THREAD (8 * MIB)
/* Putting a running thread to sleep and waking it takes as long as copying this much. */
#define THREAD_WORK_BYTES (256 * KIB)

enum {
    /* The nursery is this many times a scavenge's work, so that copying costs less than allocating. */
    BYTES_PER_WORK = 24,
    /* While the work is under this share of the smallest nursery, the cache gains more than size would. */
    CACHED_WORK_DIVISOR = 8,
    /* Remembered work falls by this share at each scavenge. */
    FORGETTING_DIVISOR = 3,
    /* All of it is, if it falls to this share: a nursery that is too small soon shows, and cheaply. */
    NEW_PHASE_DIVISOR = 32,
    /* OpenJ9's figures for raising and lowering the tenure threshold. */
    FEW_SURVIVORS_PERCENT = 10,
    MANY_SURVIVORS_PERCENT = 30,
    /* If this much survives a nursery that cannot grow, the program is building something that lasts. */
    LASTING_PERCENT = 75,
    /* One of the two survivor spaces, as shares of the nursery. */
    LEAST_RESERVE_DIVISOR = 10,
    MOST_RESERVE_DIVISOR = 4,
    /* A nursery that the tenured space has squeezed to this share of the wish is worth a global cycle. */
    SQUEEZED_DIVISOR = 4,
    /* A frugal nursery's share of a large tenured space. */
    FRUGAL_DIVISOR = 16,
    /* A hurried one's share of the most that it could have. */
    HURRIED_DIVISOR = 4,
    /* Under a pause target, memory is ready for so many: the survivor space and evacuation need some too. */
    PRETOUCHED_PROMOTIONS = 3,
};

struct young_rules young_rules;

static struct {
    const struct options *chosen; /* by the user, without defaults */

    /* The most of recent scavenges. */
    size_t work_bytes;
    size_t promotion_bytes;

    /* When the last scavenge began. */
    size_t allocated_bytes; /* in eden */
    size_t taken_bytes;     /* of the tenured space */
    size_t stopped_threads; /* the blocked ones aside */

    /* When it ended. */
    size_t copied_bytes;
    bool is_building; /* so the next survivors skip the survivor space */
    bool ran_out_of_room;

    /* Of the scavenges since the last global cycle. */
    size_t allocated_since_global_bytes;
    size_t tenured_since_global_bytes;

    bool has_made_way; /* for a large object, when it was last filled */
} young;

static size_t whole_spans(size_t bytes)
{
    return round_down(bytes, MIXED_SPAN_BYTES);
}

void young_set_limits(void)
{
    const struct options *chosen = young.chosen;
    size_t least_bytes = chosen->min_nursery_bytes ?: chosen->nursery_bytes;
    size_t most_bytes = chosen->max_nursery_bytes ?: chosen->nursery_bytes;
    size_t share_bytes = sizing_max_bytes() / ((chosen->new_ratio ?: 1) + 1);
    if (!most_bytes)
        most_bytes = max_size(min_size(share_bytes, DEFAULT_MOST_BYTES), least_bytes);
    else if (chosen->new_ratio)
        most_bytes = max_size(min_size(share_bytes, most_bytes), least_bytes);
    if (!least_bytes)
        least_bytes =
            min_size(max_size(os_core_cache_bytes() / 4 * 3, LEAST_CACHED_BYTES), MOST_CACHED_BYTES);
    pools.most_nursery_bytes = precise_options.max_nursery_bytes =
        max_size(whole_spans(most_bytes), SMALLEST_BYTES);
    precise_options.min_nursery_bytes =
        min_size(max_size(whole_spans(least_bytes), SMALLEST_BYTES), pools.most_nursery_bytes);
}

static size_t earned_bytes(void)
{
    size_t tenured_bytes = heap_tenured_bytes();
    size_t threads_bytes = young.stopped_threads * UNEARNED_BYTES_PER_THREAD;
    size_t bytes = max_size(tenured_bytes / 2, max_size(UNEARNED_BYTES, threads_bytes));
    if (!young_rules.is_frugal)
        return bytes;
    /* Up to its floor, the heap has the memory anyway. */
    return max_size(max_size(tenured_bytes / FRUGAL_DIVISOR, max_size(UNEARNED_BYTES / 2, threads_bytes)),
                    min_size(bytes, excess(sizing_rules.floor_bytes, tenured_bytes)));
}

static size_t most_bytes_now(void)
{
    size_t bytes = precise_options.max_nursery_bytes;
    if (young.chosen->new_ratio)
        bytes = min_size(bytes, heap_summary().capacity_bytes / (young.chosen->new_ratio + 1));
    else if (!young.chosen->max_nursery_bytes && !young.chosen->nursery_bytes)
        bytes = min_size(bytes, earned_bytes());
    if (precise_options.pause_target_ns)
        bytes = min_size(bytes, forecast_young_bytes(precise_options.pause_target_ns / 100 *
                                                     (PLANNED_PERCENT - young_rules.old_percent)));
    else if (!young.chosen->max_nursery_bytes && !young.chosen->nursery_bytes && bytes > UNEARNED_BYTES)
        bytes = min_size(bytes, max_size(forecast_young_bytes(LONGEST_PLANNED_NS), UNEARNED_BYTES));
    return max_size(bytes, precise_options.min_nursery_bytes);
}

static size_t wished_bytes(void)
{
    size_t least_bytes = precise_options.min_nursery_bytes;
    size_t bytes = young.work_bytes < least_bytes / CACHED_WORK_DIVISOR ? least_bytes
                                                                        : young.work_bytes * BYTES_PER_WORK;
    size_t most_bytes = most_bytes_now() / (young_rules.is_hurried ? HURRIED_DIVISOR : 1);
    return max_size(min_size(pace_stretch(bytes), most_bytes), least_bytes);
}

/* A cycle that a large object has caused makes way for it. */
static size_t awaited_bytes(void)
{
    size_t wanted_bytes = current_mutator ? precise_self()->wanted_bytes : 0;
    return wanted_bytes > LGC_LARGEST_INLINE_BYTES ? off_heap_footprint(wanted_bytes) : 0;
}

/* What a limit on the heap leaves for the nursery and for promotion. */
static size_t room_below(size_t limit_bytes)
{
    return excess(limit_bytes, heap_tenured_bytes() + block_counts.held_back * BLOCK_BYTES + awaited_bytes());
}

static void fill_nursery(size_t bytes)
{
    headroom_review(heap_tenured_bytes() + bytes);
    /* Under the soft maximum there is room to promote all of it, and under the hard one half. The smallest
     * nursery may pass the former. */
    size_t hard_room_bytes = room_below(sizing_max_bytes());
    size_t room_bytes = max_size(min_size(room_below(sizing_soft_max_bytes()) / 2, hard_room_bytes / 3 * 2),
                                 min_size(precise_options.min_nursery_bytes, hard_room_bytes / 4 * 3));
    bytes = whole_spans(min_size(bytes, room_bytes));
    size_t reserve_bytes =
        min_size(max_size(young.copied_bytes, bytes / LEAST_RESERVE_DIVISOR), bytes / MOST_RESERVE_DIVISOR);
    if (young.is_building)
        reserve_bytes = 0;
    young.has_made_way = awaited_bytes() != 0;
    mixed.may_grow = true;
    nursery_fill(
        (struct nursery_size){.total_bytes = bytes,
                              .reserve_bytes = max_size(whole_spans(reserve_bytes), MIXED_SPAN_BYTES),
                              .most_survivor_bytes = young.is_building ? 0 : bytes / 2,
                              .most_total_bytes = min_size(most_bytes_now(), room_bytes)});
    mixed.may_grow = false;
    if (block_counts.used * BLOCK_BYTES <= sizing_soft_max_bytes())
        sizing_apply_soft_max();
    else
        sizing_apply_limits();
    if (precise_options.pause_target_ns)
        pretouch_plan(young.promotion_bytes * PRETOUCHED_PROMOTIONS);
    else
        pretouch_plan(young.promotion_bytes < LEAST_PRETOUCHED_BYTES ? 0 : young.promotion_bytes);
}

void young_init(const struct options *chosen)
{
    young.chosen = chosen;
    collector.tenure_threshold = precise_options.initial_tenure;
    young_set_limits();
    fill_nursery(precise_options.min_nursery_bytes);
}

bool young_can_be_renewed(void)
{
    return heap.eden.total_bytes || young.has_made_way;
}

size_t young_expected_work_bytes(void)
{
    return young.work_bytes;
}

bool young_lacks_tenured_room(void)
{
    bool is_squeezed = heap_nursery_bytes() < precise_options.min_nursery_bytes / 2 && heap.taken_bytes;
    return young.ran_out_of_room || is_squeezed || young_tenured_room_bytes() < young.promotion_bytes;
}

bool young_has_spent_budget(bool is_requested)
{
    if (is_requested && young.tenured_since_global_bytes < UNEARNED_BYTES)
        return false;
    /* With poison, each nursery is taken before the last is given up. */
    size_t nursery_bytes =
        max_size(heap_nursery_bytes() << heap_settings.poison, wished_bytes() / SQUEEZED_DIVISOR);
    return !sizing_has_paid_for(heap_tenured_bytes() + nursery_bytes +
                                max_size(young.promotion_bytes, MIXED_SPAN_BYTES)) &&
           sizing_budget_is_spent();
}

bool young_has_earned_global(void)
{
    return young.allocated_since_global_bytes + heap.eden.total_bytes >= heap_tenured_bytes();
}

size_t young_occupied_bytes(void)
{
    return heap_nursery_bytes() - heap.eden.free_bytes - heap.survivor.free_bytes;
}

size_t young_promotion_bytes(void)
{
    return young.promotion_bytes;
}

size_t young_tenured_room_bytes(void)
{
    return excess(room_below(sizing_max_bytes()), heap_nursery_bytes()) + heap.partial_free_bytes;
}

void young_note_allocation(void)
{
    young.allocated_bytes = heap.eden.total_bytes - heap.eden.free_bytes;
    young.stopped_threads = 0;
    FOR_EACH_MUTATOR (mutator)
        young.stopped_threads += atomic_load(&mutator->state) == MUTATOR_STOPPED;
    young.taken_bytes = heap.taken_bytes;
    young.allocated_since_global_bytes += young.allocated_bytes;
}

/* Dirty cards count with the survivors, since each stays dirty for as long as its target is young. */
static void adapt_tenure_threshold(size_t work_bytes)
{
    size_t percent = work_bytes * 100 / max_size(young.allocated_bytes, 1);
    if (percent < FEW_SURVIVORS_PERCENT && collector.tenure_threshold < precise_options.max_tenure)
        collector.tenure_threshold++;
    else if (percent > MANY_SURVIVORS_PERCENT && collector.tenure_threshold > 1)
        collector.tenure_threshold--;
}

static size_t remember(size_t earlier_bytes, size_t bytes)
{
    return max_size(bytes, earlier_bytes - earlier_bytes / FORGETTING_DIVISOR);
}

void young_adapt_to_scavenge(const struct cycle *cycle)
{
    size_t survivor_bytes = cycle->record.copied_bytes + cycle->record.promoted_bytes;
    /* One that was asked for long before eden was full says nothing of how long objects live. */
    if (young.allocated_bytes >= heap_nursery_bytes() / MOST_RESERVE_DIVISOR)
        adapt_tenure_threshold(survivor_bytes + cycle->marker->root_bytes);
    /* What has only been promoted from the survivor space is done with. */
    size_t recurring_bytes = max_size(cycle->record.copied_bytes, excess(survivor_bytes, young.copied_bytes));
    size_t work_bytes = recurring_bytes + cycle->kept_bytes + cycle->marker->root_bytes +
                        young.stopped_threads * THREAD_WORK_BYTES;
    bool is_new_phase = work_bytes < young.work_bytes / NEW_PHASE_DIVISOR;
    young.work_bytes = is_new_phase ? work_bytes : remember(young.work_bytes, work_bytes);
    young.promotion_bytes = remember(young.promotion_bytes, cycle->record.promoted_bytes);
    young.tenured_since_global_bytes += excess(heap.taken_bytes, young.taken_bytes);
    young.copied_bytes = cycle->record.copied_bytes;
    young.is_building = young.allocated_bytes >= most_bytes_now() / 2 &&
                        recurring_bytes * 100 > young.allocated_bytes * LASTING_PERCENT;
    young.ran_out_of_room = trace.ran_out_of_room;
    fill_nursery(wished_bytes());
}

void young_adapt_to_global(const struct cycle *cycle)
{
    if (cause_releases(cycle->order.cause))
        young.work_bytes = 0;
    young.promotion_bytes /= 2;
    young.allocated_since_global_bytes = young.tenured_since_global_bytes = 0;
    young.ran_out_of_room = false;
    fill_nursery(cause_releases(cycle->order.cause) ? precise_options.min_nursery_bytes : wished_bytes());
}

void young_note_room(void)
{
    young.ran_out_of_room = false;
}

size_t young_spent_bytes(void)
{
    size_t eden_kb = heap.eden.total_bytes / KIB;
    return LOAD_RELAXED(heap.taken_bytes) + young.promotion_bytes / max_size(eden_kb, 1) *
                                                excess(eden_kb, LOAD_RELAXED(heap.eden.free_bytes) / KIB);
}

size_t young_reserve_bytes(void)
{
    return heap_nursery_bytes() + young.promotion_bytes;
}
