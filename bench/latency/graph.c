#include "graph.h"

enum {
    /* Shallow, so that reaching a random anchor costs a request only a few cache misses. */
    TREE_DEPTH = 4,
    TREE_ANCHOR_COUNT = 1 << TREE_DEPTH,
    /* In a tree the root is 1, the children of n are 2n and 2n + 1, and the tokens follow the anchors. */
    FIRST_ANCHOR = TREE_ANCHOR_COUNT,
    FIRST_TOKEN = 2 * TREE_ANCHOR_COUNT,
    TREE_NODE_COUNT = 3 * TREE_ANCHOR_COUNT - 1,
    /* A third of all that is allocated. Over a run that is more than the heap has free, so a generational
     * collector cannot do without collecting its old objects. */
    CARGO_NODE_COUNT = 128,
    /* Cargo is a quarter of the live size: it outlives a nursery, and most of the graph stays shuffled. */
    LIVE_BYTES_PER_CARGO_BYTE = 4,
};

/* A prime above any number of anchors, so that its multiples visit them all before they repeat. */
static const uint64_t anchor_stride = 2654435761;

enum type {
    NODE,
    DIRECTORY,
    TYPE_COUNT,
};

/* An anchor has its cargo on the left and its token on the right. */
struct node {
    struct header header;
    struct node *left;
    struct node *right;
    uint64_t key;
    uint64_t token_key; /* of the token that an anchor should hold */
};

_Static_assert(sizeof(struct node) - sizeof(struct header) == 32, "the workload is defined on 32-byte nodes");

struct directory {
    struct header header;
    uint64_t count;
    struct node *nodes[];
};

static const struct layout layouts[TYPE_COUNT] = {
    [NODE] = {"node", sizeof(struct node), offsetof(struct node, left), .pointer_count = 2},
    [DIRECTORY] = {.name = "directory", .bytes = sizeof(struct directory), .elements_are_pointers = true},
};

static inline struct node *new_node(struct mutator mutator, uint64_t key)
{
    struct node *node = require_memory(allocator_allocate(mutator, NODE, sizeof *node));
    node->left = NULL;
    node->right = NULL;
    node->key = key;
    node->token_key = 0;
    return node;
}

static struct directory *new_directory(struct mutator mutator, uint64_t count)
{
    size_t size_bytes = sizeof(struct directory) + count * sizeof(struct node *);
    struct directory *directory = require_memory(allocator_allocate(mutator, DIRECTORY, size_bytes));
    directory->count = count;
    return directory;
}

/* A balanced tree whose keys count up from `key`, in preorder. */
static struct node *new_tree(struct mutator mutator, uint64_t key, unsigned node_count)
{
    if (node_count <= 1)
        return node_count ? new_node(mutator, key) : NULL;
    unsigned left_count = node_count / 2;
    struct node *children[] = {new_tree(mutator, key + 1, left_count), NULL};
    struct frame frame;
    allocator_push(mutator, &frame, children, 2);
    children[1] = new_tree(mutator, key + 1 + left_count, node_count - 1 - left_count);
    struct node *node = new_node(mutator, key);
    node->left = children[0];
    node->right = children[1];
    allocator_pop(mutator, &frame);
    return node;
}

static void require_key(const struct node *node, uint64_t key)
{
    if (!node || node->key != key)
        harness_fail("the live graph is damaged");
}

static uint64_t graph_key(uint64_t tree, unsigned position)
{
    return tree * TREE_NODE_COUNT + position;
}

/* Above all the keys of the shuffled nodes. */
static uint64_t cargo_key(const struct graph *graph, uint64_t cargo)
{
    return graph_key(graph->tree_count, 1) + cargo * CARGO_NODE_COUNT;
}

static struct node *find_anchor(const struct graph *graph, uint64_t number)
{
    number %= graph->tree_count * TREE_ANCHOR_COUNT;
    uint64_t tree = number / TREE_ANCHOR_COUNT;
    struct node *node = graph->directory->nodes[tree];
    for (unsigned level = TREE_DEPTH; level > 0 && node; level--)
        node = number >> (level - 1) & 1 ? node->right : node->left;
    require_key(node, graph_key(tree, FIRST_ANCHOR + number % TREE_ANCHOR_COUNT));
    return node;
}

static struct node *anchor_of_cargo(const struct graph *graph, uint64_t cargo)
{
    return find_anchor(graph, cargo * anchor_stride);
}

static void add_cargo(struct mutator mutator, struct graph *graph)
{
    struct node *cargo = new_tree(mutator, cargo_key(graph, graph->next_cargo), CARGO_NODE_COUNT);
    struct node *anchor = anchor_of_cargo(graph, graph->next_cargo++);
    allocator_store(mutator, anchor, &anchor->left, cargo);
}

static void drop_oldest_cargo(struct mutator mutator, const struct graph *graph)
{
    uint64_t cargo = graph->next_cargo - graph->cargo_count;
    struct node *anchor = anchor_of_cargo(graph, cargo);
    require_key(anchor->left, cargo_key(graph, cargo));
    allocator_store(mutator, anchor, &anchor->left, NULL);
}

/* Nothing else refers to a token, so a marker that has passed only one of the anchors needs its barrier. */
static void swap_tokens(struct mutator mutator, struct graph *graph)
{
    struct node *first = find_anchor(graph, scramble(graph->random_count++) >> 1);
    struct node *second = find_anchor(graph, scramble(graph->random_count++) >> 1);
    struct node *token = first->right;
    uint64_t token_key = first->token_key;
    allocator_store(mutator, first, &first->right, second->right);
    first->token_key = second->token_key;
    allocator_store(mutator, second, &second->right, token);
    second->token_key = token_key;
}

