#include "trace/precise/remark.h"

#include "heap/precise/cards.h"
#include "heap/precise/sweep.h"
#include "trace/mark_stack.h"
#include "trace/precise/loaders.h"
#include "trace/precise/remembered.h"
#include "trace/precise/scan.h"
#include "trace/precise/thread.h"
#include "trace/precise/types.h"

static bool has_just_ended;

static void switch_marking(bool is_on)
{
    marking.is_on = card_rules.are_for_marker = is_on;
    FOR_EACH_THREAD (thread)
        thread_set_barrier(thread);
}

void marking_begin(bool clears_soft)
{
    if (!card_rules.are_kept && card_rules.bypass_decks)
        cards_take_dirty(NULL, NULL);
    marking.clears_soft = clears_soft;
    marking.counts = trace.counts;
    marking.given_cards = marking.cleaned_cards = 0;
    switch_marking(true);
}

void marking_enter_pause(void)
{
    space.epoch++;
    gray_move(&marking.ready, &marking.waiting);
    FOR_EACH_THREAD (thread)
        thread->dirtied_cards = 0;
}

static void forget_all(void)
{
    marking_forget();
    has_just_ended = false;
}

void marking_abandon(void)
{
    switch_marking(false);
    if (!card_rules.are_kept)
        cards_take_dirty(NULL, NULL);
    sweep_forget_marks();
    loaders_forget_marked();
    forget_all();
}

void marking_end(void)
{
    remembered_pass_cards_to_marker();
    switch_marking(false);
    has_just_ended = true;
    if (marking.has_overflowed)
        marking_abandon();
}

static void rescan(void *leader, char *object, size_t from, size_t to)
{
    scan_part(leader, object, from, to);
}

static void hand_over_list(struct tracer *leader, const struct gray_list *list)
{
    const mark_entry *entries = list->entries.data;
    for (size_t i = 0; i < list->count; i++) {
        char *address = (char *)entry_address(entries[i]);
        marking.cleaned_cards += entry_code(entries[i]) == ENTRY_CARD;
        if (entry_code(entries[i]) == ENTRY_CARD)
            card_visit_marked(address, &leader->off_heap_object, rescan, leader);
        else if (entry_code(entries[i]) == ENTRY_RESCAN)
            scan_part(leader, address, 0, object_bytes(address));
        else if (entry_code(entries[i]))
            tracer_push(leader, entries[i]);
        else
            tracer_reach(leader, address);
    }
}

static void hand_over_counts(struct tracer *leader)
{
    const struct type_count *counts = marking.type_counts.data;
    size_t type_limit =
        min_size(marking.type_counts.capacity_bytes, leader->count_memory.capacity_bytes) / sizeof *counts;
    for (size_t type = 0; leader->counts && type < type_limit; type++) {
        leader->counts[type].objects += counts[type].objects;
        leader->counts[type].bytes += counts[type].bytes;
    }
}

void marking_hand_over(struct tracer *leader)
{
    if (!has_just_ended)
        return;
    loaders_trace_marked(leader);
    hand_over_list(leader, &marking.ready);
    hand_over_list(leader, &marking.waiting);
    hand_over_list(leader, &marking.references);
    hand_over_counts(leader);
    forget_all();
}
