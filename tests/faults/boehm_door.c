#include "door.h"

#define GC_THREADS
#include <gc/gc.h>
#include <ucontext.h>

const bool door_is_precise = false;

static void (*finalizer)(const struct object *object);

void door_start(void)
{
    GC_set_finalize_on_demand(1);
    GC_INIT();
}

static void *run_thread(void *body)
{
    ((void (*)(void))body)();
    return NULL;
}

bool door_start_thread(pthread_t *thread, void (*body)(void))
{
    return GC_pthread_create(thread, NULL, run_thread, (void *)body) == 0;
}

struct object *door_new(enum shape shape, size_t bytes)
{
    return shape == TABLE ? GC_malloc(bytes) : GC_malloc_atomic(bytes);
}

void door_store(struct object *table, size_t index, struct object *value)
{
    table->slots[index] = value;
}

/* The variable's address escapes, so it stays on the stack. */
void door_hold(lgc_frame *frame, struct object **variable)
{
    frame->slots = variable;
}

void door_let_go(const lgc_frame *frame)
{
    (void)frame;
}

void door_block(void *(*body)(void *), void *data)
{
    body(data);
}

void door_run_fiber(void *stack, size_t bytes, void (*body)(void))
{
    ucontext_t host, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    fiber.uc_link = &host;
    makecontext(&fiber, body, 0);
    swapcontext(&host, &fiber);
}

static void finalize_one(void *object, void *unused)
{
    (void)unused;
    finalizer(object);
}

bool door_add_finalizer(struct object *object)
{
    /* It is left alone if memory has run out. */
    GC_finalization_proc earlier = finalize_one;
    GC_register_finalizer_no_order(object, finalize_one, NULL, &earlier, NULL);
    return !earlier;
}

void door_run_finalizers(void (*finalize)(const struct object *object))
{
    finalizer = finalize;
    GC_invoke_finalizers();
}

unsigned door_marker_count(void)
{
    GC_start_mark_threads();
    return (unsigned)GC_get_parallel() + 1;
}
