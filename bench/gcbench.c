/* Binary trees of many lifetimes, built beside a long-lived tree and array.
 * The workload follows GCBench by Ellis, Kovac and Boehm. */
#include "harness.h"

enum {
    KEPT_DEPTH = 16,
    KEPT_NUMBER_COUNT = 500000,
    MIN_DEPTH = 4,
    MAX_DEPTH = 16,
    DEPTH_STEP = 2,
    /* Each depth and direction allocates as many nodes as two trees of this depth hold. */
    VOLUME_DEPTH = 18,
};

enum type {
    NODE,
    NUMBERS,
    TYPE_COUNT,
};

struct node {
    struct header header;
    struct node *left;
    struct node *right;
    uint64_t depth;
    /* The root is 1, and the children of n are 2n and 2n + 1, so no two nodes of a tree are alike. */
    uint64_t position;
};

_Static_assert(sizeof(struct node) - sizeof(struct header) == 32, "the workload is defined on 32-byte nodes");

struct numbers {
    struct header header;
    double values[KEPT_NUMBER_COUNT];
};

static const struct layout layouts[TYPE_COUNT] = {
    [NODE] = {"node", sizeof(struct node), offsetof(struct node, left), .pointer_count = 2},
    [NUMBERS] = {.name = "numbers", .bytes = offsetof(struct numbers, values)},
};

static size_t tree_node_count(unsigned depth)
{
    return ((size_t)2 << depth) - 1;
}

static size_t garbage_tree_count(unsigned depth)
{
    return 2 * tree_node_count(VOLUME_DEPTH) / tree_node_count(depth);
}

static inline struct node *new_node(struct mutator mutator, uint64_t depth, uint64_t position)
{
    struct node *node = require_memory(allocator_allocate(mutator, NODE, sizeof *node));
    node->left = NULL;
    node->right = NULL;
    node->depth = depth;
    node->position = position;
    return node;
}

/* The node's depth is above zero. */
static void populate(struct mutator mutator, struct node *node)
{
    struct node *parent = node;
    struct frame frame;
    allocator_push(mutator, &frame, &parent, 1);
    struct node *left = new_node(mutator, parent->depth - 1, 2 * parent->position);
    allocator_store(mutator, parent, &parent->left, left);
    struct node *right = new_node(mutator, parent->depth - 1, 2 * parent->position + 1);
    allocator_store(mutator, parent, &parent->right, right);
    if (parent->depth > 1) {
        populate(mutator, parent->left);
        populate(mutator, parent->right);
    }
    allocator_pop(mutator, &frame);
}

static struct node *build_top_down(struct mutator mutator, unsigned depth)
{
    struct node *root = new_node(mutator, depth, 1);
    struct frame frame;
    allocator_push(mutator, &frame, &root, 1);
    populate(mutator, root);
    allocator_pop(mutator, &frame);
    return root;
}

static struct node *build_branch(struct mutator mutator, unsigned depth, uint64_t position);

static inline struct node *build_subtree(struct mutator mutator, unsigned depth, uint64_t position)
{
    return depth == 0 ? new_node(mutator, 0, position) : build_branch(mutator, depth, position);
}

static struct node *build_branch(struct mutator mutator, unsigned depth, uint64_t position)
{
    struct node *children[] = {build_subtree(mutator, depth - 1, 2 * position), NULL};
    struct frame frame;
    allocator_push(mutator, &frame, children, 2);
    children[1] = build_subtree(mutator, depth - 1, 2 * position + 1);
    struct node *node = new_node(mutator, depth, position);
    node->left = children[0];
    node->right = children[1];
    allocator_pop(mutator, &frame);
    return node;
}

static struct node *build_bottom_up(struct mutator mutator, unsigned depth)
{
    return build_subtree(mutator, depth, 1);
}

static void free_tree(struct node *node)
{
    if (node->left) {
        free_tree(node->left);
        free_tree(node->right);
    }
    allocator_free(node);
}

/* Not inlined, so that no pointer to the dead tree lingers in the caller's frame or registers. */
__attribute__((noinline)) static uint64_t
build_and_drop(struct mutator mutator, struct node *(*build)(struct mutator, unsigned), unsigned depth)
{
    struct node *root = build(mutator, depth);
    escape(root);
    uint64_t checksum = 0;
    for (const struct node *node = root; node; node = node->left)
        checksum += node->position;
    if (!allocator_collects())
        free_tree(root);
    return checksum;
}

static uint64_t build_garbage(struct mutator mutator)
{
    uint64_t checksum = 0;
    for (unsigned depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += DEPTH_STEP) {
        size_t tree_count = garbage_tree_count(depth);
        for (size_t tree = 0; tree < tree_count; tree++)
            checksum += build_and_drop(mutator, build_top_down, depth);
        for (size_t tree = 0; tree < tree_count; tree++)
            checksum += build_and_drop(mutator, build_bottom_up, depth);
    }
    return checksum;
}

static uint64_t verify_tree(const struct node *node, unsigned depth, uint64_t position)
{
    if (!node || node->depth != depth || node->position != position)
        harness_fail("the long-lived tree is damaged");
    uint64_t checksum = node->position;
    if (depth > 0) {
        checksum += verify_tree(node->left, depth - 1, 2 * position);
        checksum += verify_tree(node->right, depth - 1, 2 * position + 1);
    }
    return checksum;
}

static uint64_t verify_numbers(const struct numbers *numbers)
{
    uint64_t checksum = 0;
    for (unsigned index = 0; index < KEPT_NUMBER_COUNT; index++) {
        if (numbers->values[index] != (double)index)
            harness_fail("the long-lived array is damaged");
        checksum += (uint64_t)numbers->values[index];
    }
    return checksum;
}

/* The positions down a tree's left edge are the powers of two, which add up to its number of nodes. */
static uint64_t expected_checksum(void)
{
    uint64_t checksum = sum_up_to(tree_node_count(KEPT_DEPTH)) + sum_up_to(KEPT_NUMBER_COUNT - 1);
    for (unsigned depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += DEPTH_STEP)
        checksum += 2 * garbage_tree_count(depth) * tree_node_count(depth);
    return checksum;
}

static struct result work(struct mutator mutator, const struct worker *worker)
{
    (void)worker;
    struct {
        struct node *tree;
        struct numbers *numbers;
    } kept = {build_top_down(mutator, KEPT_DEPTH), NULL};
    struct frame frame;
    allocator_push(mutator, &frame, &kept, 2);
    kept.numbers = require_memory(allocator_allocate_pointer_free(mutator, NUMBERS, sizeof *kept.numbers));
    for (unsigned index = 0; index < KEPT_NUMBER_COUNT; index++)
        kept.numbers->values[index] = (double)index;
    escape(kept.tree);
    escape(kept.numbers);

    uint64_t checksum = build_garbage(mutator);
    checksum += verify_tree(kept.tree, KEPT_DEPTH, 1) + verify_numbers(kept.numbers);
    allocator_pop(mutator, &frame);
    return (struct result){checksum, expected_checksum()};
}

int main(int argument_count, char **arguments)
{
    size_t node_count = tree_node_count(KEPT_DEPTH) + tree_node_count(MAX_DEPTH);
    struct benchmark gcbench = {
        .live_bytes = node_count * cell_bytes(sizeof(struct node)) + cell_bytes(sizeof(struct numbers)),
        .layouts = layouts,
        .layout_count = TYPE_COUNT,
        .work = work,
    };
    return harness_run(&gcbench, argument_count, arguments);
}
