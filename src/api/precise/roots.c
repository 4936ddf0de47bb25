#include "trace/precise/roots.h"
#include "api/precise/caller.h"
#include "trace/precise/handles.h"
#include "trace/precise/snapshot.h"

#define REQUIRE_HANDLE(handle)                                                                               \
    REQUIRE(handle_is_in_use((const uintptr_t *)(handle)), "the handle %p has been freed, or is none",       \
            (const void *)(handle))

void lgc_visit(lgc_visitor *visitor, void *slots, size_t count)
{
    visitor->visit(visitor, slots, count);
}

lgc_handle *lgc_handle_new(lgc_thread *thread, const void *value)
{
    CALLER(thread);
    REQUIRE_VALUE(value);
    return (lgc_handle *)handle_new((uintptr_t)value);
}

void *lgc_handle_get(lgc_thread *thread, const lgc_handle *handle)
{
    CALLER(thread);
    REQUIRE_HANDLE(handle);
    return (void *)__atomic_load_n((const uintptr_t *)handle, __ATOMIC_ACQUIRE);
}

static void note_overwriting(const lgc_handle *handle)
{
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log(__atomic_load_n((const uintptr_t *)handle, __ATOMIC_RELAXED));
}

void lgc_handle_set(lgc_thread *thread, lgc_handle *handle, const void *value)
{
    CALLER(thread);
    REQUIRE_HANDLE(handle);
    REQUIRE_VALUE(value);
    note_overwriting(handle);
    handle_set((uintptr_t *)handle, (uintptr_t)value);
}

void lgc_handle_free(lgc_thread *thread, lgc_handle *handle)
{
    CALLER(thread);
    if (!handle)
        return;
    REQUIRE(handle_is_in_use((uintptr_t *)handle), "the handle %p was freed twice", (void *)handle);
    note_overwriting(handle);
    handle_free((uintptr_t *)handle);
}

static lgc_roots *add_roots(const char *function, lgc_thread *thread, const char *name, lgc_roots description)
{
    caller_check(function, thread);
    REQUIRE_IN(function, description.trace || space_offset(description.start) >= space.bytes,
               "%p is in the heap, where its object's type says what it holds", description.start);
    return roots_add(name ?: "unnamed", description);
}

lgc_roots *lgc_roots_add_slots(lgc_thread *thread, const char *name, void *slots, size_t count)
{
    REQUIRE((slots || !count) && (uintptr_t)slots % WORD_BYTES == 0 && count <= SIZE_MAX / WORD_BYTES,
            "there cannot be %zu aligned slots at %p", count, slots);
    return add_roots(__func__, thread, name, (lgc_roots){.start = slots, .bytes = count * WORD_BYTES});
}

lgc_roots *lgc_roots_add_callback(lgc_thread *thread, const char *name, lgc_trace callback, void *subject)
{
    REQUIRE(callback, "the callback is NULL");
    return add_roots(__func__, thread, name, (lgc_roots){.trace = callback, .start = subject});
}

lgc_roots *lgc_roots_add_conservative(lgc_thread *thread, const char *name, const void *start, size_t bytes)
{
    REQUIRE(start || !bytes, "the start is NULL");
    return add_roots(__func__, thread, name,
                     (lgc_roots){.start = (void *)start, .bytes = bytes, .is_conservative = true});
}

void lgc_roots_remove(lgc_thread *thread, lgc_roots *roots)
{
    CALLER(thread);
    if (roots)
        roots_remove(roots);
}

bool lgc_pin(lgc_thread *thread, void *object)
{
    CALLER(thread);
    REQUIRE_OBJECT(object);
    return roots_pin(object);
}

void lgc_unpin(lgc_thread *thread, void *object)
{
    CALLER(thread);
    REQUIRE(roots_unpin(object), "the object at %p is not pinned", object);
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log_object(object);
}
