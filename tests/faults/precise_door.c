#include "door.h"

#include <lucidgc/lucidgc.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

/* As the drop-in's, when it cannot start. */
enum {
    REFUSED_STATUS = 2
};

const bool door_is_precise = true;

static lgc_type types[2];
static lgc_queue *queue;

static void require(bool has_succeeded, const char *message)
{
    if (has_succeeded)
        return;
    (void)fprintf(stderr, "lucidgc: %s\n", message);
    _exit(REFUSED_STATUS);
}

void door_start(void)
{
    const lgc_type_info infos[] = {[TABLE] = {.name = "table",
                                              .bytes = sizeof(struct object),
                                              .element_bytes = sizeof(void *),
                                              .element_fields = lgc_value_element,
                                              .element_field_count = 1},
                                   [BLOB] = {.name = "blob", .bytes = sizeof(struct object)}};
    lgc_error error;
    require(lgc_start(NULL, 0, &error), error.message);
    lgc_thread *thread = lgc_attach(0);
    require(thread, "lgc_attach: out of memory");
    for (enum shape shape = TABLE; shape <= BLOB; shape++) {
        types[shape] = lgc_type_define(thread, &infos[shape], sizeof *infos, &error);
        require(types[shape], error.message);
    }
    queue = lgc_queue_new(thread);
}

static void *run_thread(void *body)
{
    if (lgc_attach(0))
        ((void (*)(void))body)();
    return NULL;
}

bool door_start_thread(pthread_t *thread, void (*body)(void))
{
    return pthread_create(thread, NULL, run_thread, (void *)body) == 0;
}

struct object *door_new(enum shape shape, size_t bytes)
{
    return lgc_alloc(lgc_this_thread(), types[shape], bytes);
}

void door_store(struct object *table, size_t index, struct object *value)
{
    lgc_store(lgc_this_thread(), table, &table->slots[index], value);
}

void door_hold(lgc_frame *frame, struct object **variable)
{
    lgc_frame_push(lgc_this_thread(), frame, variable, 1);
}

void door_let_go(const lgc_frame *frame)
{
    lgc_frame_pop(lgc_this_thread(), frame);
}

void door_block(void *(*body)(void *), void *data)
{
    lgc_blocking_call(lgc_this_thread(), body, data);
}

struct fiber {
    ucontext_t host, own;
    void (*body)(void);
};

static void enter(void *data)
{
    struct fiber *fiber = data;
    swapcontext(&fiber->host, &fiber->own);
}

static void leave(void *data)
{
    const struct fiber *fiber = data;
    setcontext(&fiber->host);
}

static void run_continuation(void)
{
    lgc_thread *thread = lgc_this_thread();
    struct fiber *fiber = lgc_continuation_data(thread, lgc_continuation_current(thread));
    fiber->body();
    lgc_continuation_finish(thread, lgc_continuation_current(thread));
    lgc_continuation_switch(thread, NULL, leave, fiber);
}

void door_run_fiber(void *stack, size_t bytes, void (*body)(void))
{
    struct fiber fiber = {.body = body};
    getcontext(&fiber.own);
    fiber.own.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    makecontext(&fiber.own, run_continuation, 0);
    lgc_continuation_info info = {.stack = stack, .stack_bytes = bytes, .data = &fiber};
    void *continuation = lgc_continuation_new(lgc_this_thread(), &info, sizeof info);
    if (continuation)
        lgc_continuation_switch(lgc_this_thread(), continuation, enter, &fiber);
}

bool door_add_finalizer(struct object *object)
{
    return queue && lgc_queue_register(lgc_this_thread(), queue, object);
}

void door_run_finalizers(void (*finalize)(const struct object *object))
{
    for (const struct object *object; queue && (object = lgc_queue_take(lgc_this_thread(), queue));)
        finalize(object);
}

unsigned door_marker_count(void)
{
    lgc_setting setting;
    return lgc_lookup_setting("gc-threads", &setting) ? (unsigned)setting.number : 0;
}
