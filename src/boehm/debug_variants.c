/* The GC_debug_ functions that are written in terms of the others. */
#include "boehm/door.h"

#define DEFINE_ALLOCATOR(name, kind)                                                                         \
    void *name(size_t bytes, const char *file, int line)                                                     \
    {                                                                                                        \
        return GC_debug_generic_or_special_malloc(bytes, kind, file, line);                                  \
    }

DEFINE_ALLOCATOR(GC_debug_malloc, KIND_NORMAL)
DEFINE_ALLOCATOR(GC_debug_malloc_stubborn, KIND_NORMAL)
DEFINE_ALLOCATOR(GC_debug_malloc_ignore_off_page, KIND_NORMAL)
DEFINE_ALLOCATOR(GC_debug_malloc_atomic, KIND_POINTER_FREE)
DEFINE_ALLOCATOR(GC_debug_malloc_atomic_ignore_off_page, KIND_POINTER_FREE)
DEFINE_ALLOCATOR(GC_debug_malloc_uncollectable, KIND_UNCOLLECTABLE)
DEFINE_ALLOCATOR(GC_debug_malloc_atomic_uncollectable, KIND_POINTER_FREE_UNCOLLECTABLE)

void *GC_debug_malloc_replacement(size_t bytes)
{
    return GC_debug_malloc(bytes, "unknown", 0);
}

void *GC_debug_realloc_replacement(void *body, size_t bytes)
{
    return GC_debug_realloc(body, bytes, "unknown", 0);
}

char *GC_debug_strndup(const char *text, size_t most_bytes, const char *file, int line)
{
    size_t bytes = strnlen(text, most_bytes);
    char *copy = GC_debug_malloc_atomic(bytes + 1, file, line);
    if (copy)
        *(char *)mempcpy(copy, text, bytes) = '\0';
    return copy;
}

char *GC_debug_strdup(const char *text, const char *file, int line)
{
    return text ? GC_debug_strndup(text, strlen(text), file, line) : NULL;
}

void GC_debug_register_displacement(size_t displacement)
{
    GC_register_displacement(displacement);
    GC_register_displacement(GC_debug_header_size + displacement);
}

void GC_debug_change_stubborn(const void *body)
{
    GC_change_stubborn(body);
}

void GC_debug_end_stubborn_change(const void *body)
{
    GC_end_stubborn_change(body);
}

/* Finalizers are registered on cells, but the program's expects the address that it gave. */
struct forwarding {
    GC_finalization_proc run;
    void *data;
    size_t displacement;
};

static void run_forwarded(void *cell, void *context)
{
    const struct forwarding *forwarding = context;
    forwarding->run((char *)cell + forwarding->displacement, forwarding->data);
}

typedef void registration(void *object, GC_finalization_proc run, void *data, GC_finalization_proc *old_run,
                          void **old_data);

static void register_forwarded(registration *register_cell, void *body, struct forwarding wanted,
                               GC_finalization_proc *old_run, void **old_data)
{
    char *cell = GC_base(body);
    struct forwarding previous = {0};
    struct forwarding *forwarding = NULL;
    if (GC_find_leak)
        return;
    if (cell && wanted.run) {
        forwarding = GC_malloc(sizeof *forwarding);
        if (!forwarding)
            return;
        *forwarding = (struct forwarding){wanted.run, wanted.data, (size_t)((char *)body - cell)};
    }
    if (cell)
        register_cell(cell, forwarding ? run_forwarded : NULL, forwarding, &previous.run, &previous.data);
    if (previous.run == run_forwarded)
        previous = *(const struct forwarding *)previous.data;
    if (old_run)
        *old_run = previous.run;
    if (old_data)
        *old_data = previous.data;
}

#define DEFINE_REGISTRATION(name, register_cell)                                                             \
    void name(void *body, GC_finalization_proc run, void *data, GC_finalization_proc *old_run,               \
              void **old_data)                                                                               \
    {                                                                                                        \
        register_forwarded(register_cell, body, (struct forwarding){run, data, 0}, old_run, old_data);       \
    }

DEFINE_REGISTRATION(GC_debug_register_finalizer, GC_register_finalizer)
DEFINE_REGISTRATION(GC_debug_register_finalizer_ignore_self, GC_register_finalizer_ignore_self)
DEFINE_REGISTRATION(GC_debug_register_finalizer_no_order, GC_register_finalizer_no_order)
DEFINE_REGISTRATION(GC_debug_register_finalizer_unreachable, GC_register_finalizer_unreachable)
