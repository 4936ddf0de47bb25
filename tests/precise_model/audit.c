#include "audit.h"

#include "run.h"

#include <stdlib.h>

struct node_list {
    struct node **nodes;
    size_t count;
    size_t capacity;
};

struct walk {
    struct island *island;
    enum expectation expectation;
    enum reach reach; /* what newly found nodes get */
    struct node_list unscanned;
    struct node_list references; /* all that have been found */
    struct node_list waiting;    /* references that are not cleared and have not been followed */
    struct node_list taken;      /* from the queue */
};

static void append(struct node_list *list, struct node *node)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 64;
        struct node **nodes = realloc(list->nodes, list->capacity * sizeof *nodes);
        REQUIRE(nodes, "no memory for the audit");
        list->nodes = nodes;
    }
    list->nodes[list->count++] = node;
}

static void note_move(const struct walk *walk, struct node *node)
{
    REQUIRE(!walk->island->is_held_still, NODE_FORMAT " moved in a critical region", NODE_DETAILS(node));
    REQUIRE(node->bytes <= LGC_LARGEST_INLINE_BYTES, "the large " NODE_FORMAT " moved", NODE_DETAILS(node));
    tallies.moved += !node->has_moved;
    node->has_moved = true;
}

static void arrive(struct walk *walk, struct value value)
{
    struct node *node = value.node;
    if (!node)
        return;
    void *object = object_of(value);
    if (node->reach != UNREACHED) {
        REQUIRE(object == node->address, NODE_FORMAT " is both at %p and at %p", NODE_DETAILS(node), object,
                node->address);
        return;
    }
    if (node->address && object != node->address)
        note_move(walk, node);
    node->address = object;
    node->is_old |= walk->expectation != EXPECT_NO_LOSS;
    node->reach = walk->reach;
    append(&walk->unscanned, node);
}

static void arrive_at_object(struct walk *walk, struct node *node, void *object)
{
    arrive(walk, follow((struct edge){node, 0}, object));
}

static void scan(struct walk *walk, struct node *node)
{
    lgc_thread *thread = walk->island->thread;
    node_compare(thread, node, node->address);
    if (node->owner)
        arrive_at_object(walk, node->owner, lgc_type_owner(thread, node->type));
    if (is_reference(node->shape)) {
        append(&walk->references, node);
        if (lgc_reference_get(thread, node->address))
            append(&walk->waiting, node);
        return;
    }
    for (size_t i = 0; i < node->edge_count; i++)
        arrive(walk, follow(node->edges[i], *node_slot(node, node->address, i)));
}

static bool is_strong(const struct node *target)
{
    return !target || target->reach == STRONGLY;
}

static bool may_follow(const struct walk *walk, const struct node *reference)
{
    const struct node *target = reference->edges[TARGET].node;
    return walk->reach == LOOSELY || !target || target->reach != UNREACHED ||
           (reference->shape->form == SOFT && walk->expectation != EXPECT_EXACT_CLEARING_SOFT);
}

static void follow_references(struct walk *walk)
{
    lgc_thread *thread = walk->island->thread;
    size_t kept = 0;
    for (size_t i = 0; i < walk->waiting.count; i++) {
        struct node *node = walk->waiting.nodes[i];
        if (!may_follow(walk, node)) {
            walk->waiting.nodes[kept++] = node;
            continue;
        }
        arrive(walk, follow(node->edges[TARGET], lgc_reference_get(thread, node->address)));
        if (node->shape->form == EPHEMERON)
            arrive(walk, follow(node->edges[EPHEMERON_VALUE], lgc_ephemeron_value(thread, node->address)));
    }
    walk->waiting.count = kept;
}

static void close_over(struct walk *walk)
{
    do {
        uint64_t compared = 0;
        for (; walk->unscanned.count > 0; compared++)
            scan(walk, walk->unscanned.nodes[--walk->unscanned.count]);
        tallies.compared += compared;
        follow_references(walk);
    } while (walk->unscanned.count > 0);
}

static struct node *unregister(struct island *island, const uintptr_t *object)
{
    for (size_t i = 0; i < island->registered_count; i++) {
        struct node *node = island->registered[i];
        if (node_label(node) != object[LABEL_WORD])
            continue;
        if (--node->registrations == 0)
            island->registered[i] = island->registered[--island->registered_count];
        return node;
    }
    fault("the queue held %p, which is not registered", (const void *)object);
}

