/* The edges of precise objects, by the tracer's rules. */
#include "trace/precise/graph.h"

#include "heap/precise/find.h"
#include "trace/precise/continuations.h"
#include "trace/precise/references.h"
#include "trace/precise/roots.h"

struct graph_visitor *graph_visitor;

static void show(struct graph_edge edge)
{
    if (edge.target)
        graph_visitor->edge(graph_visitor, &edge);
}

READS_CONSERVATIVELY void graph_show_conservatively(const void *start, const void *end, bool is_stack)
{
    const uintptr_t *words = (const uintptr_t *)round_up((uintptr_t)start, WORD_BYTES);
    for (size_t i = 0; (const void *)(words + i + 1) <= end; i++) {
        const char *address = (const char *)(words[i] & tagging.address_bits);
        if (space_offset(address) >= trace_extent_bytes(true))
            continue;
        const char *object = find_object_around(address, &(size_t){0});
        const char *guess = value_object(words[i]) == object ? NULL : "?interior pointer";
        show((struct graph_edge){.target = object, .name = is_stack ? "?stack word" : guess, .index = i});
    }
}

static void show_slots(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    struct slot_walker *walker = (struct slot_walker *)visitor;
    for (size_t i = 0; i < count; i++)
        show((struct graph_edge){.target = value_object(slots[i]), .index = walker->count++});
}

static const char *field_target(const char *start, const lgc_field *field)
{
    return value_object(*(const uintptr_t *)(start + field->offset));
}

static void show_fields(const char *object, const lgc_type_info *info)
{
    for (const lgc_field *field = info->fields; field < info->fields + info->field_count; field++)
        show((struct graph_edge){
            .target = field_target(object, field), .name = field->name, .index = field->offset / WORD_BYTES});
    size_t count =
        info->element_field_count ? excess(object_bytes(object), info->bytes) / info->element_bytes : 0;
    for (size_t index = 0; index < count; index++)
        for (size_t i = 0; i < info->element_field_count; i++)
            show(
                (struct graph_edge){.target = field_target(object + info->bytes + index * info->element_bytes,
                                                           &info->element_fields[i]),
                                    .name = info->element_fields[i].name,
                                    .index = index,
                                    .is_in_element = true});
}

static void show_reference(const struct reference *reference)
{
    lgc_type type = header_type(reference->header);
    const char *key = value_object(reference->key);
    show((struct graph_edge){.target = key,
                             .name = type == LGC_TYPE_EPHEMERON ? "key" : "target",
                             .strength = type == LGC_TYPE_SOFT ? EDGE_STRONG : EDGE_WEAK});
    if (type == LGC_TYPE_EPHEMERON)
        show((struct graph_edge){.target = value_object(reference->value),
                                 .name = "value",
                                 .strength = key ? EDGE_EPHEMERAL : EDGE_STRONG,
                                 .key = key});
}

/* What continuation_trace shows only to a tracer. Once objects have moved, addresses cannot be looked up. */
static void show_suspended(const struct continuation *continuation)
{
    if (continuation->state != LGC_CONTINUATION_SUSPENDED)
        return;
    if (continuation->host != continuation)
        show((struct graph_edge){.target = (const char *)continuation->host, .name = "host"});
    if (graph_visitor->root && continuation_is_conservative(continuation) && continuation->stack_pointer)
        graph_show_conservatively(continuation->stack_pointer,
                                  (char *)continuation->info.stack + continuation->info.stack_bytes, true);
}

static void visit_edges(const char *object)
{
    const struct type *type = type_find(lgc_type_of(object));
    if (type_is_reference(type->number))
        show_reference((const struct reference *)object);
    else if (type->info.trace)
        type->info.trace(&(struct slot_walker){.visitor = {.visit = show_slots}}.visitor, (void *)object);
    else
        show_fields(object, &type->info);
    if (type->number == LGC_TYPE_CONTINUATION)
        show_suspended((const struct continuation *)object);
    for (const lgc_loader *keeper = type->keeper; keeper; keeper = keeper->parent)
        if (keeper->owner != object)
            show((struct graph_edge){.target = keeper->owner,
                                     .name = keeper->is_anonymous ? "its type" : "its type's loader",
                                     .strength = EDGE_IMPLIED});
}

static bool begin(struct graph_visitor *visitor)
{
    graph_visitor = visitor;
    return true;
}

static void end(void)
{
    graph_visitor = NULL;
}

static size_t bytes_of(const char *object)
{
    return object_bytes(object);
}

static bool has_survived(const char *object)
{
    return trace_survivor((char *)object) == object;
}

struct survivor_walk {
    void (*visit)(const char *object, void *context);
    void *context;
};

static void visit_if_survivor(char *object, void *context)
{
    const struct survivor_walk *walk = context;
    if (has_survived(object))
        walk->visit(object, walk->context);
}

static void visit_survivors(void (*visit)(const char *object, void *context), void *context)
{
    find_marked_objects(visit_if_survivor, &(struct survivor_walk){visit, context});
}

const struct graph_door graph_door = {
    begin,    end,          graph_show_roots, graph_show_finalizable, visit_edges,
    bytes_of, has_survived, visit_survivors,  roots_may_be_lost};
