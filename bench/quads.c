/* Small trees that die at once, beside one large tree that every collection must mark. */
#include "harness.h"

enum {
    CHILD_COUNT = 4,
    KEPT_DEPTH = 10,
    GARBAGE_DEPTH = 3,
    ROUND_COUNT = 20,
    /* The four pointers in each of a small tree's 85 nodes. */
    GARBAGE_PAYLOAD_BYTES = 2720,
};

/* This many rounds allocate as much payload as the heap has bytes. */
static const double ROUNDS_PER_HEAP = 7.5;

enum type {
    QUAD,
    TYPE_COUNT,
};

struct quad {
    struct header header;
    /* The root is 0, and the children of n are 4n + 1 to 4n + 4, so no two nodes of a tree are alike. */
    uint64_t position;
    struct quad *children[CHILD_COUNT];
};

_Static_assert(sizeof(struct quad) - sizeof(struct header) == 40, "the workload is defined on 40-byte nodes");

static const struct layout layouts[TYPE_COUNT] = {
    [QUAD] = {"quad", sizeof(struct quad), offsetof(struct quad, children), .pointer_count = CHILD_COUNT},
};

static size_t tree_node_count(unsigned depth)
{
    return depth == 0 ? 1 : 1 + CHILD_COUNT * tree_node_count(depth - 1);
}

static uint64_t child_position(uint64_t position, unsigned child)
{
    return CHILD_COUNT * position + child + 1;
}

static inline struct quad *new_quad(struct mutator mutator, uint64_t position)
{
    struct quad *quad = require_memory(allocator_allocate(mutator, QUAD, sizeof *quad));
    quad->position = position;
    for (unsigned child = 0; child < CHILD_COUNT; child++)
        quad->children[child] = NULL;
    return quad;
}

/* The depth is above zero. */
static struct quad *build_tree(struct mutator mutator, unsigned depth, uint64_t position)
{
    struct quad *quad = new_quad(mutator, position);
    struct frame frame;
    allocator_push(mutator, &frame, &quad, 1);
    for (unsigned child = 0; child < CHILD_COUNT; child++) {
        struct quad *subtree = depth == 1 ? new_quad(mutator, child_position(position, child))
                                          : build_tree(mutator, depth - 1, child_position(position, child));
        allocator_store(mutator, quad, &quad->children[child], subtree);
    }
    allocator_pop(mutator, &frame);
    return quad;
}

static void free_tree(struct quad *quad)
{
    for (unsigned child = 0; child < CHILD_COUNT && quad->children[child]; child++)
        free_tree(quad->children[child]);
    allocator_free(quad);
}

static uint64_t build_and_drop(struct mutator mutator)
{
    struct quad *root = build_tree(mutator, GARBAGE_DEPTH, 0);
    escape(root);
    uint64_t checksum = 0;
    for (const struct quad *quad = root->children[0]; quad; quad = quad->children[0])
        checksum += quad->position;
    if (!allocator_collects())
        free_tree(root);
    return checksum;
}

static uint64_t verify_tree(const struct quad *quad, unsigned depth, uint64_t position)
{
    if (!quad || quad->position != position)
        harness_fail("the long-lived tree is damaged");
    uint64_t checksum = quad->position;
    if (depth > 0) {
        for (unsigned child = 0; child < CHILD_COUNT; child++)
            checksum += verify_tree(quad->children[child], depth - 1, child_position(position, child));
    }
    return checksum;
}

/* The first position of each level is the number of nodes above it. */
static uint64_t expected_checksum(size_t garbage_tree_count)
{
    uint64_t checksum = sum_up_to(tree_node_count(KEPT_DEPTH) - 1);
    for (unsigned depth = 0; depth < GARBAGE_DEPTH; depth++)
        checksum += garbage_tree_count * tree_node_count(depth);
    return checksum;
}

static struct result work(struct mutator mutator, const struct worker *worker)
{
    struct quad *tree = build_tree(mutator, KEPT_DEPTH, 0);
    struct frame frame;
    allocator_push(mutator, &frame, &tree, 1);
    escape(tree);

    size_t trees_per_round =
        (size_t)((double)worker->heap_share_bytes / ROUNDS_PER_HEAP / GARBAGE_PAYLOAD_BYTES);
    uint64_t checksum = 0;
    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        for (size_t garbage = 0; garbage < trees_per_round; garbage++)
            checksum += build_and_drop(mutator);
    }
    checksum += verify_tree(tree, KEPT_DEPTH, 0);
    allocator_pop(mutator, &frame);
    return (struct result){checksum, expected_checksum(ROUND_COUNT * trees_per_round)};
}

int main(int argument_count, char **arguments)
{
    struct benchmark quads = {
        .live_bytes = tree_node_count(KEPT_DEPTH) * cell_bytes(sizeof(struct quad)),
        .layouts = layouts,
        .layout_count = TYPE_COUNT,
        .work = work,
    };
    return harness_run(&quads, argument_count, arguments);
}
