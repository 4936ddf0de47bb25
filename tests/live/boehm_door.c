#include "door.h"

#include <gc/gc.h>

enum {
    OBJECT_BYTES = 64,
    SURVIVORS = 1000,
};

static void *volatile survivors[SURVIVORS];

void door_start(void)
{
    GC_INIT();
}

void door_allocate(size_t bytes)
{
    for (size_t count = 0; count < bytes / OBJECT_BYTES; count++) {
        void **object = GC_MALLOC(OBJECT_BYTES - 1);
        /* So that there are references to count. */
        *object = object;
        survivors[count % SURVIVORS] = object;
    }
}

void door_collect(void)
{
    GC_gcollect();
}

void door_disable_collection(void)
{
    GC_disable();
}

void door_block(void *(*body)(void *data), void *data)
{
    body(data);
}
