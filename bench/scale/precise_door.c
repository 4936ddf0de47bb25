#include "door.h"

static _Thread_local lgc_thread *thread;
static lgc_type node_type, vector_type;
static lgc_queue *dead;

static void *checked(void *memory)
{
    REQUIRE(memory);
    return memory;
}

static lgc_type define(lgc_type_info info)
{
    lgc_type type = lgc_type_define(thread, &info, sizeof info, NULL);
    REQUIRE(type);
    return type;
}

void door_start(void *slots, size_t count)
{
    static const lgc_field next = LGC_FIELD(struct node, next);
    REQUIRE(lgc_start(NULL, 0, NULL));
    thread = checked(lgc_attach(0));
    node_type = define((lgc_type_info){"node", sizeof(struct node), .fields = &next, .field_count = 1});
    vector_type = define((lgc_type_info){"vector", sizeof(struct vector), .element_bytes = sizeof(void *),
                                         .element_fields = lgc_value_element, .element_field_count = 1});
    dead = checked(lgc_queue_new(thread));
    checked(lgc_roots_add_slots(thread, "roots", slots, count));
}

void door_enter(void)
{
    thread = checked(lgc_attach(LGC_CONSERVATIVE_STACK));
}

void door_block(void *(*body)(void *), void *data)
{
    lgc_blocking_call(thread, body, data);
}

struct node *door_new_node(size_t bytes)
{
    return checked(lgc_alloc(thread, node_type, bytes));
}

struct vector *door_new_vector(size_t count)
{
    return checked(lgc_alloc(thread, vector_type, sizeof(struct vector) + count * sizeof(void *)));
}

void door_set(struct vector *vector, size_t index, const void *value)
{
    lgc_store(thread, vector, &vector->items[index], value);
}

void door_collect(void)
{
    lgc_collect_local();
    REQUIRE(lgc_collect(LGC_CAUSE_EXPLICIT));
}

size_t door_heap_bytes(void)
{
    lgc_heap heap;
    lgc_get_heap(&heap, sizeof heap);
    return heap.usage.total_bytes;
}

void *door_new_weak(void *target)
{
    return checked(lgc_weak_new(thread, target));
}

void *door_weak_target(void *weak)
{
    return lgc_reference_get(thread, weak);
}

void door_finalize_later(struct node *node)
{
    REQUIRE(lgc_queue_register(thread, dead, node));
}

void door_run_finalizers(void)
{
    for (struct node *node; (node = lgc_queue_take(thread, dead));)
        finalize(node);
}
