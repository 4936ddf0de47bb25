/* Questions about pointers, and the checks that GC_DEBUG's pointer macros make. */
#include "boehm/door.h"
#include "os/output.h"
#include "trace/roots.h"

void *GC_base(void *pointer)
{
    return cell_around(pointer);
}

int GC_is_heap_ptr(const void *pointer)
{
    if (space_offset(pointer) >= space.bytes)
        return 0;
    const struct span *span = &space.spans[space_offset(pointer) >> BLOCK_SHIFT];
    return (span->cell_bytes | span->blocks_from_head) != 0;
}

size_t GC_size(const void *object)
{
    return space_offset(object) < space.bytes ? span_of(object)->cell_bytes : 0;
}

int GC_get_kind_and_size(const void *object, size_t *bytes)
{
    if (bytes)
        *bytes = GC_size(object);
    return space_offset(object) < space.bytes ? span_of(object)->kind : -1;
}

static void report_different_objects(void *first, void *second)
{
    os_fatal("GC_same_obj: %p and %p are not in the same object", first, second);
}

static void report_bad_displacement(void *pointer)
{
    os_fatal("GC_is_valid_displacement: %p does not keep its object alive", pointer);
}

static void report_invisible(void *pointer)
{
    os_fatal("GC_is_visible: the collector does not look for pointers at %p", pointer);
}

void (*GC_same_obj_print_proc)(void *, void *) = report_different_objects;
void (*GC_is_valid_displacement_print_proc)(void *) = report_bad_displacement;
void (*GC_is_visible_print_proc)(void *) = report_invisible;

void *GC_same_obj(void *first, void *second)
{
    if (cell_around(first) != cell_around(second))
        GC_same_obj_print_proc(first, second);
    return first;
}

void *GC_is_valid_displacement(void *pointer)
{
    const char *cell = cell_around(pointer);
    if (GC_is_heap_ptr(pointer) && !(cell && mark_rules_allow((size_t)((char *)pointer - cell))))
        GC_is_valid_displacement_print_proc(pointer);
    return pointer;
}

/* As lenient as Boehm's threaded build: outside the heap, a word may be on any thread's stack. */
void *GC_is_visible(void *pointer)
{
    if ((uintptr_t)pointer % sizeof(void *) || (GC_is_heap_ptr(pointer) && !cell_around(pointer)))
        GC_is_visible_print_proc(pointer);
    return pointer;
}

void *GC_pre_incr(void **pointer, ptrdiff_t bytes)
{
    void *result = GC_same_obj((char *)*pointer + bytes, *pointer);
    if (!GC_all_interior_pointers)
        GC_is_valid_displacement(result);
    return *pointer = result;
}

void *GC_post_incr(void **pointer, ptrdiff_t bytes)
{
    void *before = *pointer;
    GC_pre_incr(pointer, bytes);
    return before;
}

void GC_ptr_store_and_dirty(void *slot, const void *value)
{
    *(const void **)slot = value;
}

void GC_debug_ptr_store_and_dirty(void *slot, const void *value)
{
    *(void **)GC_is_visible(slot) = GC_is_valid_displacement((void *)value);
}

void GC_noop1(GC_word word)
{
    __asm__ volatile("" : : "r"(word));
}
