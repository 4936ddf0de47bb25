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

struct quad {
    /* The root is 0, and the children of n are 4n + 1 to 4n + 4, so no two nodes of a tree are alike. */
    uint64_t position;
    struct quad *children[CHILD_COUNT];
};

_Static_assert(sizeof(struct quad) == 40, "the workload is defined on 40-byte nodes");

static size_t tree_node_count(unsigned depth)
{
    return depth == 0 ? 1 : 1 + CHILD_COUNT * tree_node_count(depth - 1);
}

static uint64_t child_position(uint64_t position, unsigned child)
{
    return CHILD_COUNT * position + child + 1;
}

static struct quad *build_tree(unsigned depth, uint64_t position)
{
    struct quad *quad = require_memory(allocator_allocate(sizeof *quad));
    *quad = (struct quad){.position = position};
    if (depth > 0) {
        for (unsigned child = 0; child < CHILD_COUNT; child++)
            quad->children[child] = build_tree(depth - 1, child_position(position, child));
    }
    return quad;
}

static void free_tree(struct quad *quad)
{
    for (unsigned child = 0; child < CHILD_COUNT && quad->children[child]; child++)
        free_tree(quad->children[child]);
    allocator_free(quad);
}

static uint64_t build_and_drop(uint64_t checksum)
{
    struct quad *root = build_tree(GARBAGE_DEPTH, 0);
    escape(root);
    for (const struct quad *quad = root->children[0]; quad; quad = quad->children[0])
        checksum = checksum_add(checksum, quad->position);
    if (!allocator_collects())
        free_tree(root);
    return checksum;
}

static uint64_t verify_tree(uint64_t checksum, const struct quad *quad, unsigned depth, uint64_t position)
{
    if (!quad || quad->position != position)
        harness_fail("the long-lived tree is damaged");
    checksum = checksum_add(checksum, quad->position);
    if (depth > 0) {
        for (unsigned child = 0; child < CHILD_COUNT; child++)
            checksum =
                verify_tree(checksum, quad->children[child], depth - 1, child_position(position, child));
    }
    return checksum;
}

static uint64_t work(const struct worker *worker)
{
    struct quad *tree = build_tree(KEPT_DEPTH, 0);
    escape(tree);

    size_t trees_per_round =
        (size_t)((double)worker->heap_share_bytes / ROUNDS_PER_HEAP / GARBAGE_PAYLOAD_BYTES);
    uint64_t checksum = worker->index;
    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        for (size_t garbage = 0; garbage < trees_per_round; garbage++)
            checksum = build_and_drop(checksum);
    }
    return verify_tree(checksum, tree, KEPT_DEPTH, 0);
}

int main(int argument_count, char **arguments)
{
    struct benchmark quads = {
        .live_bytes = tree_node_count(KEPT_DEPTH) * cell_bytes(sizeof(struct quad)),
        .work = work,
    };
    return harness_run(&quads, argument_count, arguments);
}