void graph_serve_request(struct mutator mutator, struct graph *graph)
{
    escape(new_tree(mutator, 0, REQUEST_NODE_COUNT - CARGO_NODE_COUNT));
    drop_oldest_cargo(mutator, graph);
    add_cargo(mutator, graph);
    swap_tokens(mutator, graph);
}

/* A permutation of the numbers below `count`: each step is one of all numbers of so many bits. */
static uint64_t shuffle(uint64_t index, uint64_t count)
{
    unsigned bits = 64 - (unsigned)__builtin_clzll(count);
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (unsigned round = 0; round < 3; round++) {
            index = (index * anchor_stride + 1) & mask;
            index ^= index >> bits / 2;
        }
    } while (index >= count);
    return index;
}

static void link_tree(struct mutator mutator, struct graph *graph, const struct directory *loose,
                      uint64_t tree)
{
    /* In three passes, so that the cache misses of each overlap. */
    uint64_t places[TREE_NODE_COUNT + 1];
    for (unsigned position = 1; position <= TREE_NODE_COUNT; position++) {
        places[position] = shuffle(graph_key(tree, position) - 1, loose->count);
        __builtin_prefetch(&loose->nodes[places[position]]);
    }
    struct node *nodes[TREE_NODE_COUNT + 1];
    for (unsigned position = 1; position <= TREE_NODE_COUNT; position++) {
        nodes[position] = loose->nodes[places[position]];
        nodes[position]->key = graph_key(tree, position);
    }
    for (size_t position = 1; position < FIRST_TOKEN; position++) {
        struct node *node = nodes[position];
        if (position < FIRST_ANCHOR) {
            allocator_store(mutator, node, &node->left, nodes[2 * position]);
            allocator_store(mutator, node, &node->right, nodes[2 * position + 1]);
        } else {
            allocator_store(mutator, node, &node->right, nodes[position + TREE_ANCHOR_COUNT]);
            node->token_key = node->right->key;
        }
    }
    allocator_store(mutator, graph->directory, &graph->directory->nodes[tree], nodes[1]);
}

/* Not inlined, so that no pointer to the loose nodes lingers in the caller's frame or registers. */
__attribute__((noinline)) static void build_shuffled_trees(struct mutator mutator, struct graph *graph)
{
    struct directory *loose = new_directory(mutator, graph->tree_count * TREE_NODE_COUNT);
    struct frame frame;
    allocator_push(mutator, &frame, &loose, 1);
    for (uint64_t index = 0; index < loose->count; index++) {
        struct node *node = new_node(mutator, 0);
        allocator_store(mutator, loose, &loose->nodes[index], node);
    }
    /* Nodes that were linked while young would be copied into the order of their links. */
    allocator_settle();
    for (uint64_t tree = 0; tree < graph->tree_count; tree++)
        link_tree(mutator, graph, loose, tree);
    allocator_pop(mutator, &frame);
    allocator_free(loose);
}

void graph_build(struct mutator mutator, struct graph *graph, size_t live_bytes)
{
    harness_define(mutator, layouts, TYPE_COUNT);
    size_t cargo_bytes = live_bytes / LIVE_BYTES_PER_CARGO_BYTE;
    *graph = (struct graph){
        .tree_count = (live_bytes - cargo_bytes) / NODE_BYTES / TREE_NODE_COUNT,
        .cargo_count = cargo_bytes / NODE_BYTES / CARGO_NODE_COUNT,
    };
    allocator_push(mutator, &graph->frame, &graph->directory, 1);
    graph->directory = new_directory(mutator, graph->tree_count);
    build_shuffled_trees(mutator, graph);
    while (graph->next_cargo < graph->cargo_count)
        add_cargo(mutator, graph);
    allocator_settle();
}

static void verify_cargo(const struct node *node, uint64_t key, unsigned node_count)
{
    if (node_count == 0)
        return;
    require_key(node, key);
    unsigned left_count = node_count / 2;
    verify_cargo(node->left, key + 1, left_count);
    verify_cargo(node->right, key + 1 + left_count, node_count - 1 - left_count);
}

/* Level by level, so that the cache misses overlap. */
static void verify_tree(const struct graph *graph, uint64_t tree)
{
    const struct node *nodes[FIRST_TOKEN] = {[1] = graph->directory->nodes[tree]};
    for (size_t position = 1; position < FIRST_TOKEN; position++) {
        const struct node *node = nodes[position];
        require_key(node, graph_key(tree, (unsigned)position));
        __builtin_prefetch(node->left);
        __builtin_prefetch(node->right);
        if (position < FIRST_ANCHOR) {
            nodes[2 * position] = node->left;
            nodes[2 * position + 1] = node->right;
        }
    }
    for (unsigned position = FIRST_ANCHOR; position < FIRST_TOKEN; position++)
        require_key(nodes[position]->right, nodes[position]->token_key);
}

void graph_verify(const struct graph *graph)
{
    for (uint64_t cargo = graph->next_cargo - graph->cargo_count; cargo < graph->next_cargo; cargo++)
        verify_cargo(anchor_of_cargo(graph, cargo)->left, cargo_key(graph, cargo), CARGO_NODE_COUNT);
    for (uint64_t tree = 0; tree < graph->tree_count; tree++)
        verify_tree(graph, tree);
}

void graph_drop(struct mutator mutator, struct graph *graph)
{
    allocator_pop(mutator, &graph->frame);
}
