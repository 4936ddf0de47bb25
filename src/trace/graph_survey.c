#include "trace/graph_survey.h"

#include <string.h>

/* A key's tag and `next` are an index plus one, or 0. */
struct chained_value {
    const char *value;
    uint32_t next;
};

static bool reserve(struct survey *survey, struct buffer *buffer, size_t bytes)
{
    survey->has_failed = survey->has_failed || !buffer_reserve(buffer, bytes);
    return !survey->has_failed;
}

static void reach(struct survey *survey, const char *object)
{
    if (!index_add(&survey->index, object))
        return;
    if (survey->depth < SURVEY_STACK_ENTRIES) {
        survey->stack[survey->depth++] = object;
        return;
    }
    index_set_waiting(&survey->index, object);
    survey->has_waiting = true;
}

static void chain_to_key(struct survey *survey, const struct graph_edge *edge)
{
    if (!reserve(survey, &survey->values, (survey->value_count + (size_t)1) * sizeof(struct chained_value)))
        return;
    struct map_entry *key = address_map_find(&survey->keys, edge->key);
    uint32_t next = key ? key->tag : 0;
    key = key ?: address_map_add(&survey->keys, (void *)edge->key);
    if (!key) {
        survey->has_failed = true;
        return;
    }
    ((struct chained_value *)survey->values.data)[survey->value_count] =
        (struct chained_value){edge->target, next};
    key->tag = ++survey->value_count;
}

static void follow_edge(struct graph_visitor *visitor, const struct graph_edge *edge)
{
    struct survey *survey = (struct survey *)visitor;
    if (edge->strength == EDGE_EPHEMERAL)
        chain_to_key(survey, edge);
    if (edge->strength == EDGE_EPHEMERAL ? index_has(&survey->index, edge->key) : edge->strength != EDGE_WEAK)
        reach(survey, edge->target);
}

void survey_visit_edges(struct survey *survey, const char *object)
{
    graph_door.visit_edges(object);
    const struct map_entry *key = survey->keys.count ? address_map_find(&survey->keys, object) : NULL;
    for (uint32_t next = key ? key->tag : 0; next;) {
        struct chained_value each = ((struct chained_value *)survey->values.data)[next - 1];
        survey->visitor.edge(&survey->visitor, &(struct graph_edge){.target = each.value,
                                                                    .name = "its value in an ephemeron",
                                                                    .strength = EDGE_IMPLIED});
        next = each.next;
    }
}

static void drain_stack(struct survey *survey)
{
    while (survey->depth)
        survey_visit_edges(survey, survey->stack[--survey->depth]);
}

static void scan_waiting(const char *object, void *survey)
{
    survey_visit_edges(survey, object);
    drain_stack(survey);
}

static void keep_coming_root(struct survey *survey)
{
    if (survey->coming_root.edge_count &&
        reserve(survey, &survey->roots, (survey->root_count + 1) * sizeof(struct survey_root))) {
        ((struct survey_root *)survey->roots.data)[survey->root_count++] = survey->coming_root;
        survey->root_name_bytes += strlen((char *)survey->root_names.data + survey->root_name_bytes) + 1;
    }
    survey->coming_root.edge_count = 0;
}

static void begin_root(struct graph_visitor *visitor, enum root_kind kind, const char *name)
{
    struct survey *survey = (struct survey *)visitor;
    keep_coming_root(survey);
    survey->coming_root = (struct survey_root){kind, survey->root_name_bytes, survey->root_edge_count, 0};
    if (reserve(survey, &survey->root_names, survey->root_name_bytes + strlen(name) + 1))
        stpcpy((char *)survey->root_names.data + survey->root_name_bytes, name);
}

static void add_root_edge(struct graph_visitor *visitor, const struct graph_edge *edge)
{
    struct survey *survey = (struct survey *)visitor;
    reach(survey, edge->target);
    if (!index_has(&survey->index, edge->target) ||
        !reserve(survey, &survey->root_edges,
                 (survey->root_edge_count + 1) * sizeof(struct survey_root_edge)))
        return;
    ((struct survey_root_edge *)survey->root_edges.data)[survey->root_edge_count++] =
        (struct survey_root_edge){edge->target, edge->name, edge->index};
    survey->coming_root.edge_count++;
}

static void reach_from(struct survey *survey, void (*visit_roots)(void))
{
    survey->visitor.edge = add_root_edge;
    visit_roots();
    keep_coming_root(survey);
    survey->visitor.edge = follow_edge;
    drain_stack(survey);
    while (survey->has_waiting) {
        survey->has_waiting = false;
        index_take_waiting(&survey->index, scan_waiting, survey);
    }
}

static bool has_reached(struct graph_visitor *visitor, const char *object)
{
    return index_has(&((struct survey *)visitor)->index, object);
}

static bool note_vacancy(struct graph_visitor *visitor, const char *cell)
{
    return index_bar(&((struct survey *)visitor)->index, cell);
}

bool survey_take(struct survey *survey, bool distrusts_own_frames)
{
    survey->visitor = (struct graph_visitor){.has_reached = has_reached,
                                             .root = begin_root,
                                             .vacancy = note_vacancy,
                                             .distrusts_own_frames = distrusts_own_frames};
    survey->keys.entry_bytes = sizeof(struct map_entry);
    if (!graph_door.begin(&survey->visitor) || !index_init(&survey->index))
        return false;
    reach_from(survey, graph_door.visit_roots);
    reach_from(survey, graph_door.visit_finalizable);
    index_number(&survey->index);
    return !survey->has_failed && !survey->index.has_failed;
}

void survey_end(struct survey *survey)
{
    graph_door.end();
    index_free(&survey->index);
    address_map_free(&survey->keys);
    buffer_free(&survey->values);
    buffer_free(&survey->roots);
    buffer_free(&survey->root_edges);
    buffer_free(&survey->root_names);
}
