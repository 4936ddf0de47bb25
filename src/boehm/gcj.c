/* Objects whose first word points to a type, whose second word is their layout. */
#include "boehm/allocation.h"
#include "boehm/debug.h"
#include "boehm/environment.h"
#include "boehm/kinds.h"
#include "os/output.h"

int GC_gcj_kind;
int GC_gcj_debug_kind;

enum {
    LAYOUT_OFFSET_IN_TYPE = sizeof(void *),
    /* Tells the program's procedure that the object has a debug header. */
    DEBUG_ARGUMENT = 1,
};

void GC_init_gcj_malloc(int index, void *procedure)
{
    door_start();
    if ((unsigned)index >= GC_MAX_MARK_PROCS)
        os_fatal("GC_init_gcj_malloc: %d is not the index of a mark procedure", index);
    collector_lock();
    if (!GC_gcj_kind) {
        procedures_set((unsigned)index, (GC_mark_proc)procedure);
        struct kind plain = {.layout =
                                 LAYOUT_INDIRECT - (uintptr_t)(LAYOUT_OFFSET_IN_TYPE + LAYOUT_TYPE_BIAS)};
        struct kind debug = {.layout = GC_MAKE_PROC((uintptr_t)index, DEBUG_ARGUMENT)};
        if (environment.ignores_gcj_types)
            plain = debug = (struct kind){.layout_adds_size = true};
        GC_gcj_kind = (int)kind_add(plain);
        GC_gcj_debug_kind = (int)kind_add(debug);
    }
    collector_unlock();
}

static unsigned prepared(int kind)
{
    if (UNLIKELY(!kind))
        os_fatal("GC_init_gcj_malloc must be called before GC_gcj_malloc");
    return (unsigned)kind;
}

void *GC_gcj_malloc(size_t bytes, void *type)
{
    void **object =
        allocation_try(add_sizes(bytes, heap_settings.padding_bytes), prepared(GC_gcj_kind), bytes);
    if (UNLIKELY(!object))
        return allocation_failed(bytes);
    *object = type;
    return object;
}

void *GC_gcj_malloc_ignore_off_page(size_t bytes, void *type)
{
    return GC_gcj_malloc(bytes, type);
}

void *GC_debug_gcj_malloc(size_t bytes, void *type, const char *file, int line)
{
    void **object = debug_try_allocate(max_size(bytes, sizeof type), prepared(GC_gcj_debug_kind), file, line);
    if (!object)
        return allocation_failed(bytes);
    *object = type;
    return object;
}
