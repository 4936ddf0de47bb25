#include "context.h"
#include "support/library.h"
#include "table.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>

/* The collector is told nothing of a fiber. It is one object, stack and registers included. */
struct fiber {
    ucontext_t context, caller;
    char stack[FIBER_STACK_BYTES];
};

enum {
    IS_ANNOUNCED = 1
};

static void *checked(void *object)
{
    REQUIRE(object, "out of memory");
    return object;
}

void door_start(void)
{
    require_tested_library();
    GC_INIT();
    GC_allow_register_threads();
}

pthread_t door_spawn(void *(*body)(void *), void *data, unsigned style)
{
    pthread_t thread;
    REQUIRE((style & IS_ANNOUNCED ? GC_pthread_create : pthread_create)(&thread, NULL, body, data) == 0,
            "cannot start a thread");
    return thread;
}

/* A thread that has not been announced is attached by its first allocation. */
void door_enter(unsigned style)
{
    if (!(style & IS_ANNOUNCED))
        door_new_data(1);
}

void door_leave(unsigned style)
{
    (void)style;
}

void door_block(void *(*body)(void *), void *data)
{
    GC_do_blocking(body, data);
}

struct node *door_new_node(void)
{
    return checked(GC_malloc(sizeof(struct node)));
}

struct vector *door_new_vector(size_t count)
{
    return checked(GC_malloc(sizeof(struct vector) + count * sizeof(void *)));
}

void *door_new_data(size_t bytes)
{
    return checked(GC_malloc_atomic(bytes));
}

void door_store(void *object, void *slot, const void *value)
{
    (void)object;
    *(const void **)slot = value;
}

void door_collect(bool is_global)
{
    if (is_global)
        GC_gcollect();
    else
        GC_collect_a_little();
}

void door_push(lgc_frame *frame, void *slots, size_t count)
{
    *frame = (lgc_frame){.slots = slots, .count = count};
}

void door_pop(lgc_frame *frame)
{
    GC_reachable_here(frame->slots);
}

void *door_add_roots(void *slots, size_t count)
{
    (void)count;
    return slots;
}

void door_remove_roots(void *roots)
{
    (void)roots;
}

void *door_hold(void *object, size_t bytes)
{
    void **holder = checked(GC_malloc_uncollectable(bytes));
    *holder = object;
    return (void *)GC_HIDE_POINTER(holder);
}

void *door_release(void *hidden)
{
    void **holder = GC_REVEAL_POINTER(hidden), *object = *holder;
    GC_free(holder);
    return object;
}

void *door_new_weak(void *target)
{
    void **link = door_new_data(sizeof *link);
    *link = target;
    REQUIRE(GC_general_register_disappearing_link(link, target) == GC_SUCCESS, "cannot register a link");
    return link;
}

static void *read_link(void *link)
{
    return *(void **)link;
}

void *door_weak_target(void *weak)
{
    return GC_call_with_alloc_lock(read_link, weak);
}

static void finalize(void *node, void *unused)
{
    (void)unused;
    table_finalize(node);
}

void door_finalize_later(struct node *node)
{
    GC_register_finalizer_no_order(node, finalize, NULL, NULL, NULL);
}

void door_run_finalizers(void)
{
    GC_invoke_finalizers();
}

void *door_new_fiber(void (*body)(void *data), void *data)
{
    struct fiber *fiber = checked(GC_malloc(sizeof *fiber));
    fiber_prepare(&fiber->context, fiber->stack, body, data);
    return fiber;
}

void door_resume(void *object)
{
    struct fiber *fiber = object;
    swapcontext(&fiber->caller, &fiber->context);
}

void door_yield(void *object)
{
    struct fiber *fiber = object;
    swapcontext(&fiber->context, &fiber->caller);
}

void door_finish(void *fiber)
{
    GC_free(fiber);
}
