#include "births.h"

#include "fiber.h"
#include "run.h"
#include "stores.h"

enum {
    MOST_OUTSIDE_VALUES = 8,
    MOST_EPHEMERONS = 12,
};

/* A failure drops some roots, so that the run goes on near the limit. */
static bool has_failed(struct island *island, const void *object)
{
    if (object)
        return false;
    REQUIRE(settings.may_fail, "an allocation failed");
    tallies.failures++;
    for (size_t i = 0; i < island->root_count / 4; i++)
        root_set(island, random_root(island), NO_VALUE);
    return true;
}

static struct value adopt(struct island *island, const struct shape *shape, void *object, size_t edge_count)
{
    struct node *node = shadow_memory(sizeof *node + edge_count * sizeof(struct edge));
    node->next = island->nodes;
    island->nodes = node;
    node->id = ++island->last_id;
    node->shape = shape;
    node->type = shape->type;
    node->bytes = lgc_object_size(object);
    node->address = object;
    node->edge_count = edge_count;
    REQUIRE(lgc_tag(object) == 0, "the new " NODE_FORMAT " has a tag", NODE_DETAILS(node));
    node->tag = roll(&island->dice);
    lgc_set_tag(object, node->tag);
    tallies.born++;
    return reference_to(&island->dice, node, object);
}

static struct outside *new_outside(size_t count, size_t traced_count)
{
    struct outside *outside = shadow_memory(sizeof *outside + count * sizeof(void *));
    outside->traced_count = traced_count;
    return outside;
}

struct value new_object(struct island *island, const struct shape *shape, lgc_type type, size_t bytes)
{
    void *object = lgc_alloc(island->thread, type, bytes);
    if (has_failed(island, object))
        return NO_VALUE;
    size_t size = bytes < LGC_SMALLEST_BYTES ? LGC_SMALLEST_BYTES : (bytes + 7) / 8 * 8;
    bool is_outside = shape->form == TRACED_OUTSIDE;
    size_t edge_count = is_outside ? below(&island->dice, MOST_OUTSIDE_VALUES) : values_within(shape, size);
    struct value value = adopt(island, shape, object, edge_count);
    struct node *node = value.node;
    REQUIRE(node->bytes == size, "%zu bytes were asked for " NODE_FORMAT, bytes, NODE_DETAILS(node));
    node->type = type;
    node->outside = is_outside ? new_outside(edge_count, edge_count) : NULL;
    node->decoy = (uintptr_t)pick_object(island).word;
    node_fill(node, object);
    return value;
}

struct value new_pair(struct island *island)
{
    return new_object(island, pair_shape, pair_shape->type, pair_shape->fixed.words * sizeof(void *));
}

/* Any number of bytes, so that arrays often end in part of an element. */
static size_t random_bytes(struct random *dice, const struct shape *shape)
{
    size_t fixed = shape->fixed.words * sizeof(void *);
    if (shape->element.words == 0)
        return fixed;
    if (one_in(dice, 1500))
        return fixed + settings.largest_kib * 1024 * (3 + below(dice, 2)) / 4;
    if (one_in(dice, 300))
        return LGC_LARGEST_INLINE_BYTES - 16 + below(dice, 32);
    if (one_in(dice, 30))
        return fixed + below(dice, (size_t)512 << below(dice, 8));
    return fixed + below(dice, 6 * shape->element.words * sizeof(void *));
}

/* Few edges to older objects, or everything would keep everything alive. */
static void give_edges(struct island *island, struct value value)
{
    for (size_t i = below(&island->dice, 3); i > 0 && value.node->edge_count > 0; i--) {
        size_t index = below(&island->dice, value.node->edge_count);
        store_plainly(value, index, one_in(&island->dice, 16) ? value : pick_value(island));
    }
}

static struct value new_instance(struct island *island, const struct shape *shape, lgc_type type,
                                 struct node *owner)
{
    struct value value = new_object(island, shape, type, random_bytes(&island->dice, shape));
    if (!value.node)
        return NO_VALUE;
    value.node->owner = owner;
    give_edges(island, value);
    return value;
}

void step_object(struct island *island)
{
    const struct shape *shape = random_shape(&island->dice);
    attach(island, new_instance(island, shape, shape->type, NULL));
}

void step_chain(struct island *island)
{
    struct root *root = random_root(island);
    for (size_t i = below(&island->dice, settings.chain); i > 0; i--) {
        const struct shape *shape = random_shape(&island->dice);
        struct value link = new_object(island, shape, shape->type, random_bytes(&island->dice, shape));
        if (!link.node)
            return;
        if (link.node->edge_count == 0)
            continue;
        store_plainly(link, below(&island->dice, link.node->edge_count), root_get(island, root));
        root_set(island, root, link);
    }
}

void step_garbage(struct island *island)
{
    for (size_t i = below(&island->dice, settings.chain); i > 0; i--)
        if (has_failed(island,
                       lgc_alloc(island->thread, vector_shape->type, 16 + below(&island->dice, 2000))))
            return;
}

struct value new_ephemeron(struct island *island, struct value key, struct value value)
{
    void *object = lgc_ephemeron_new(island->thread, key.word, value.word);
    if (has_failed(island, object))
        return NO_VALUE;
    struct value ephemeron = adopt(island, &ephemeron_shape, object, 2);
    ephemeron.node->edges[TARGET] = edge_of(key);
    ephemeron.node->edges[EPHEMERON_VALUE] = edge_of(value);
    return ephemeron;
}

struct value new_reference(struct island *island, struct value target)
{
    bool is_soft = one_in(&island->dice, 3);
    void *object = (is_soft ? lgc_soft_new : lgc_weak_new)(island->thread, target.word);
    if (has_failed(island, object))
        return NO_VALUE;
    struct value reference = adopt(island, is_soft ? &soft_shape : &weak_shape, object, 1);
    reference.node->edges[TARGET] = edge_of(target);
    return reference;
}

