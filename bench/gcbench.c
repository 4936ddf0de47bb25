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

struct node {
    struct node *left;
    struct node *right;
    uint64_t depth;
    /* The root is 1, and the children of n are 2n and 2n + 1, so no two nodes of a tree are alike. */
    uint64_t position;
};

_Static_assert(sizeof(struct node) == 32, "the workload is defined on 32-byte nodes");

static size_t tree_node_count(unsigned depth)
{
    return ((size_t)2 << depth) - 1;
}

static struct node *new_node(struct node *left, struct node *right, uint64_t depth, uint64_t position)
{
    struct node *node = require_memory(allocator_allocate(sizeof *node));
    *node = (struct node){left, right, depth, position};
    return node;
}

static void populate(struct node *node)
{
    if (node->depth == 0)
        return;
    node->left = new_node(NULL, NULL, node->depth - 1, 2 * node->position);
    node->right = new_node(NULL, NULL, node->depth - 1, 2 * node->position + 1);
    populate(node->left);
    populate(node->right);
}

static struct node *build_top_down(unsigned depth)
{
    struct node *root = new_node(NULL, NULL, depth, 1);
    populate(root);
    return root;
}

static struct node *build_subtree(unsigned depth, uint64_t position)
{
    if (depth == 0)
        return new_node(NULL, NULL, 0, position);
    struct node *left = build_subtree(depth - 1, 2 * position);
    struct node *right = build_subtree(depth - 1, 2 * position + 1);
    return new_node(left, right, depth, position);
}

static struct node *build_bottom_up(unsigned depth)
{
    return build_subtree(depth, 1);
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
__attribute__((noinline)) static uint64_t build_and_drop(struct node *(*build)(unsigned), unsigned depth)
{
    struct node *root = build(depth);
    escape(root);
    uint64_t checksum = 0;
    for (const struct node *node = root; node; node = node->left)
        checksum = checksum_add(checksum, node->position);
    if (!allocator_collects())
        free_tree(root);
    return checksum;
}

static uint64_t build_garbage(uint64_t checksum)
{
    for (unsigned depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += DEPTH_STEP) {
        size_t tree_count = 2 * tree_node_count(VOLUME_DEPTH) / tree_node_count(depth);
        for (size_t tree = 0; tree < tree_count; tree++)
            checksum = checksum_add(checksum, build_and_drop(build_top_down, depth));
        for (size_t tree = 0; tree < tree_count; tree++)
            checksum = checksum_add(checksum, build_and_drop(build_bottom_up, depth));
    }
    return checksum;
}

static uint64_t verify_tree(uint64_t checksum, const struct node *node, unsigned depth, uint64_t position)
{
    if (!node || node->depth != depth || node->position != position)
        harness_fail("the long-lived tree is damaged");
    checksum = checksum_add(checksum, node->position);
    if (depth == 0)
        return checksum;
    checksum = verify_tree(checksum, node->left, depth - 1, 2 * position);
    return verify_tree(checksum, node->right, depth - 1, 2 * position + 1);
}

static uint64_t verify_numbers(uint64_t checksum, const double *numbers)
{
    for (unsigned index = 0; index < KEPT_NUMBER_COUNT; index++) {
        if (numbers[index] != (double)index)
            harness_fail("the long-lived array is damaged");
        checksum = checksum_add(checksum, (uint64_t)numbers[index]);
    }
    return checksum;
}

static uint64_t work(const struct worker *worker)
{
    struct node *tree = build_top_down(KEPT_DEPTH);
    double *numbers = require_memory(allocator_allocate_pointer_free(KEPT_NUMBER_COUNT * sizeof *numbers));
    for (unsigned index = 0; index < KEPT_NUMBER_COUNT; index++)
        numbers[index] = (double)index;
    escape(tree);
    escape(numbers);

    uint64_t checksum = build_garbage(worker->index);
    checksum = verify_tree(checksum, tree, KEPT_DEPTH, 1);
    return verify_numbers(checksum, numbers);
}

int main(int argument_count, char **arguments)
{
    size_t node_count = tree_node_count(KEPT_DEPTH) + tree_node_count(MAX_DEPTH);
    struct benchmark gcbench = {
        .live_bytes =
            node_count * cell_bytes(sizeof(struct node)) + cell_bytes(KEPT_NUMBER_COUNT * sizeof(double)),
        .work = work,
    };
    return harness_run(&gcbench, argument_count, arguments);
}
