#include "cli/why/partition.h"

#include "cli/command.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The shares are all "one part in". */
enum {
    /* An object is worth an entry apart from its holder and its siblings with this share of the heap ... */
    MAJOR_SHARE_OF_HEAP = 20,
    /* ... and this share of its siblings, so that the elements of an array stay together. */
    MAJOR_SHARE_OF_SIBLINGS = 3,
    /* What looking through a holder may leave unlisted of its weight, and all such together of the heap's. */
    NEGLIGIBLE_SHARE = 10,
    /* A link of a list or tree has another of its type close below it, with at least this share of its
     * weight. */
    LINK_SHARE = 8,
    /* Finds the links of a list whose objects have dozens of sizes, and so of names. */
    LINK_DISTANCE = 64,
};

struct kinship {
    uint32_t root, type, has_guess;
};

struct group {
    struct kinship kinship; /* first, as the key */
    uint64_t whole_weight;  /* with the members that went apart */
    struct part part;
};

struct cutter {
    const struct heap *heap;
    uint64_t *weights;
    uint32_t *heaviest_child; /* 0 if there is none with weight */
    struct partition partition;
    uint64_t spare_weight; /* what may yet be left unlisted */
    uint32_t pending;      /* major objects to be looked into, linked like a part */
};

/* An empty object weighs a byte, so that it is found. */
static uint64_t own_weight(const struct heap *heap, uint32_t node)
{
    uint64_t bytes = heap->snapshot.nodes[node].bytes;
    return typing_is_wanted(&heap->types, node) ? bytes + !bytes : 0;
}

static void weigh(struct cutter *cutter)
{
    const struct dominators *tree = &cutter->heap->dominators;
    uint64_t *weights = cutter->weights;
    for (uint32_t index = tree->reachable_count - 1; index > 0; index--) {
        uint32_t node = tree->order[index], parent = tree->parent[node],
                 rival = cutter->heaviest_child[parent];
        weights[node] += own_weight(cutter->heap, node);
        weights[parent] += weights[node];
        if (weights[node] && (!rival || weights[node] >= weights[rival]))
            cutter->heaviest_child[parent] = node;
    }
}

static bool is_link(const struct cutter *cutter, uint32_t node)
{
    const uint32_t *types = cutter->heap->types.of_node;
    uint32_t below = cutter->heaviest_child[node];
    for (int step = 0; step < LINK_DISTANCE && below; step++, below = cutter->heaviest_child[below])
        if (types[below] == types[node])
            return cutter->weights[below] >= cutter->weights[node] / LINK_SHARE;
    return false;
}

/* A list that only leads to one heavy object gives way to that object. */
static uint32_t look_through_links(const struct cutter *cutter, uint32_t node)
{
    if (!is_link(cutter, node))
        return node;
    uint64_t most = cutter->weights[node] - cutter->weights[node] / NEGLIGIBLE_SHARE;
    uint32_t end = node;
    while (cutter->heaviest_child[end] && cutter->weights[cutter->heaviest_child[end]] >= most)
        end = cutter->heaviest_child[end];
    return is_link(cutter, end) || cutter->heap->types.of_node[end] == NO_TYPE ? node : end;
}

/* Of equals the nearest to a root stands for its part. */
static void join(struct cutter *cutter, struct part *part, uint32_t node)
{
    const struct arrival *arrivals = cutter->heap->arrivals;
    const uint64_t *weights = cutter->weights;
    if (!part->count || weights[node] > weights[part->heaviest] ||
        (weights[node] == weights[part->heaviest] && arrivals[node].length < arrivals[part->heaviest].length))
        part->heaviest = node;
    cutter->partition.next_member[node] = part->count++ ? part->first : NO_NODE;
    part->first = node;
    part->weight += weights[node];
}

static void publish(struct cutter *cutter, struct part part)
{
    if (!part.count)
        return;
    for (part.example = part.heaviest; !typing_is_wanted(&cutter->heap->types, part.example);)
        part.example = cutter->heaviest_child[part.example];
    struct partition *partition = &cutter->partition;
    if ((partition->count & (partition->count + 1)) == 0)
        partition->parts = resized(partition->parts, 2 * partition->count + 1, sizeof part);
    partition->parts[partition->count++] = part;
}

static int by_key(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct kinship));
}

/* Below an object, siblings go together by type. What no one object dominates goes by its root, whatever the
 * type and whichever other roots reach it. */
static struct kinship kinship_of(const struct heap *heap, uint32_t holder, uint32_t node)
{
    return (struct kinship){.root = holder ? NO_NODE : heap->arrivals[node].root,
                            .type = holder ? heap->types.of_node[node] : NO_TYPE,
                            .has_guess = heap->arrivals[node].has_guess};
}

/* The pieces of a root's large list are one part of their own, though stack words point into its middle. */
static struct kinship kinship_of_links(const struct heap *heap, uint32_t node)
{
    struct kinship kinship = kinship_of(heap, 0, node);
    kinship.type = heap->types.of_node[node];
    return kinship;
}

static struct group *find_group(void *const *groups, struct kinship kinship)
{
    struct group **known = tfind(&kinship, groups, by_key);
    return known ? *known : NULL;
}

