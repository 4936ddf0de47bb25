#include "door.h"

#define GC_THREADS
#include <gc/gc.h>
#include <stdlib.h>

static void *volatile kept;
static size_t finalized_count;

/* The links lie in memory that the collector does not scan. */
static struct {
    void **links;
    size_t count;
} references[REFERENCE_KIND_COUNT];

void door_start(void)
{
    GC_INIT();
    GC_allow_register_threads();
    GC_set_warn_proc(GC_ignore_warn_proc);
    for (int kind = 0; kind < REFERENCE_KIND_COUNT; kind++)
        references[kind].links = calloc(MOST_REFERENCES, sizeof(void *));
}

/* One byte less, because the collector adds one for a pointer past the end. */
static inline __attribute__((always_inline)) void *new_object(size_t bytes)
{
    return GC_MALLOC(bytes - 1);
}

bool door_allocate(size_t bytes)
{
    return new_object(bytes) != NULL;
}

bool door_keep(size_t bytes)
{
    void **node = new_object(bytes);
    if (!node)
        return false;
    *node = kept;
    kept = node;
    return true;
}

/* A stale pointer to one node then keeps no other. */
void door_drop(void)
{
    while (kept) {
        void **node = kept;
        kept = *node;
        *node = NULL;
    }
}

void door_thin_out(size_t keep_one_in)
{
    for (void **node = kept; node; node = *node)
        for (size_t i = 1; i < keep_one_in && *node; i++)
            *node = *(void **)*node;
}

size_t door_count_kept(void)
{
    size_t count = 0;
    for (void **node = kept; node; node = *node)
        count++;
    return count;
}

void door_collect(void)
{
    GC_gcollect();
}

static void count_finalized(void *object, void *data)
{
    (void)object, (void)data;
    finalized_count++;
}

void door_add_reference(enum reference_kind kind)
{
    void *target = GC_MALLOC(32);
    if (kind == FINAL_REFERENCE) {
        GC_register_finalizer(target, count_finalized, NULL, NULL, NULL);
        return;
    }
    void **link = &references[kind].links[references[kind].count++];
    *link = target;
    if (kind == WEAK_REFERENCE)
        GC_general_register_disappearing_link(link, target);
    else
        GC_register_long_link(link, target);
}

size_t door_count_cleared(enum reference_kind kind)
{
    GC_invoke_finalizers();
    size_t count = kind == FINAL_REFERENCE ? finalized_count : 0;
    for (size_t i = 0; i < references[kind].count; i++)
        count += !references[kind].links[i];
    return count;
}

void door_attach(void)
{
    struct GC_stack_base base;
    GC_get_stack_base(&base);
    GC_register_my_thread(&base);
}

void door_detach(void)
{
    GC_unregister_my_thread();
}

void door_block(void *(*body)(void *data), void *data)
{
    body(data);
}
