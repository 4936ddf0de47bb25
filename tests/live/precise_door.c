#include "door.h"

#include <lucidgc/lucidgc.h>
#include <stdlib.h>

enum {
    OBJECT_BYTES = 64,
    SURVIVORS = 1000,
};

static lgc_thread *thread;
static lgc_type type;
static lgc_frame frame;
static void *survivors[SURVIVORS];

void door_start(void)
{
    if (!lgc_start(NULL, 0, NULL))
        abort();
    thread = lgc_attach(0);
    lgc_type_info info = {.name = "object", .bytes = OBJECT_BYTES};
    type = lgc_type_define(thread, &info, sizeof info, NULL);
    lgc_frame_push(thread, &frame, survivors, SURVIVORS);
}

void door_allocate(size_t bytes)
{
    for (size_t count = 0; count < bytes / OBJECT_BYTES; count++) {
        void *object = lgc_alloc(thread, type, OBJECT_BYTES);
        survivors[count % SURVIVORS] = object;
    }
}

void door_collect(void)
{
    lgc_collect(LGC_CAUSE_EXPLICIT);
}

/* This door has no such switch. */
void door_disable_collection(void)
{
    abort();
}

void door_block(void *(*body)(void *data), void *data)
{
    lgc_blocking_call(thread, body, data);
}
