#include "door.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>

static void *checked(void *memory)
{
    REQUIRE(memory);
    return memory;
}

void door_start(void *slots, size_t count)
{
    (void)slots;
    (void)count;
    GC_INIT();
    GC_allow_register_threads();
}

void door_enter(void)
{
    struct GC_stack_base base;
    REQUIRE(GC_get_stack_base(&base) == GC_SUCCESS && GC_register_my_thread(&base) == GC_SUCCESS);
}

/* A program that was written for Boehm just waits, and so every thread must be stopped by a signal. */
void door_block(void *(*body)(void *), void *data)
{
    body(data);
}

struct node *door_new_node(size_t bytes)
{
    return checked(GC_malloc(bytes));
}

struct vector *door_new_vector(size_t count)
{
    return checked(GC_malloc(sizeof(struct vector) + count * sizeof(void *)));
}

void door_set(struct vector *vector, size_t index, const void *value)
{
    vector->items[index] = (void *)value;
}

void door_collect(void)
{
    GC_gcollect();
}

size_t door_heap_bytes(void)
{
    return GC_get_heap_size();
}

void *door_new_weak(void *target)
{
    void **link = checked(GC_malloc_atomic(sizeof *link));
    *link = target;
    REQUIRE(GC_general_register_disappearing_link(link, target) == GC_SUCCESS);
    return link;
}

void *door_weak_target(void *weak)
{
    return *(void **)weak;
}

static void run_finalizer(void *node, void *unused)
{
    (void)unused;
    finalize(node);
}

void door_finalize_later(struct node *node)
{
    GC_register_finalizer(node, run_finalizer, NULL, NULL, NULL);
}

void door_run_finalizers(void)
{
    GC_invoke_finalizers();
}