static void empty_queue(struct walk *walk)
{
    struct island *island = walk->island;
    for (void *object; (object = lgc_queue_take(island->thread, island->queue));) {
        struct node *node = unregister(island, object);
        REQUIRE(!is_strong(node), "the reachable " NODE_FORMAT " was queued", NODE_DETAILS(node));
        arrive_at_object(walk, node, object);
        append(&walk->taken, node);
        tallies.queued++;
    }
    for (size_t i = 0; i < island->registered_count; i++) {
        const struct node *node = island->registered[i];
        REQUIRE(walk->expectation == EXPECT_NO_LOSS || is_strong(node),
                "the unreachable " NODE_FORMAT " was not queued", NODE_DETAILS(node));
    }
}

static void judge_cleared(const struct walk *walk, struct node *node)
{
    const struct node *target = node->edges[TARGET].node;
    REQUIRE(node->shape->form != EPHEMERON || !lgc_ephemeron_value(walk->island->thread, node->address),
            NODE_FORMAT " has a value and no key", NODE_DETAILS(node));
    if (target) {
        REQUIRE(!is_strong(target) || node->was_out_of_sight,
                NODE_FORMAT " was cleared, but " NODE_FORMAT " is reachable", NODE_DETAILS(node),
                NODE_DETAILS(target));
        REQUIRE(node->shape->form != SOFT || !is_strong(node) ||
                    walk->expectation != EXPECT_EXACT_KEEPING_SOFT,
                NODE_FORMAT " was cleared with memory to spare", NODE_DETAILS(node));
        tallies.cleared++;
    } else {
        REQUIRE(node->edges[TARGET].bits == 0, NODE_FORMAT " has lost its immediate", NODE_DETAILS(node));
    }
    for (size_t i = 0; i < node->edge_count; i++)
        node->edges[i] = edge_of(NO_VALUE);
}

/* A reference that was itself revived is judged after the revival. */
static bool may_keep(const struct node *reference, const struct node *target)
{
    return is_strong(target) || (reference->reach == REVIVED && target->reach == REVIVED);
}

static void judge_reference(const struct walk *walk, struct node *node)
{
    const struct node *target = node->edges[TARGET].node;
    if (!lgc_reference_get(walk->island->thread, node->address))
        judge_cleared(walk, node);
    else if (walk->expectation != EXPECT_NO_LOSS && !may_keep(node, target))
        fault("the %s reached " NODE_FORMAT " still refers to the unreachable " NODE_FORMAT,
              is_strong(node) ? "strongly" : "otherwise", NODE_DETAILS(node), NODE_DETAILS(target));
    node->was_out_of_sight = false;
}

static void keep_shadow(struct walk *walk, struct node *node)
{
    if (!node || node->reach != UNREACHED)
        return;
    node->reach = IN_SHADOW;
    node->address = NULL;
    node->was_out_of_sight = true;
    append(&walk->unscanned, node);
}

static void keep_shadows_of_registered(struct walk *walk)
{
    for (size_t i = 0; i < walk->island->registered_count; i++)
        keep_shadow(walk, walk->island->registered[i]);
    while (walk->unscanned.count > 0) {
        struct node *node = walk->unscanned.nodes[--walk->unscanned.count];
        keep_shadow(walk, node->owner);
        for (size_t i = 0; i < node->edge_count; i++)
            keep_shadow(walk, node->edges[i].node);
    }
}

static void revive_some(const struct walk *walk)
{
    struct island *island = walk->island;
    for (size_t i = 0; i < walk->taken.count; i++) {
        struct node *node = walk->taken.nodes[i];
        if (one_in(&island->dice, 3))
            root_set(island, random_root(island), reference_to(&island->dice, node, node->address));
    }
}

static void free_unreached(struct island *island)
{
    for (struct node **link = &island->nodes; *link;) {
        struct node *node = *link;
        if (node->reach == UNREACHED) {
            *link = node->next;
            free(node);
        } else {
            node->reach = UNREACHED;
            link = &node->next;
        }
    }
}

void audit(struct island *island, enum expectation expectation)
{
    struct walk walk = {.island = island, .expectation = expectation, .reach = STRONGLY};
    for (size_t i = 0; i < island->root_count; i++)
        arrive(&walk, root_get(island, &island->roots[i]));
    close_over(&walk);

    walk.reach = REVIVED;
    empty_queue(&walk);
    close_over(&walk);

    walk.reach = LOOSELY;
    close_over(&walk);

    for (size_t i = 0; i < walk.references.count; i++)
        judge_reference(&walk, walk.references.nodes[i]);
    keep_shadows_of_registered(&walk);
    revive_some(&walk);
    free_unreached(island);

    tallies.exact_audits += expectation != EXPECT_NO_LOSS;
    free(walk.unscanned.nodes);
    free(walk.references.nodes);
    free(walk.waiting.nodes);
    free(walk.taken.nodes);
}
