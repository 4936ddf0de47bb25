/* GC_malloc and its relatives. */
#include "boehm/allocation.h"
#include "policy/allocate.h"

#include <errno.h>

static NOINLINE void *allocate_any_kind(size_t bytes, unsigned kind)
{
    void *object = allocation_try_any_kind(bytes, kind, bytes);
    return LIKELY(object) ? object : allocation_failed(bytes);
}

/* These two are for a kind that is collected. */
static NOINLINE void *allocate_or_refill(size_t bytes, unsigned kind)
{
    struct mutator *self = current_mutator;
    if (LIKELY(self && bytes < door.least_seen_bytes)) {
        unsigned size_class = size_class_of(bytes + heap_settings.padding_bytes);
        void *object;
        if (bin_take(&self->allocator.bins[kind][size_class], &object) ||
            LIKELY(object = allocate_by_refill(self, kind, size_class)))
            return object;
    }
    return allocate_any_kind(bytes, kind);
}

ALWAYS_INLINE void *allocate_quickly(size_t bytes, unsigned kind)
{
    struct mutator *self = current_mutator;
    void *object;
    if (LIKELY(bytes < TABULATED_REQUEST_BYTES && self &&
               bin_take(&self->allocator.bins[kind][size_class_by_request[bytes]], &object)))
        return object;
    return allocate_or_refill(bytes, kind);
}

void *GC_malloc(size_t bytes)
{
    return allocate_quickly(bytes, KIND_NORMAL);
}

void *GC_malloc_atomic(size_t bytes)
{
    return allocate_quickly(bytes, KIND_POINTER_FREE);
}

void *GC_generic_malloc(size_t bytes, int kind)
{
    if (LIKELY((unsigned)kind < kinds.count && !kind_is_uncollectable((unsigned)kind)))
        return allocate_quickly(bytes, (unsigned)kind);
    return allocate_any_kind(bytes, kind_checked(kind));
}

/* Not aliases, which would give profilers and debuggers the wrong name for the usual functions. */
void *GC_malloc_stubborn(size_t bytes)
{
    return GC_malloc(bytes);
}

void *GC_malloc_ignore_off_page(size_t bytes)
{
    return allocate_quickly(bytes, KIND_NORMAL);
}

void *GC_malloc_atomic_ignore_off_page(size_t bytes)
{
    return allocate_quickly(bytes, KIND_POINTER_FREE);
}

void *GC_malloc_kind(size_t bytes, int kind)
{
    return GC_generic_malloc(bytes, kind);
}

void *GC_malloc_kind_global(size_t bytes, int kind)
{
    return GC_generic_malloc(bytes, kind);
}

void *GC_generic_malloc_ignore_off_page(size_t bytes, int kind)
{
    return GC_generic_malloc(bytes, kind);
}

void *GC_generic_malloc_uncollectable(size_t bytes, int kind)
{
    return GC_generic_malloc(bytes, kind);
}

void *GC_generic_or_special_malloc(size_t bytes, int kind)
{
    return GC_generic_malloc(bytes, kind);
}

void *GC_malloc_uncollectable(size_t bytes)
{
    return allocate_any_kind(bytes, KIND_UNCOLLECTABLE);
}

void *GC_malloc_atomic_uncollectable(size_t bytes)
{
    return allocate_any_kind(bytes, KIND_POINTER_FREE_UNCOLLECTABLE);
}

ALWAYS_INLINE void allocate_many(size_t bytes, int kind, void **result, size_t asked_bytes)
{
    struct mutator *self = door_try_enter();
    if (UNLIKELY((unsigned)kind >= kinds.count))
        kind_checked(kind);
    if (LIKELY(self && allocate(self, &(struct request){(unsigned)kind, bytes, GRANULE_BYTES, true, result,
                                                        NULL, asked_bytes}))) {
        if (UNLIKELY(bytes > LARGEST_SMALL_BYTES))
            GC_NEXT(*result) = NULL;
        if (UNLIKELY(kind_is_uncollectable((unsigned)kind)))
            for (void *object = *result; object; object = GC_NEXT(object))
                count_uncollectable(span_of(object)->cell_bytes);
        return;
    }
    *result = allocation_failed(bytes);
    if (*result)
        GC_NEXT(*result) = NULL;
}

void GC_generic_malloc_many(size_t bytes, int kind, void **result)
{
    allocate_many(bytes, kind, result, bytes);
}

void *GC_malloc_many(size_t bytes)
{
    void *list;
    door_start();
    allocate_many(add_sizes(bytes, heap_settings.padding_bytes), KIND_NORMAL, &list, bytes);
    return list;
}

static bool is_power_of_two(size_t value)
{
    return value && !(value & (value - 1));
}

void *GC_memalign(size_t alignment, size_t bytes)
{
    if (alignment <= GRANULE_BYTES)
        return GC_malloc(bytes);
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    door_start();
    size_t request_bytes = add_sizes(bytes, heap_settings.padding_bytes);
    request_bytes = alignment <= BLOCK_BYTES ? size_class_aligned_request(request_bytes, alignment)
                                             : max_size(request_bytes, LARGEST_SMALL_BYTES + 1);
    void *object = alignment < space.largest_bytes
                       ? allocation_try_slowly(request_bytes, alignment, KIND_NORMAL, bytes)
                       : NULL;
    return object ? object : allocation_failed(bytes);
}

int GC_posix_memalign(void **result, size_t alignment, size_t bytes)
{
    if (alignment < sizeof(void *) || !is_power_of_two(alignment))
        return EINVAL;
    void *object = GC_memalign(alignment, bytes);
    if (!object)
        return ENOMEM;
    *result = object;
    return 0;
}

char *GC_strndup(const char *text, size_t most_bytes)
{
    size_t bytes = strnlen(text, most_bytes);
    char *copy = GC_malloc_atomic(bytes + 1);
    if (copy)
        *(char *)mempcpy(copy, text, bytes) = '\0';
    return copy;
}

char *GC_strdup(const char *text)
{
    if (!text)
        return NULL;
    size_t bytes = strlen(text) + 1;
    char *copy = GC_malloc_atomic(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}
