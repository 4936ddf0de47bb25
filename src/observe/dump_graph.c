#include "observe/dump_graph.h"

#include "formats/heapsnapshot.h"
#include "observe/reachable.h"
#include "os/cpu.h"
#include "trace/classes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    /* The root and "(GC roots)". The kinds that have roots follow, then the roots, then the objects. */
    TOP_NODES = 2,
    /* Each field of each element takes a string, so those of later elements go by the index alone. */
    MOST_NAMED_ELEMENTS = 4096,
};

static const char *const kind_names[ROOT_KIND_COUNT] = {
    [ROOT_GLOBAL] = "(Globals)",
    [ROOT_RANGE] = "(Registered ranges)",
    [ROOT_CALLBACK] = "(Root callbacks)",
    [ROOT_HANDLE] = "(Handles)",
    [ROOT_PIN] = "(Pins)",
    [ROOT_UNCOLLECTABLE] = "(Uncollectable objects)",
    [ROOT_TOGGLE] = "(Toggle references)",
    [ROOT_THREAD_LOCAL] = "(Thread-local variables)",
    [ROOT_FRAME] = "(Frames)",
    [ROOT_STACK] = "(Stacks)",
    [ROOT_FINALIZER] = "(Finalizers)",
};

struct dump {
    struct survey survey;
    struct snapshot snapshot;
    struct address_map strings; /* from a name's address to its number */
    size_t first_object_node;
    char name[LONGEST_CLASS_NAME_BYTES + 1];
};

/* `element` is an index plus one, or 0 for the name alone. */
static uint32_t string_for(struct dump *dump, const char *name, size_t element)
{
    void *key = (void *)((uintptr_t)name | element << CPU_ADDRESS_BITS);
    struct map_entry *entry = address_map_find(&dump->strings, key);
    if (entry)
        return entry->tag;
    entry = address_map_add(&dump->strings, key);
    if (!entry) {
        dump->snapshot.error = ENOMEM;
        return 0;
    }
    if (element)
        (void)snprintf(dump->name, sizeof dump->name, "[%zu].%s", element - 1, name);
    return entry->tag = snapshot_add_string(&dump->snapshot, element ? dump->name : name);
}

static void write_edge(struct graph_visitor *visitor, const struct graph_edge *edge)
{
    static const enum snapshot_edge_type types[] = {[EDGE_STRONG] = SNAPSHOT_PROPERTY,
                                                    [EDGE_IMPLIED] = SNAPSHOT_INTERNAL,
                                                    [EDGE_WEAK] = SNAPSHOT_WEAK,
                                                    [EDGE_EPHEMERAL] = SNAPSHOT_WEAK};
    struct dump *dump = (struct dump *)visitor;
    size_t number = index_number_of(&dump->survey.index, edge->target);
    if (number == INDEX_ABSENT)
        return;
    size_t node = dump->first_object_node + number;
    if (!edge->name || (edge->is_in_element && edge->index >= MOST_NAMED_ELEMENTS))
        snapshot_add_edge(&dump->snapshot, SNAPSHOT_ELEMENT, edge->index, node);
    else
        snapshot_add_edge(&dump->snapshot, types[edge->strength],
                          string_for(dump, edge->name, edge->is_in_element ? edge->index + 1 : 0), node);
}

static void write_object(const char *object, void *context)
{
    struct dump *dump = context;
    if (dump->snapshot.error)
        return;
    survey_visit_edges(&dump->survey, object);
    snapshot_add_node(&dump->snapshot, SNAPSHOT_OBJECT, string_for(dump, class_name(class_of(object)), 0),
                      graph_door.object_bytes(object));
}

static void write_synthetic(struct dump *dump, const char *name)
{
    snapshot_add_node(&dump->snapshot, SNAPSHOT_SYNTHETIC, snapshot_add_string(&dump->snapshot, name), 0);
}

/* Returns the number of the first root's node. */
static size_t write_kinds(struct dump *dump)
{
    const struct survey_root *all = dump->survey.roots.data;
    bool is_present[ROOT_KIND_COUNT] = {0};
    for (size_t i = 0; i < dump->survey.root_count; i++)
        is_present[all[i].kind] = true;
    snapshot_add_edge(&dump->snapshot, SNAPSHOT_ELEMENT, 0, 1);
    write_synthetic(dump, "");
    size_t first_root_node = TOP_NODES;
    for (enum root_kind kind = 0; kind < ROOT_KIND_COUNT; kind++)
        if (is_present[kind])
            snapshot_add_edge(&dump->snapshot, SNAPSHOT_ELEMENT, kind, first_root_node++);
    write_synthetic(dump, "(GC roots)");
    for (enum root_kind kind = 0; kind < ROOT_KIND_COUNT; kind++) {
        if (!is_present[kind])
            continue;
        for (size_t i = 0, count = 0; i < dump->survey.root_count; i++)
            if (all[i].kind == kind)
                snapshot_add_edge(&dump->snapshot, SNAPSHOT_ELEMENT, count++, first_root_node + i);
        write_synthetic(dump, kind_names[kind]);
    }
    return first_root_node;
}

static void write_root(struct dump *dump, const struct survey_root *root)
{
    const struct survey_root_edge *edges = dump->survey.root_edges.data;
    for (size_t i = root->first_edge; i < root->first_edge + root->edge_count; i++)
        write_edge(
            &dump->survey.visitor,
            &(struct graph_edge){.target = edges[i].target, .name = edges[i].name, .index = edges[i].index});
    write_synthetic(dump, (const char *)dump->survey.root_names.data + root->name_offset);
}

static void write_graph(struct survey *survey)
{
    struct dump *dump = (struct dump *)survey;
    survey->visitor.edge = write_edge;
    dump->first_object_node = write_kinds(dump) + survey->root_count;
    for (size_t i = 0; i < survey->root_count; i++)
        write_root(dump, (const struct survey_root *)survey->roots.data + i);
    index_visit(&survey->index, write_object, dump);
}

static int write_file(struct dump *dump, struct dump_order order)
{
    dump->strings.entry_bytes = sizeof(struct map_entry);
    int error = snapshot_begin(&dump->snapshot, order.path, order.title)
                    ?: reachable_inspect(&dump->survey, order.may_be_exiting, write_graph)
                    ?: snapshot_finish(&dump->snapshot);
    snapshot_free(&dump->snapshot);
    address_map_free(&dump->strings);
    return error;
}

int dump_graph(struct dump_order order)
{
    int saved_errno = errno;
    struct dump *dump = os_map(sizeof *dump);
    int error = dump ? write_file(dump, order) : ENOMEM;
    if (dump)
        os_unmap(dump, sizeof *dump);
    errno = saved_errno;
    return error;
}

const char *dump_error_text(int error)
{
    switch (error) {
    case ESPIPE:
        return "it must be a regular file";
    case ENOMEM:
        return "there is no memory for its index, which takes a thirty-second of the heap's size";
    case EBUSY:
        return "a cycle is under way, or the program has stopped the world";
    case EDEADLK:
        return "the program exits in the middle of a call to the collector";
    case ETIMEDOUT:
        return "a thread has not reached a safepoint";
    default:
        return strerrordesc_np(error);
    }
}