static struct group *make_group(void **groups, struct kinship kinship)
{
    struct group *group = find_group(groups, kinship);
    if (group)
        return group;
    group = allocated(1, sizeof *group);
    group->kinship = kinship;
    if (!tsearch(group, groups, by_key))
        fail(STATUS_FAILED, "out of memory");
    return group;
}

static void publish_group(const void *tree_node, VISIT visit, void *cutter)
{
    if (visit == postorder || visit == leaf)
        publish(cutter, (*(struct group *const *)tree_node)->part);
}

/* The next object with weight below `holder` that has only synthetic nodes between. Starts from `holder`. */
static uint32_t next_held(const struct cutter *cutter, uint32_t holder, uint32_t node)
{
    const struct dominators *tree = &cutter->heap->dominators;
    const uint32_t *types = cutter->heap->types.of_node;
    do {
        if ((node == holder || types[node] == NO_TYPE) && tree->first_child[node] != NO_NODE) {
            node = tree->first_child[node];
            continue;
        }
        while (node != holder && tree->next_sibling[node] == NO_NODE)
            node = tree->parent[node];
        if (node == holder)
            return NO_NODE;
        node = tree->next_sibling[node];
    } while (types[node] == NO_TYPE || !cutter->weights[node]);
    return node;
}

static bool is_large(const struct cutter *cutter, uint32_t node)
{
    return cutter->weights[node] >= cutter->weights[0] / MAJOR_SHARE_OF_HEAP;
}

static void *make_groups(const struct cutter *cutter, uint32_t holder)
{
    void *groups = NULL;
    for (uint32_t node = holder; (node = next_held(cutter, holder, node)) != NO_NODE;) {
        make_group(&groups, kinship_of(cutter->heap, holder, node))->whole_weight += cutter->weights[node];
        if (holder == 0 && is_large(cutter, node) && is_link(cutter, look_through_links(cutter, node)))
            make_group(&groups, kinship_of_links(cutter->heap, node));
    }
    return groups;
}

static bool leave_unlisted(struct cutter *cutter, uint64_t weight)
{
    if (weight > cutter->spare_weight)
        return false;
    cutter->spare_weight -= weight;
    return true;
}

/* Lists what `holder` holds in place of itself, if that is the root or some of it is major. */
static bool split(struct cutter *cutter, uint32_t holder)
{
    bool is_split = holder == 0;
    void *groups = make_groups(cutter, holder);
    for (uint32_t node = holder; (node = next_held(cutter, holder, node)) != NO_NODE;) {
        struct group *links = holder == 0 ? find_group(&groups, kinship_of_links(cutter->heap, node)) : NULL;
        struct group *group = links ? links : make_group(&groups, kinship_of(cutter->heap, holder, node));
        if (links || !is_large(cutter, node) ||
            cutter->weights[node] <= group->whole_weight / MAJOR_SHARE_OF_SIBLINGS) {
            join(cutter, &group->part, node);
            continue;
        }
        uint32_t major = look_through_links(cutter, node);
        if (!leave_unlisted(cutter, cutter->weights[node] - cutter->weights[major]))
            major = node;
        cutter->partition.next_member[major] = cutter->pending;
        cutter->pending = major;
        is_split = true;
    }
    if (is_split)
        twalk_r(groups, publish_group, cutter);
    tdestroy(groups, free);
    return is_split;
}

static void look_into(struct cutter *cutter, uint32_t node)
{
    uint64_t own = own_weight(cutter->heap, node);
    if (own <= cutter->weights[node] / NEGLIGIBLE_SHARE && !is_link(cutter, node) &&
        leave_unlisted(cutter, own)) {
        if (split(cutter, node))
            return;
        cutter->spare_weight += own;
    }
    struct part part = {0};
    join(cutter, &part, node);
    publish(cutter, part);
}

static int by_weight(const void *left_item, const void *right_item)
{
    const struct part *left = left_item, *right = right_item;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return (left->heaviest > right->heaviest) - (left->heaviest < right->heaviest);
}

struct partition partition_heap(const struct heap *heap)
{
    uint32_t node_count = heap->snapshot.node_count;
    struct cutter cutter = {
        .heap = heap,
        .weights = allocated(node_count, sizeof(uint64_t)),
        .heaviest_child = allocated(node_count, sizeof(uint32_t)),
        .partition = {.next_member = allocated(node_count, sizeof(uint32_t))},
        .pending = NO_NODE,
    };
    weigh(&cutter);
    cutter.spare_weight = cutter.weights[0] / NEGLIGIBLE_SHARE;
    split(&cutter, 0);
    while (cutter.pending != NO_NODE) {
        uint32_t node = cutter.pending;
        cutter.pending = cutter.partition.next_member[node];
        look_into(&cutter, node);
    }
    if (cutter.partition.count)
        qsort(cutter.partition.parts, cutter.partition.count, sizeof(struct part), by_weight);
    free(cutter.weights);
    free(cutter.heaviest_child);
    return cutter.partition;
}

void partition_free(struct partition *partition)
{
    free(partition->parts);
    free(partition->next_member);
}
