#include "jvm/walk/climb.h"

enum {
    /* A shared object may have millions. */
    MOST_REFERRERS = 8,
    /* Of the samples: whatever leads to so many holds a good part of the class. */
    TELLING_SAMPLES = HOLDER_SAMPLES / 4,
    MOST_PASSES = MOST_HOLDER_STEPS - 2,
};

static unsigned weight_of(const struct climb_node *node)
{
    return (unsigned)__builtin_popcountl(node->samples);
}

static struct climb_node *node_for(struct climb *climb, struct climb_node node)
{
    uint16_t *slot = climb_slot(climb, node.address);
    if (!*slot && climb->node_count < CLIMB_MOST_NODES) {
        climb->nodes[climb->node_count++] = node;
        *slot = (uint16_t)climb->node_count;
    }
    return *slot ? &climb->nodes[*slot - 1] : NULL;
}

static void add_edge(struct climb *climb, const struct climb_node *from, const struct climb_node *to)
{
    if (from && from != to && climb->edge_count < CLIMB_MOST_EDGES)
        climb->edges[climb->edge_count++] =
            (struct climb_edge){(uint16_t)(from - climb->nodes), (uint16_t)(to - climb->nodes)};
}

void climb_add_sample(struct climb *climb, uintptr_t address, const struct walked_class *class,
                      unsigned number)
{
    node_for(climb, (struct climb_node){.address = address, .class = class})->samples |= UINT64_C(1)
                                                                                         << number;
}

void climb_add_referrer(struct climb *climb, struct climb_node holder, struct climb_node *held)
{
    /* Those of a class with many objects may be children that point back, and must leave room for the holder.
     */
    bool is_rare = holder.class->objects < held->class->objects * MOST_REFERRERS;
    if (!holder.is_end && held->referrers >= (is_rare ? 4U * MOST_REFERRERS : MOST_REFERRERS))
        return;
    held->referrers++;
    holder.depth = climb->depth;
    add_edge(climb, node_for(climb, holder), held);
}

static void spread_samples(struct climb *climb)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const struct climb_edge *edge = climb->edges; edge < climb->edges + climb->edge_count; edge++) {
            has_changed |= (climb->nodes[edge->to].samples & ~climb->nodes[edge->from].samples) != 0;
            climb->nodes[edge->from].samples |= climb->nodes[edge->to].samples;
        }
    }
}

static bool is_new_link(const struct climb *climb, const struct climb_edge *edge,
                        const struct walked_class *class)
{
    const struct climb_node *from = &climb->nodes[edge->from], *to = &climb->nodes[edge->to];
    return from->depth == climb->depth && from->kind == HOLDER_FIELD && from->class == class &&
           to->class == class;
}

/* A list of a million would take a million passes, so it becomes one node. No object has an odd address. */
static void look_for_chain(struct climb *climb)
{
    const struct climb_edge *end = climb->edges + climb->edge_count;
    climb->chain = NULL;
    for (const struct climb_edge *first = climb->edges; first < end && !climb->chain; first++) {
        struct climb_node chain = climb->nodes[first->from];
        if (chain.class == climb->last_chain_class || !is_new_link(climb, first, chain.class))
            continue;
        for (const struct climb_edge *edge = first; edge < end; edge++)
            chain.samples |= is_new_link(climb, edge, chain.class) ? climb->nodes[edge->to].samples : 0;
        if (weight_of(&chain) < TELLING_SAMPLES)
            continue;
        chain.address |= 1;
        climb->last_chain_class = chain.class;
        climb->chain = node_for(climb, chain);
        add_edge(climb, climb->chain, &climb->nodes[first->to]);
    }
}

bool climb_goes_on(struct climb *climb)
{
    spread_samples(climb);
    look_for_chain(climb);
    unsigned best = 0, best_new = 0, best_end = 0;
    for (const struct climb_node *node = climb->nodes; node < climb->nodes + climb->node_count; node++) {
        best = (unsigned)max_size(best, weight_of(node));
        if (node->is_end)
            best_end = (unsigned)max_size(best_end, weight_of(node));
        else if (node->depth == climb->depth)
            best_new = (unsigned)max_size(best_new, weight_of(node));
    }
    bool is_settled = best >= TELLING_SAMPLES && (2 * best_new < best || 4 * best_end >= 3 * best);
    return ++climb->depth <= MOST_PASSES && best_new &&
           (!is_settled || (climb->chain && best_end < TELLING_SAMPLES));
}

/* Of those that an earlier pass has found, the one that leads to the most. */
static const struct climb_node *next_below(const struct climb *climb, const struct climb_node *node)
{
    const struct climb_node *best = NULL;
    for (const struct climb_edge *edge = climb->edges; edge < climb->edges + climb->edge_count; edge++) {
        const struct climb_node *to = &climb->nodes[edge->to];
        if (&climb->nodes[edge->from] == node && to->depth < node->depth &&
            (!best || weight_of(to) > weight_of(best)))
            best = to;
    }
    return best;
}

/* Whether the way up has turned round, to another object of a class with many that it has already passed. */
static bool has_turned(const struct climb *climb, const struct climb_node *top)
{
    for (const struct climb_node *upper = top; upper; upper = next_below(climb, upper)) {
        bool has_left_class = false;
        for (const struct climb_node *lower = upper;
             upper->kind != HOLDER_STATIC && (lower = next_below(climb, lower));) {
            has_left_class |= lower->class != upper->class;
            if (has_left_class && lower->class == upper->class && 2 * weight_of(lower) < weight_of(upper) &&
                upper->kind != HOLDER_ELEMENT)
                return true;
        }
    }
    return false;
}

/* The nearest static field or thread if there is one; or else the farthest object. */
static const struct climb_node *choose_top(const struct climb *climb)
{
    unsigned best = 0;
    const struct climb_node *end = climb->nodes + climb->node_count, *top = NULL;
    for (const struct climb_node *node = climb->nodes; node < end; node++)
        best = (unsigned)max_size(best, weight_of(node));
    for (const struct climb_node *node = climb->nodes; node < end; node++)
        if (node->is_end && 2 * weight_of(node) > best && (!top || 3 * weight_of(node) > 4 * weight_of(top)))
            top = node;
    for (const struct climb_node *node = end; !top && node-- > climb->nodes;)
        if (4 * weight_of(node) >= 3 * best && !has_turned(climb, node))
            top = node;
    return top;
}

/* A step stands for all objects of its class on the ways to the top. */
static unsigned weight_of_like(const struct climb *climb, const struct climb_node *step,
                               const struct climb_node *top)
{
    uint64_t samples = 0;
    for (const struct climb_node *node = climb->nodes; node < climb->nodes + climb->node_count; node++)
        samples |= node->class == step->class && node->depth ? node->samples : 0;
    return (unsigned)__builtin_popcountl(samples & top->samples);
}

void climb_write_path(const struct climb *climb, struct holder_path *path)
{
    const struct climb_node *way[MOST_PASSES + 1], *top = choose_top(climb);
    size_t count = 0;
    for (const struct climb_node *node = top; node; node = next_below(climb, node))
        way[count++] = node;
    for (; count > 1; count--) {
        const struct climb_node *held = way[count - 1], *holder = way[count - 2];
        if (holder->class != held->class || holder->kind != HOLDER_FIELD)
            path->steps[path->step_count++] =
                (struct holder_step){holder->class->name, holder->kind, weight_of_like(climb, holder, top)};
    }
    if (top && !top->is_end && !top->referrers && top->depth + 1 < climb->depth)
        path->steps[path->step_count++] = (struct holder_step){0, HOLDER_ROOT, weight_of(top)};
}
