#include "census/model.h"

#include "model/random.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    ROUNDS = 4,
    ROUND_NODES = 30000,
    ROUND_ROOTS = 40,
    /* Of the edges. With so few, many nodes are garbage and many have several holders. */
    EDGE_PERCENT = 55,
    LARGE_NODES_APART = 1000,
    MOST_ENTRIES = 256,
};

struct shadow {
    const struct model_type *type;
    size_t bytes;
    struct shadow *edges[EDGES];
    unsigned last_search;
};

struct model {
    const struct model_type *types;
    size_t type_count;
    struct random random;
    unsigned round;
    unsigned searches;
    struct shadow nodes[ROUNDS][ROUND_NODES];
    struct shadow *roots[ROUNDS * ROUND_ROOTS]; /* beside kept.objects */
    struct shadow *queue[ROUNDS * ROUND_NODES];
};

lgc_census_entry census_entry(const char *name)
{
    static lgc_census_entry entries[MOST_ENTRIES];
    size_t count = lgc_get_census(NULL, 0, entries, MOST_ENTRIES, sizeof *entries);
    assert_in_range(count, 0, MOST_ENTRIES);
    for (size_t i = 0; i < count; i++)
        if (strcmp(entries[i].name, name) == 0)
            return entries[i];
    return (lgc_census_entry){0};
}

struct errand {
    void (*body)(void *context);
    void *context;
};

static void *run_attached(void *context)
{
    const struct errand *errand = context;
    door_attach();
    errand->body(errand->context);
    door_detach();
    return NULL;
}

void run_apart(void (*body)(void *context), void *context)
{
    pthread_t thread;
    door_detach();
    assert_int_equal(pthread_create(&thread, NULL, run_attached, &(struct errand){body, context}), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    door_attach();
}

static const struct model_type *choose_type(struct model *model, size_t index)
{
    for (;;) {
        /* The earlier types are the commoner. */
        const struct model_type *type =
            &model->types[random_below(&model->random, 1 + random_below(&model->random, model->type_count))];
        if (type->bytes < KIB || index % LARGE_NODES_APART < LARGE_NODES_APART / 50)
            return type;
    }
}

static void build_round(void *context)
{
    struct model *model = context;
    struct shadow *nodes = model->nodes[model->round - 1];
    size_t first = kept.count;
    for (size_t i = 0; i < ROUND_NODES; i++) {
        nodes[i].type = choose_type(model, i);
        void *object = model_allocate(nodes[i].type);
        nodes[i].bytes = lgc_object_size(object);
        keep(object);
    }
    for (size_t i = 0; i < (size_t)ROUND_NODES * EDGES; i++) {
        if (nodes[i / EDGES].type->is_leaf || random_below(&model->random, 100) >= EDGE_PERCENT)
            continue;
        size_t target = random_below(&model->random, ROUND_NODES);
        nodes[i / EDGES].edges[i % EDGES] = &nodes[target];
        model_store(kept.objects[first + i / EDGES], i % EDGES, kept.objects[first + target]);
    }
    drop_from(first + ROUND_ROOTS);
    for (size_t i = 0; i < first + ROUND_ROOTS; i++) {
        if (i >= first)
            model->roots[i] = &nodes[i - first];
        else if (random_below(&model->random, 4))
            model->roots[i] = (void *)(kept.objects[i] = NULL);
    }
}

static size_t reach(struct model *model, struct shadow *node, size_t count)
{
    if (node && node->last_search != model->searches) {
        node->last_search = model->searches;
        model->queue[count++] = node;
    }
    return count;
}

static void compare(struct model *model)
{
    size_t count = 0;
    model->searches++;
    for (size_t i = 0; i < kept.count; i++)
        count = reach(model, model->roots[i], count);
    for (size_t i = 0; i < count; i++)
        for (size_t edge = 0; edge < EDGES; edge++)
            count = reach(model, model->queue[i]->edges[edge], count);
    assert_in_range(count, ROUND_NODES / 10, model->round * ROUND_NODES - ROUND_NODES / 10);
    lgc_census census;
    lgc_get_census(&census, sizeof census, NULL, 0, 0);
    assert_int_equal(census.objects - census_entry("blob").objects, count);
    for (const struct model_type *type = model->types; type < model->types + model->type_count; type++) {
        lgc_census_entry expected = {0};
        for (size_t i = 0; i < count; i++) {
            bool is_alike = strcmp(model->queue[i]->type->name, type->name) == 0;
            expected.objects += is_alike;
            expected.bytes += is_alike ? model->queue[i]->bytes : 0;
        }
        lgc_census_entry entry = census_entry(type->name);
        if (entry.objects != expected.objects || entry.bytes != expected.bytes)
            fail_msg("round %u has %lu of \"%s\" in %lu bytes, not %lu in %lu", model->round, entry.objects,
                     type->name, entry.bytes, expected.objects, expected.bytes);
    }
}

void assert_each_census_equals_model(const struct model_type *types, size_t type_count, uint64_t seed,
                                     void (*take)(void))
{
    struct model *model = calloc(1, sizeof *model);
    assert_non_null(model);
    model->types = types;
    model->type_count = type_count;
    model->random.state = seed;
    for (model->round = 1; model->round <= ROUNDS; model->round++) {
        run_apart(build_round, model);
        /* The second finds survivors, and knows which types are common. */
        for (int again = 0; again < 2; again++) {
            take();
            compare(model);
        }
    }
    free(model);
}

static void request_census(void)
{
    assert_true(lgc_take_census(0, NULL));
}

void assert_census_equals_model(const struct model_type *types, size_t type_count, uint64_t seed)
{
    assert_each_census_equals_model(types, type_count, seed, request_census);
}
