#include "context.h"
#include "table.h"

#include <sys/mman.h>

/* A mapping of its own, so that one that is never released shows. */
struct fiber {
    char stack[FIBER_STACK_BYTES];
    ucontext_t context, caller;
};

enum {
    IS_CONSERVATIVE = 1,
    DETACHES = 2
};

static lgc_type node_type, vector_type, data_type;
static lgc_queue *dead;

static void *checked(void *object)
{
    REQUIRE(object, "out of memory");
    return object;
}

static lgc_type define(lgc_type_info info)
{
    lgc_error error;
    lgc_type type = lgc_type_define(lgc_this_thread(), &info, sizeof info, &error);
    REQUIRE(type, "%s", error.message);
    return type;
}

void door_start(void)
{
    static const lgc_field fields[] = {LGC_FIELD(struct node, next), LGC_FIELD(struct node, data)};
    lgc_error error;
    REQUIRE(lgc_start(NULL, 0, &error), "%s", error.message);
    door_enter(0);
    node_type = define((lgc_type_info){"node", sizeof(struct node), .fields = fields, .field_count = 2});
    vector_type = define((lgc_type_info){"vector", sizeof(struct vector), .element_bytes = sizeof(void *),
                                         .element_fields = lgc_value_element, .element_field_count = 1});
    data_type = define((lgc_type_info){.name = "data", .bytes = sizeof(struct data)});
    dead = checked(lgc_queue_new(lgc_this_thread()));
}

pthread_t door_spawn(void *(*body)(void *), void *data, unsigned style)
{
    (void)style;
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, data) == 0, "cannot start a thread");
    return thread;
}

void door_enter(unsigned style)
{
    checked(lgc_attach(style & IS_CONSERVATIVE ? LGC_CONSERVATIVE_STACK : 0));
}

void door_leave(unsigned style)
{
    if (style & DETACHES)
        lgc_detach(lgc_this_thread());
}

void door_block(void *(*body)(void *), void *data)
{
    lgc_blocking_call(lgc_this_thread(), body, data);
}

struct node *door_new_node(void)
{
    return checked(lgc_alloc(lgc_this_thread(), node_type, sizeof(struct node)));
}

struct vector *door_new_vector(size_t count)
{
    return checked(lgc_alloc(lgc_this_thread(), vector_type, sizeof(struct vector) + count * sizeof(void *)));
}

void *door_new_data(size_t bytes)
{
    return checked(lgc_alloc(lgc_this_thread(), data_type, bytes));
}

void door_store(void *object, void *slot, const void *value)
{
    lgc_store(lgc_this_thread(), object, slot, value);
}

void door_collect(bool is_global)
{
    if (is_global)
        lgc_collect(LGC_CAUSE_EXPLICIT);
    else
        lgc_collect_local();
}

void door_push(lgc_frame *frame, void *slots, size_t count)
{
    lgc_frame_push(lgc_this_thread(), frame, slots, count);
}

void door_pop(lgc_frame *frame)
{
    lgc_frame_pop(lgc_this_thread(), frame);
}

void *door_add_roots(void *slots, size_t count)
{
    return checked(lgc_roots_add_slots(lgc_this_thread(), "static data", slots, count));
}

void door_remove_roots(void *roots)
{
    lgc_roots_remove(lgc_this_thread(), roots);
}

void *door_hold(void *object, size_t bytes)
{
    (void)bytes;
    return checked(lgc_handle_new(lgc_this_thread(), object));
}

void *door_release(void *holder)
{
    void *object = lgc_handle_get(lgc_this_thread(), holder);
    lgc_handle_free(lgc_this_thread(), holder);
    return object;
}

void *door_new_weak(void *target)
{
    return checked(lgc_weak_new(lgc_this_thread(), target));
}

void *door_weak_target(void *weak)
{
    return lgc_reference_get(lgc_this_thread(), weak);
}

void door_finalize_later(struct node *node)
{
    REQUIRE(lgc_queue_register(lgc_this_thread(), dead, node), "out of memory");
}

void door_run_finalizers(void)
{
    for (struct node *node; (node = lgc_queue_take(lgc_this_thread(), dead));)
        table_finalize(node);
}

static void release_fiber(void *fiber)
{
    munmap(fiber, sizeof(struct fiber));
}

void *door_new_fiber(void (*body)(void *data), void *data)
{
    struct fiber *fiber =
        mmap(NULL, sizeof *fiber, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(fiber != MAP_FAILED, "no memory for a fiber");
    fiber_prepare(&fiber->context, fiber->stack, body, data);
    lgc_continuation_info info = {fiber->stack, sizeof fiber->stack, .release = release_fiber, .data = fiber};
    return checked(lgc_continuation_new(lgc_this_thread(), &info, sizeof info));
}

static void jump_in(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->caller, &fiber->context);
}

static void jump_out(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->context, &fiber->caller);
}

void door_resume(void *fiber)
{
    lgc_thread *thread = lgc_this_thread();
    lgc_continuation_switch(thread, fiber, jump_in, lgc_continuation_data(thread, fiber));
}

void door_yield(void *fiber)
{
    lgc_thread *thread = lgc_this_thread();
    lgc_continuation_switch(thread, NULL, jump_out, lgc_continuation_data(thread, fiber));
}

void door_finish(void *fiber)
{
    void *data = lgc_continuation_data(lgc_this_thread(), fiber);
    lgc_continuation_finish(lgc_this_thread(), fiber);
    release_fiber(data);
}
