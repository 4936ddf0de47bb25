/* A treap. A node's priority is a hash of its start, which keeps the depth logarithmic. */
#include "trace/range_set.h"

/* Node 0 stands for none. Free nodes are chained through `left`. */
struct node {
    const char *start, *end;
    uint32_t left, right;
};

static struct node *node_at(const struct range_set *set, uint32_t index)
{
    return (struct node *)set->nodes.data + index;
}

static uint64_t priority(const struct range_set *set, uint32_t index)
{
    uint64_t hash = (uintptr_t)node_at(set, index)->start * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* Every start in `left` is below every start in `right`. */
static uint32_t join(struct range_set *set, uint32_t left, uint32_t right)
{
    uint32_t root;
    uint32_t *link = &root;
    while (left && right) {
        if (priority(set, left) > priority(set, right)) {
            *link = left;
            link = &node_at(set, left)->right;
            left = *link;
        } else {
            *link = right;
            link = &node_at(set, right)->left;
            right = *link;
        }
    }
    *link = left ? left : right;
    return root;
}

/* Divides a tree between the two sides of `parent`. */
static void split_under(struct range_set *set, uint32_t tree, struct node *parent)
{
    uint32_t *left = &parent->left;
    uint32_t *right = &parent->right;
    while (tree) {
        struct node *node = node_at(set, tree);
        if (node->start < parent->start) {
            *left = tree;
            left = &node->right;
            tree = node->right;
        } else {
            *right = tree;
            right = &node->left;
            tree = node->left;
        }
    }
    *left = *right = 0;
}

static uint32_t *child_towards(struct node *node, const char *start)
{
    return start < node->start ? &node->left : &node->right;
}

static uint32_t new_node(struct range_set *set)
{
    uint32_t index = set->free_nodes;
    if (index)
        set->free_nodes = node_at(set, index)->left;
    else if (buffer_reserve(&set->nodes, ((size_t)set->used_nodes + 2) * sizeof(struct node)))
        index = ++set->used_nodes;
    return index;
}

bool range_set_add(struct range_set *set, const char *start, const char *end)
{
    for (uint32_t index = set->root; index; index = *child_towards(node_at(set, index), start)) {
        struct node *node = node_at(set, index);
        if (node->start == start) {
            node->end = end > node->end ? end : node->end;
            return true;
        }
    }
    uint32_t added = new_node(set);
    if (!added)
        return false;
    *node_at(set, added) = (struct node){.start = start, .end = end};
    uint32_t *link = &set->root;
    while (*link && priority(set, *link) > priority(set, added))
        link = child_towards(node_at(set, *link), start);
    split_under(set, *link, node_at(set, added));
    *link = added;
    return true;
}

static uint32_t remove_inside(struct range_set *set, uint32_t tree, const char *start, const char *end)
{
    if (!tree)
        return 0;
    struct node *node = node_at(set, tree);
    if (node->start > start)
        node->left = remove_inside(set, node->left, start, end);
    if (node->start < end)
        node->right = remove_inside(set, node->right, start, end);
    if (node->start < start || node->end > end)
        return tree;
    uint32_t rest = join(set, node->left, node->right);
    node->left = set->free_nodes;
    set->free_nodes = tree;
    return rest;
}

void range_set_remove_inside(struct range_set *set, const char *start, const char *end)
{
    set->root = remove_inside(set, set->root, start, end);
}

void range_set_clear(struct range_set *set)
{
    *set = (struct range_set){.nodes = set->nodes};
}

static void visit_tree(const struct range_set *set, uint32_t tree, const char *limit, range_visitor visit,
                       void *context)
{
    for (; tree; tree = node_at(set, tree)->right) {
        const struct node *node = node_at(set, tree);
        visit_tree(set, node->left, limit, visit, context);
        if (node->start >= limit)
            return;
        visit(node->start, node->end, context);
    }
}

void range_set_visit(const struct range_set *set, const char *limit, range_visitor visit, void *context)
{
    visit_tree(set, set->root, limit, visit, context);
}
