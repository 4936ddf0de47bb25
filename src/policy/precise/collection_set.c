#include "policy/precise/collection_set.h"

#include "heap/precise/lazy_sweep.h"
#include "policy/precise/forecast.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "trace/precise/incoming.h"
#include "trace/precise/rebuild.h"
#include "trace/precise/thread.h"

enum {
    /* A fuller span costs more than three bytes of copying for each that it frees. */
    MOST_LIVE_BYTES = MIXED_SPAN_BYTES / 4 * 3,
    /* Rebuilding reads every old object, which a smaller gain than this share of them does not repay. */
    LEAST_GAIN_DIVISOR = 32,
    /* Scanning a card that is not in the cache takes as long as copying this much. */
    CARD_WORK_BYTES = 128,

    /* Of the pause target. The nursery leaves this much while there are candidates, and they get it
     * whatever that takes. */
    OLD_PERCENT = 30,
    /* For copying one batch, which leaves room for many cards. */
    BATCH_PERCENT = 6,
};

static enum {
    STAGE_IDLE,
    STAGE_SWEPT,
    STAGE_REBUILDING,
    STAGE_EMPTYING,
} stage;

static uint64_t share_ns(unsigned percent)
{
    return precise_options.pause_target_ns / 100 * percent;
}

static void release(size_t batch)
{
    regions_release(batch);
    incoming_forget(batch);
}

void collection_set_drop_candidates(void)
{
    FOR_EACH_BATCH (batch, regions.candidates)
        release(batch);
    stage = STAGE_IDLE;
    young_rules.is_hurried = false;
}

void collection_set_note_sweep(struct cycle *cycle)
{
    bool may_move =
        precise_options.compact != COMPACT_NEVER && cycle->order.cause != CAUSE_EXPLICIT_NO_COMPACTION;
    stage = may_move ? STAGE_SWEPT : STAGE_IDLE;
}

static size_t withheld_bytes(void)
{
    size_t bytes = 0;
    FOR_EACH_BATCH (batch, regions.candidates)
        bytes += batch_free_bytes(&regions.batches[batch]);
    return bytes;
}

/* For promotion and for old objects. */
static size_t room_bytes(void)
{
    return excess(young_tenured_room_bytes(), withheld_bytes());
}

/* The last are the fullest. */
void collection_set_leave_room(void)
{
    while (regions.candidates && room_bytes() < young_promotion_bytes() / 2 * 3)
        release(BATCH_LIMIT - 1 - (size_t)__builtin_clzll(regions.candidates));
}

size_t collection_set_eden_regions(void)
{
    return round_up(heap.eden.total_bytes - heap.eden.free_bytes, MIXED_SPAN_BYTES) / MIXED_SPAN_BYTES;
}

static void choose_candidates(void)
{
    size_t tenured_bytes = excess(mixed.spans * MIXED_SPAN_BYTES, heap_nursery_bytes());
    regions_choose((struct candidate_rules){
        .most_span_bytes = MOST_LIVE_BYTES,
        .most_batch_bytes = forecast_old_bytes(share_ns(BATCH_PERCENT)),
        .least_gain_bytes = max_size(tenured_bytes / LEAST_GAIN_DIVISOR, MIXED_SPAN_BYTES)});
    collection_set_leave_room();
    rebuild_begin();
    stage = STAGE_REBUILDING;
}

static size_t work_bytes(size_t batch)
{
    return regions.batches[batch].live_bytes + incoming_cards(batch) * CARD_WORK_BYTES;
}

/* So many fields refer into these that no pause could empty them. */
static void release_popular(void)
{
    size_t most_bytes = max_size(forecast_old_bytes(share_ns(PLANNED_PERCENT)), MIXED_SPAN_BYTES);
    FOR_EACH_BATCH (batch, regions.candidates)
        if (incoming_cards(batch) > most_bytes / CARD_WORK_BYTES)
            release(batch);
}

/* The one that frees the most for its work. */
static size_t best_batch(void)
{
    size_t best = 0;
    double best_yield = 0;
    FOR_EACH_BATCH (batch, regions.candidates) {
        double yield = (double)batch_free_bytes(&regions.batches[batch]) / (double)(work_bytes(batch) + 1);
        if (yield > best_yield) {
            best = batch;
            best_yield = yield;
        }
    }
    return best;
}

/* With its whole share of the pause, it takes one batch even if that needs more. */
static size_t condemn_best(uint64_t ns, bool has_whole_share)
{
    size_t room = excess(room_bytes(), young_promotion_bytes()) + block_counts.held_back * BLOCK_BYTES;
    size_t total_bytes = 0;
    release_popular();
    while (regions.candidates) {
        size_t batch = best_batch();
        size_t bytes = total_bytes + work_bytes(batch);
        bool has_time = forecast_old_ns(bytes) <= ns || (has_whole_share && !regions.condemned);
        if (!has_time || regions.batches[batch].live_bytes > room)
            break;
        total_bytes = bytes;
        room -= regions.batches[batch].live_bytes;
        incoming_dirty_cards(batch);
        regions_condemn(batch);
        incoming_forget(batch);
    }
    return total_bytes;
}

static void prepare_candidates(struct cycle *cycle, uint64_t end_ns)
{
    if (stage == STAGE_SWEPT)
        choose_candidates();
    if (!regions.candidates)
        return;
    cycle_begin_phase(cycle, PHASE_CARDS);
    /* Under stress the program is to run in the middle of everything, whatever the clock says. */
    bool is_stress = cycle->order.cause == CAUSE_STRESS;
    for (size_t steps = 1; stage == STAGE_REBUILDING; steps++) {
        if (!rebuild_step())
            stage = STAGE_EMPTYING;
        if (is_stress ? steps >= mixed.spans : os_now_ns() >= end_ns)
            break;
    }
    cycle_end_phase(cycle, PHASE_CARDS);
}

size_t collection_set_condemn_old(struct cycle *cycle)
{
    if (stage != STAGE_SWEPT && !regions.candidates)
        return 0;
    uint64_t taken_ns =
        events_now_ns() - cycle->record.last_pause_start_ns + forecast_young_ns(young_occupied_bytes());
    uint64_t end_ns =
        os_now_ns() + max_size(excess(share_ns(PLANNED_PERCENT), taken_ns), share_ns(OLD_PERCENT));
    bool has_whole_share = stage == STAGE_EMPTYING;
    if (!has_whole_share)
        prepare_candidates(cycle, end_ns);
    if (stage != STAGE_EMPTYING || threads_forbid_moving())
        return 0;
    return condemn_best(cycle->order.cause == CAUSE_STRESS ? 0 : excess(end_ns, os_now_ns()),
                        has_whole_share);
}

/* A sweep that is under way may yield candidates by then. */
void collection_set_share_pause(void)
{
    young_rules.old_percent = regions.candidates || lazy_sweep_is_open ? OLD_PERCENT : 0;
    young_rules.is_hurried = withheld_bytes() > (block_counts.capacity - block_counts.used) * BLOCK_BYTES / 2;
}
