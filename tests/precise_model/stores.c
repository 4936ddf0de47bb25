#include "stores.h"

#include "run.h"

#include <string.h>

enum {
    /* Several cards' worth. */
    LONGEST_RANGE = 300
};

void store_plainly(struct value holder, size_t index, struct value value)
{
    *node_slot(holder.node, object_of(holder), index) = value.word;
    holder.node->edges[index] = edge_of(value);
}

static void store_while_running(struct island *island, struct value continuation, size_t index,
                                struct value value)
{
    void *caller = lgc_continuation_current(island->thread);
    lgc_continuation_switch(island->thread, object_of(continuation), NULL, NULL);
    store_plainly(continuation, index, value);
    lgc_continuation_switch(island->thread, caller, NULL, NULL);
}

void store(struct island *island, struct value holder, size_t index, struct value value)
{
    struct node *node = holder.node;
    void *object = object_of(holder);
    if (node->shape->form == EPHEMERON) {
        barrier_set_value(island, object, value.word);
        index = EPHEMERON_VALUE;
    } else if (node->shape->form == CONTINUATION && !node->outside->is_on_stack &&
               (index >= node->outside->traced_count || one_in(&island->dice, 2))) {
        store_while_running(island, holder, index, value);
    } else if (node->outside) {
        barrier_store(island, node->shape->form == CONTINUATION ? BARRIER_SUSPENDED : BARRIER_OUTSIDE, object,
                      node_slot(node, object, index), value.word);
    } else {
        barrier_store(island, barrier_for_field(island), object, node_slot(node, object, index), value.word);
    }
    node->edges[index] = edge_of(value);
}

static bool takes_stores(const struct node *node)
{
    return node && node->edge_count > 0 && node->shape->form != WEAK && node->shape->form != SOFT;
}

void attach(struct island *island, struct value value)
{
    struct value holder = one_in(&island->dice, 4) ? NO_VALUE : pick_object(island);
    if (takes_stores(holder.node))
        store(island, holder, below(&island->dice, holder.node->edge_count), value);
    else
        root_set(island, random_root(island), value);
}

void step_link(struct island *island)
{
    attach(island, pick_value(island));
}

/* Often it was the only reference. */
void step_move(struct island *island)
{
    struct value holder = pick_object(island);
    if (!takes_stores(holder.node))
        return;
    size_t index =
        is_reference(holder.node->shape) ? EPHEMERON_VALUE : below(&island->dice, holder.node->edge_count);
    struct value value = child_of(island, holder, index);
    store(island, holder, index, NO_VALUE);
    attach(island, value);
}

struct range {
    struct value holder;
    size_t first;
    size_t count;
};

static struct range range_in(struct island *island, struct value vector)
{
    size_t fields = vector.node->shape->fixed.field_count;
    size_t first = fields + below(&island->dice, vector.node->edge_count - fields);
    size_t room = vector.node->edge_count - first;
    return (struct range){vector, first,
                          below(&island->dice, 1 + (room < LONGEST_RANGE ? room : LONGEST_RANGE))};
}

static bool pick_range(struct island *island, struct range *range)
{
    for (int attempt = 0; attempt < 8; attempt++) {
        struct value value = pick_object(island);
        if (value.node && is_vector(value.node->shape) &&
            value.node->edge_count > value.node->shape->fixed.field_count) {
            *range = range_in(island, value);
            return true;
        }
    }
    return false;
}

static void **first_slot(struct range range)
{
    return node_slot(range.holder.node, object_of(range.holder), range.first);
}

void step_copy(struct island *island)
{
    struct range to, from;
    if (!pick_range(island, &to))
        return;
    if (one_in(&island->dice, 3) || !pick_range(island, &from))
        from = range_in(island, to.holder);
    size_t count = to.count < from.count ? to.count : from.count;
    lgc_copy(island->thread, object_of(to.holder), first_slot(to), first_slot(from), count);
    memmove(&to.holder.node->edges[to.first], &from.holder.node->edges[from.first],
            count * sizeof(struct edge));
}

void step_fill(struct island *island)
{
    struct range range;
    if (!pick_range(island, &range))
        return;
    struct value value = pick_value(island);
    lgc_fill(island->thread, object_of(range.holder), first_slot(range), value.word, range.count);
    for (size_t i = 0; i < range.count; i++)
        range.holder.node->edges[range.first + i] = edge_of(value);
}

void step_tag(struct island *island)
{
    struct value value = pick_object(island);
    if (!value.node)
        return;
    value.node->tag = roll(&island->dice);
    lgc_set_tag(object_of(value), value.node->tag);
}

void step_hash(struct island *island)
{
    struct value value = pick_object(island);
    if (!value.node || value.node->is_hashed)
        return;
    value.node->hash = lgc_hash(island->thread, object_of(value));
    value.node->is_hashed = true;
}

void step_register(struct island *island)
{
    struct value value = pick_object(island);
    if (!value.node || !is_labelled(value.node->shape) || island->registered_count == MOST_REGISTERED)
        return;
    REQUIRE(lgc_queue_register(island->thread, island->queue, object_of(value)), "no registration");
    if (value.node->registrations++ == 0)
        island->registered[island->registered_count++] = value.node;
}
