#include "island.h"

#include "run.h"

enum {
    LONGEST_WALK = 8,
    /* A pin or a conservative root holds its neighbours too, so many would leave nothing to move. */
    MOST_HOLDING_ROOTS = 4,
    DEPOT_PINS = 2,
};

static void **add_roots(struct island *island, enum root_kind kind, size_t count, void **slots)
{
    for (size_t i = 0; i < count; i++)
        island->roots[island->root_count++] = (struct root){.kind = kind, .slot = &slots[i]};
    return slots;
}

static void **add_new_roots(struct island *island, enum root_kind kind, size_t count)
{
    return add_roots(island, kind, count, shadow_memory(count * sizeof(void *)));
}

static void add_precise_roots(struct island *island, lgc_thread *thread, size_t share, size_t pins)
{
    REQUIRE(lgc_roots_add_slots(thread, "slots", add_new_roots(island, ROOT_SLOT, share), share), "no slots");

    struct outside *visited = shadow_memory(sizeof *visited + share * sizeof(void *));
    visited->traced_count = share;
    add_roots(island, ROOT_SLOT, share, visited->values);
    REQUIRE(lgc_roots_add_callback(thread, "callback", trace_outside, visited), "no callback");

    for (size_t i = 0; i < share; i++)
        island->roots[island->root_count++] = (struct root){.kind = ROOT_HANDLE};
    add_new_roots(island, ROOT_PIN, pins);
}

struct island *island_new(lgc_thread *thread, uint64_t number)
{
    struct island *island = shadow_memory(sizeof *island);
    pthread_mutex_init(&island->lock, NULL);
    island->dice = dice_for(settings.seed, 1 + number);
    island->last_id = number << 32;
    island->roots = shadow_memory((DEPOT_ROOTS + settings.roots + 2 * MOST_HOLDING_ROOTS + MOST_LOCAL_ROOTS) *
                                  sizeof(struct root));
    island->queue = lgc_queue_new(thread);
    REQUIRE(island->queue, "no queue");

    add_precise_roots(island, thread, (DEPOT_ROOTS - DEPOT_PINS) / 3, DEPOT_PINS);
    add_precise_roots(island, thread, settings.roots / 3, MOST_HOLDING_ROOTS);
    if (settings.conservative) {
        void **range = add_new_roots(island, ROOT_CONSERVATIVE, MOST_HOLDING_ROOTS);
        REQUIRE(lgc_roots_add_conservative(thread, "range", range, MOST_HOLDING_ROOTS * sizeof *range),
                "no range");
    }
    return island;
}

static void *root_word(struct island *island, const struct root *root)
{
    if (root->kind == ROOT_SLOT)
        return *root->slot;
    if (root->kind == ROOT_HANDLE)
        return root->handle ? lgc_handle_get(island->thread, root->handle) : NULL;
    return (void *)(((uintptr_t)*root->slot - root->interior_bytes) | root->edge.bits);
}

struct value root_get(struct island *island, const struct root *root)
{
    return follow(root->edge, root_word(island, root));
}

static void set_handle(struct island *island, struct root *root, void *word)
{
    if (root->handle && (island->omitted == BARRIER_HANDLE || one_in(&island->dice, 2))) {
        barrier_set_handle(island, root->handle, word);
        return;
    }
    lgc_handle_free(island->thread, root->handle);
    root->handle = lgc_handle_new(island->thread, word);
    REQUIRE(root->handle, "no handle");
}

void root_set(struct island *island, struct root *root, struct value value)
{
    char *object = value.node ? object_of(value) : NULL;
    void *continuation = root->continuation ? object_in(island->thread, root->continuation) : NULL;
    if (continuation && continuation != lgc_continuation_current(island->thread))
        lgc_will_change(island->thread, continuation);
    switch (root->kind) {
    case ROOT_SLOT:
        *root->slot = value.word;
        break;
    case ROOT_HANDLE:
        set_handle(island, root, value.word);
        break;
    case ROOT_PIN:
        REQUIRE(!object || lgc_pin(island->thread, object), "no pin");
        if (*root->slot)
            lgc_unpin(island->thread, *root->slot);
        *root->slot = object;
        break;
    case ROOT_CONSERVATIVE:
        root->interior_bytes = object ? below(&island->dice, value.node->bytes) : 0;
        *root->slot = object ? object + root->interior_bytes : NULL;
        break;
    }
    root->edge = edge_of(value);
}

struct root *random_root(struct island *island)
{
    /* The last few are of the rare kinds. */
    size_t count = island->root_count - DEPOT_ROOTS;
    size_t span = one_in(&island->dice, 8) && count > 16 ? 16 : count;
    return &island->roots[island->root_count - 1 - below(&island->dice, span)];
}

struct value child_of(struct island *island, struct value parent, size_t index)
{
    struct node *node = parent.node;
    void *object = object_of(parent);
    if (!is_reference(node->shape))
        return follow(node->edges[index], *node_slot(node, object, index));
    /* Whether it was right to clear it is for the next audit to say. */
    void *target = barrier_read_target(island, object);
    if (!target)
        return NO_VALUE;
    return follow(node->edges[index], index == TARGET ? target : barrier_read_value(island, object));
}

static struct value random_child(struct island *island, struct value parent)
{
    size_t count = parent.node->edge_count;
    return count ? child_of(island, parent, below(&island->dice, count)) : NO_VALUE;
}

struct value pick_object(struct island *island)
{
    struct value value = NO_VALUE;
    for (int attempt = 0; attempt < 4 && !value.node; attempt++)
        value = root_get(island, random_root(island));
    if (!value.node)
        return NO_VALUE;
    for (size_t steps = below(&island->dice, LONGEST_WALK); steps > 0; steps--) {
        struct value child = random_child(island, value);
        if (child.node)
            value = child;
    }
    return value;
}

struct value pick_value(struct island *island)
{
    if (one_in(&island->dice, 8))
        return NO_VALUE;
    struct value value = pick_object(island);
    if (!value.node || one_in(&island->dice, 4))
        return immediate(&island->dice, object_of(value));
    return reference_to(&island->dice, value.node, object_of(value));
}
