#include "trace/graph_index.h"

bool index_init(struct graph_index *index)
{
    *index = (struct graph_index){.group_count = space.bytes / INDEX_GROUP_BYTES + 1,
                                  .off_heap = {.entry_bytes = sizeof(struct map_entry)}};
    index->groups = os_map(index->group_count * sizeof *index->groups);
    return index->groups != NULL;
}

void index_free(struct graph_index *index)
{
    if (index->groups)
        os_unmap(index->groups, index->group_count * sizeof *index->groups);
    address_map_free(&index->off_heap);
}

/* NULL for an object outside the blocks. */
static struct index_group *group_of(const struct graph_index *index, const char *object)
{
    size_t group = space_offset(object) / INDEX_GROUP_BYTES;
    return group < index->group_count ? &index->groups[group] : NULL;
}

static uint64_t bit_of(const char *object)
{
    return UINT64_C(1) << (space_offset(object) % INDEX_GROUP_BYTES / INDEX_WORD_BYTES);
}

static const char *lowest_object(size_t group, uint64_t bits)
{
    return space.base + group * INDEX_GROUP_BYTES + (size_t)__builtin_ctzl(bits) * INDEX_WORD_BYTES;
}

static struct map_entry *off_heap_entries(const struct graph_index *index)
{
    return index->off_heap.entries.data;
}

bool index_bar(struct graph_index *index, const char *object)
{
    struct index_group *group = group_of(index, object);
    if (!group || group->flags & bit_of(object))
        return false;
    group->flags |= bit_of(object);
    return true;
}

static bool add_off_heap(struct graph_index *index, const char *object)
{
    if (address_map_find(&index->off_heap, object))
        return false;
    struct map_entry *entry = address_map_add(&index->off_heap, (void *)object);
    if (entry)
        entry->tag = false;
    index->has_failed |= !entry;
    return entry != NULL;
}

bool index_add(struct graph_index *index, const char *object)
{
    struct index_group *group = group_of(index, object);
    if (!group)
        return add_off_heap(index, object);
    if ((group->members | group->flags) & bit_of(object))
        return false;
    group->members |= bit_of(object);
    return true;
}

bool index_has(const struct graph_index *index, const char *object)
{
    const struct index_group *group = group_of(index, object);
    return group ? (group->members & bit_of(object)) != 0
                 : address_map_find(&index->off_heap, object) != NULL;
}

void index_set_waiting(struct graph_index *index, const char *object)
{
    struct index_group *group = group_of(index, object);
    if (group)
        group->flags |= bit_of(object);
    else
        ((struct map_entry *)address_map_find(&index->off_heap, object))->tag = true;
}

void index_take_waiting(struct graph_index *index, void (*visit)(const char *object, void *context),
                        void *context)
{
    for (size_t i = 0; i < index->group_count; i++) {
        struct index_group *group = &index->groups[i];
        for (uint64_t waiting; (waiting = group->members & group->flags);) {
            const char *object = lowest_object(i, waiting);
            group->flags &= ~bit_of(object);
            visit(object, context);
        }
    }
    for (uint32_t i = 0; i < index->off_heap.count; i++) {
        if (!off_heap_entries(index)[i].tag)
            continue;
        off_heap_entries(index)[i].tag = false;
        visit(off_heap_entries(index)[i].key, context);
    }
}

void index_number(struct graph_index *index)
{
    index->count = index->off_heap.count;
    for (struct index_group *group = index->groups; group < index->groups + index->group_count; group++) {
        /* Pages of the index that stand for no member stay untouched. */
        if (!group->members)
            continue;
        group->first_number = index->count;
        index->count += (size_t)__builtin_popcountl(group->members);
    }
}

size_t index_number_of(const struct graph_index *index, const char *object)
{
    const struct index_group *group = group_of(index, object);
    if (!group) {
        const struct map_entry *entry = address_map_find(&index->off_heap, object);
        return entry ? (size_t)(entry - off_heap_entries(index)) : INDEX_ABSENT;
    }
    if (!(group->members & bit_of(object)))
        return INDEX_ABSENT;
    return group->first_number + (size_t)__builtin_popcountl(group->members & (bit_of(object) - 1));
}

void index_visit(const struct graph_index *index, void (*visit)(const char *object, void *context),
                 void *context)
{
    for (uint32_t i = 0; i < index->off_heap.count; i++)
        visit(off_heap_entries(index)[i].key, context);
    for (size_t i = 0; i < index->group_count; i++)
        for (uint64_t bits = index->groups[i].members; bits; bits &= bits - 1)
            visit(lowest_object(i, bits), context);
}