void step_reference(struct island *island)
{
    struct value target = one_in(&island->dice, 4) ? new_pair(island) : pick_value(island);
    attach(island, target.word && one_in(&island->dice, 3) ? new_ephemeron(island, target, pick_value(island))
                                                           : new_reference(island, target));
}

/* Values that stay valid over safepoints, for as long as no audit frees their nodes. */
struct held {
    lgc_frame frame;
    void *words[MOST_EPHEMERONS + 2];
    struct node *nodes[MOST_EPHEMERONS + 2];
};

static bool hold(struct held *held, struct value value)
{
    held->nodes[held->frame.count] = value.node;
    held->words[held->frame.count++] = value.word;
    return value.node;
}

static struct value held_value(const struct held *held, size_t index)
{
    return (struct value){held->nodes[index], held->words[index]};
}

/* Holds the keys and then a table. Each key is the value of the one before; the first may be the last's. */
static void build_ephemeron_chain(struct island *island, struct held *held, size_t length)
{
    for (size_t i = 0; i <= length; i++)
        if (!hold(held, new_pair(island)))
            return;
    if (!hold(held, new_object(island, vector_shape, vector_shape->type, (2 + length) * sizeof(void *))))
        return;
    size_t table = length + 1;
    size_t key_count = one_in(&island->dice, 2) ? length : length + 1;
    bool is_backwards = one_in(&island->dice, 2);
    for (size_t i = 0; i < length; i++) {
        struct value link = new_ephemeron(island, held_value(held, i), held_value(held, (i + 1) % key_count));
        store(island, held_value(held, table), is_backwards ? length - 1 - i : i, link);
    }
    attach(island, held_value(held, table));
    attach(island, held_value(held, below(&island->dice, length)));
}

void step_ephemeron_chain(struct island *island)
{
    struct held held;
    lgc_frame_push(island->thread, &held.frame, held.words, 0);
    build_ephemeron_chain(island, &held, 1 + below(&island->dice, MOST_EPHEMERONS));
    lgc_frame_pop(island->thread, &held.frame);
}

static void note_release(void *outside)
{
    REQUIRE(!((struct outside *)outside)->is_released, "a continuation was released twice");
    ((struct outside *)outside)->is_released = true;
}

static struct value new_parked_fiber(struct island *island, size_t count)
{
    void *object = park_fiber(island->thread, count);
    if (has_failed(island, object))
        return NO_VALUE;
    struct value value = adopt(island, &continuation_shape, object, count);
    value.node->outside = lgc_continuation_data(island->thread, object);
    return value;
}

struct value new_continuation(struct island *island, size_t count)
{
    if (settings.conservative && one_in(&island->dice, 3))
        return new_parked_fiber(island, count);
    lgc_thread *thread = island->thread;
    struct outside *outside = new_outside(count, below(&island->dice, count + 1));
    lgc_continuation_info info = {.trace = trace_outside, .release = note_release, .data = outside};
    void *object = lgc_continuation_new(thread, &info, sizeof info);
    if (has_failed(island, object))
        return NO_VALUE;
    struct value value = adopt(island, &continuation_shape, object, count);
    value.node->outside = outside;

    lgc_handle *caller = handle_for(thread, lgc_continuation_current(thread));
    /* Only running keeps it alive here. */
    lgc_continuation_switch(thread, object, NULL, NULL);
    lgc_frame_push(thread, &outside->frame, &outside->values[outside->traced_count],
                   count - outside->traced_count);
    for (size_t i = 0; i < count; i++) {
        struct value child = one_in(&island->dice, 2) ? new_pair(island) : pick_value(island);
        value = reference_to(&island->dice, value.node, lgc_continuation_current(thread));
        store_plainly(value, i, child);
    }
    lgc_continuation_switch(thread, object_in(thread, caller), NULL, NULL);
    lgc_handle_free(thread, caller);
    return value;
}

void step_continuation(struct island *island)
{
    attach(island, new_continuation(island, 1 + below(&island->dice, MOST_OUTSIDE_VALUES)));
}

static struct value new_instance_holding(struct island *island, struct value keeper,
                                         const struct shape *shape, lgc_type type, struct node *owner)
{
    lgc_frame frame;
    lgc_frame_push(island->thread, &frame, &keeper.word, 1);
    struct value value = new_instance(island, shape, type, owner);
    lgc_frame_pop(island->thread, &frame);
    return value;
}

struct value new_of_new_type(struct island *island, struct value owner)
{
    if (!owner.node)
        return NO_VALUE;
    lgc_loader *loader = NULL;
    if (one_in(&island->dice, 2)) {
        loader = lgc_loader_new(island->thread, "loader", object_of(owner), NULL);
        REQUIRE(loader, "no loader");
    }
    const struct shape *shape = random_shape(&island->dice);
    lgc_type type = shape_define(island->thread, shape, loader, loader ? NULL : object_of(owner));
    return new_instance_holding(island, owner, shape, type, owner.node);
}

void step_type(struct island *island)
{
    attach(island,
           new_of_new_type(island, one_in(&island->dice, 2) ? new_pair(island) : pick_object(island)));
}

struct value new_sibling(struct island *island, struct value model)
{
    if (!model.node || !is_allocated(model.node->shape))
        return NO_VALUE;
    return new_instance_holding(island, model, model.node->shape, model.node->type, model.node->owner);
}

void step_sibling(struct island *island)
{
    struct value sibling = new_sibling(island, pick_object(island));
    if (sibling.node)
        attach(island, sibling);
}
