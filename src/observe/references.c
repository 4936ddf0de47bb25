#include "observe/references.h"

#include "os/memory.h"
#include "trace/address_map.h"
#include "trace/classes.h"
#include "trace/graph_survey.h"

#include <string.h>

/* The key is both classes, scaled to spread like addresses. */
struct pair {
    struct map_entry entry;
    uint64_t count;
};

struct counter {
    struct graph_visitor visitor;
    struct address_map pairs;
    const struct graph_index *index; /* of the live objects; NULL in a cycle */
    const char *object;
    object_class from; /* CLASS_LIMIT until the object has shown an edge */
    bool has_failed;
};

static struct {
    uint64_t census_id;
    struct buffer entries;
    size_t count;
} last;

static void count_edge(struct graph_visitor *visitor, const struct graph_edge *edge)
{
    struct counter *counter = (struct counter *)visitor;
    if (edge->strength == EDGE_WEAK || edge->strength == EDGE_IMPLIED ||
        !visitor->has_reached(visitor, edge->target))
        return;
    if (counter->from == CLASS_LIMIT)
        counter->from = class_of(counter->object);
    void *key = (void *)(((uintptr_t)counter->from * CLASS_LIMIT + class_of(edge->target)) * sizeof(void *));
    struct pair *pair = address_map_find(&counter->pairs, key);
    uint64_t count = pair ? pair->count : 0;
    pair = pair ?: address_map_add(&counter->pairs, key);
    if (pair)
        pair->count = count + 1;
    counter->has_failed |= !pair;
}

static bool has_reached(struct graph_visitor *visitor, const char *object)
{
    const struct graph_index *index = ((struct counter *)visitor)->index;
    return index ? index_has(index, object) : graph_door.has_survived(object);
}

static void count_object(const char *object, void *context)
{
    struct counter *counter = context;
    counter->object = object;
    counter->from = CLASS_LIMIT;
    if (!counter->has_failed)
        graph_door.visit_edges(object);
}

static bool comes_after(const lgc_type_reference *one, const lgc_type_reference *other)
{
    if (one->count != other->count)
        return one->count < other->count;
    return (strcmp(one->from, other->from) ?: strcmp(one->to, other->to)) > 0;
}

static void sift_down(lgc_type_reference *entries, size_t count, size_t place, lgc_type_reference entry)
{
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && comes_after(&entries[child + 1], &entries[child]);
        if (!comes_after(&entries[child], &entry))
            break;
        entries[place] = entries[child];
    }
    entries[place] = entry;
}

/* Heapsort, because qsort calls malloc. */
static void sort(lgc_type_reference *entries, size_t count)
{
    for (size_t place = count / 2; place-- > 0;)
        sift_down(entries, count, place, entries[place]);
    while (count-- > 1) {
        lgc_type_reference displaced = entries[count];
        entries[count] = entries[0];
        sift_down(entries, count, 0, displaced);
    }
}

static bool keep(const struct address_map *pairs)
{
    if (!buffer_reserve(&last.entries, pairs->count * sizeof(lgc_type_reference)))
        return false;
    lgc_type_reference *entries = last.entries.data;
    last.count = pairs->count;
    for (size_t i = 0; i < last.count; i++) {
        const struct pair *pair = (const struct pair *)pairs->entries.data + i;
        uintptr_t key = (uintptr_t)pair->entry.key / sizeof(void *);
        entries[i] = (lgc_type_reference){class_name((object_class)(key / CLASS_LIMIT)),
                                          class_name(key % CLASS_LIMIT), pair->count};
    }
    sort(entries, last.count);
    return true;
}

static bool count_all(uint64_t census_id, const struct graph_index *index)
{
    struct counter counter = {.visitor = {.edge = count_edge, .has_reached = has_reached},
                              .pairs = {.entry_bytes = sizeof(struct pair)},
                              .index = index};
    bool has_begun = graph_door.begin(&counter.visitor);
    if (has_begun && index)
        index_visit(index, count_object, &counter);
    else if (has_begun)
        graph_door.visit_survivors(count_object, &counter);
    graph_door.end();
    bool is_kept = has_begun && !counter.has_failed && keep(&counter.pairs);
    address_map_free(&counter.pairs);
    last.census_id = is_kept ? census_id : last.census_id;
    return is_kept;
}

bool references_count(uint64_t census_id)
{
    return count_all(census_id, NULL);
}

bool references_count_surveyed(uint64_t census_id, const struct survey *survey)
{
    graph_door.end();
    return count_all(census_id, &survey->index);
}

struct references_record references_last(void)
{
    return (struct references_record){last.census_id, last.entries.data, last.count};
}
