/* GC_free and GC_realloc. */
#include "boehm/free.h"

#include "boehm/allocation.h"
#include "boehm/messages.h"
#include "heap/large.h"
#include "os/output.h"
#include "policy/collector.h"
#include "policy/sampler.h"
#include "trace/slices.h"
#include "trace/verify.h"
#include "trace/world.h"

#include <errno.h>

/* Uncollectable objects that could not be freed at once, linked through their first words. */
static void *_Atomic postponed;

static void postpone(void **object)
{
    *object = postponed;
    while (!atomic_compare_exchange_weak(&postponed, object, object))
        continue;
}

/* If the lock cannot be had, any other object is left to the collector. */
static NOINLINE void free_between_slices(struct mutator *self, void *object)
{
    if (!collector_lock_unless_stuck()) {
        if (kind_is_uncollectable(span_of(object)->kind))
            postpone(object);
        return;
    }
    slices_exclude();
    allocator_free(&self->allocator, object);
    slices_admit();
    collector_unlock();
}

static void *free_running(void *object)
{
    struct mutator *self = current_mutator;
    mutator_begin_unstoppable(self);
    bool disturbs_markers =
        slices_are_open() && (heap_settings.poison || span_of(object)->size_class == SIZE_CLASS_LARGE);
    if (!disturbs_markers)
        allocator_free(&self->allocator, object);
    mutator_end_unstoppable(self);
    if (disturbs_markers)
        free_between_slices(self, object);
    return NULL;
}

void free_postponed(void)
{
    for (void **object = postponed ? atomic_exchange(&postponed, NULL) : NULL, **next; object;
         object = next) {
        next = *object;
        mutator_run_unblocked(current_mutator, free_running, object);
    }
}

static NOINLINE void free_slowly(void *object)
{
    static bool has_warned;
    struct mutator *self = object ? door_try_enter() : NULL;
    if (!self)
        return;
    if (collector.verify) {
        /* A cycle in the middle would change what the marks mean. */
        mutator_begin_unstoppable(self);
        verify_free(&self->allocator, object);
        mutator_end_unstoppable(self);
    }
    if (cell_around(object) != object) {
        if (!__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
            messages_warn("GC_free was given %p, which is not an object; such calls are ignored", object);
        return;
    }
    if (kind_is_uncollectable(span_of(object)->kind))
        count_uncollectable(-span_of(object)->cell_bytes);
    if (__atomic_load_n(&free_detours.has_quotas, __ATOMIC_ACQUIRE))
        sampler_note_free(self, object);
    if (free_detours.any || !allocator_try_free(&self->allocator, span_of(object), object))
        mutator_run_unblocked(self, free_running, object);
}

static inline bool is_uncommon(const struct span *span)
{
    return span->cell_bytes > LARGEST_CLEARED_INLINE_BYTES || kind_is_uncollectable(span->kind);
}

/* Apart from GC_free, so that it calls nothing and saves no register. */
static NOINLINE void free_uncommon(struct mutator *self, const struct span *span, void *object)
{
    size_t uncollectable_bytes = kind_is_uncollectable(span->kind) ? span->cell_bytes : 0;
    if (!allocator_try_free(&self->allocator, span, object))
        free_slowly(object);
    else if (uncollectable_bytes)
        count_uncollectable(-uncollectable_bytes);
}

/* While allocation is sampled, a freed cell counts against its bin's quota like any other that enters. */
ALWAYS_INLINE void free_under_quota(struct mutator *self, const struct span *span, void *object)
{
    size_t *quota = quota_of(&self->allocator, span->kind, span->size_class);
    size_t bytes = span->cell_bytes;
    if (LIKELY(*quota > bytes && allocator_try_free(&self->allocator, span, object)))
        *quota -= bytes;
    else
        free_slowly(object);
}

static NOINLINE void free_uncommon_under_quota(struct mutator *self, const struct span *span, void *object)
{
    if (kind_is_uncollectable(span->kind))
        free_slowly(object);
    else
        free_under_quota(self, span, object);
}

static NOINLINE void free_by_detour(struct mutator *self, const struct span *span, void *object)
{
    if (UNLIKELY(free_detours.checks || !sampler_knows(self) ||
                 __atomic_load_n(sampler_bucket(object), __ATOMIC_RELAXED)))
        free_slowly(object);
    else if (UNLIKELY(is_uncommon(span)))
        free_uncommon_under_quota(self, span, object);
    else
        free_under_quota(self, span, object);
}

void GC_free(void *object)
{
    struct mutator *self = current_mutator;
    if (UNLIKELY(!self || space_offset(object) >= space.bytes)) {
        free_slowly(object);
        return;
    }
    /* Only a span's first block has a size, so an object in a later one takes the slow path. */
    const struct span *span = &space.spans[space_offset(object) >> BLOCK_SHIFT];
    if (UNLIKELY(free_detours.any))
        free_by_detour(self, span, object);
    else if (UNLIKELY(is_uncommon(span)))
        free_uncommon(self, span, object);
    else if (UNLIKELY(!allocator_try_free(&self->allocator, span, object)))
        free_slowly(object);
}

static bool grow_in_place(struct span *span, size_t bytes)
{
    struct mutator *self = door_try_enter();
    size_t old_bytes = span->cell_bytes;
    if (span->size_class != SIZE_CLASS_LARGE || !self || bytes > space.largest_bytes)
        return false;
    mutator_begin_unstoppable(self);
    bool grown = large_grow_in_place(span, bytes);
    self->allocator.own_bytes += span->cell_bytes - old_bytes;
    mutator_end_unstoppable(self);
    if (kind_is_uncollectable(span->kind))
        count_uncollectable(span->cell_bytes - old_bytes);
    return grown;
}

void *GC_realloc(void *object, size_t bytes)
{
    if (!object)
        return GC_malloc(bytes);
    if (!bytes) {
        GC_free(object);
        return NULL;
    }
    if (UNLIKELY(space_offset(object) >= space.bytes || !span_of(object)->cell_bytes))
        os_fatal("GC_realloc was given %p, which is not an object", object);
    struct span *span = span_of(object);
    size_t cell_bytes = span->cell_bytes;
    size_t needed_bytes =
        kind_is_uncollectable(span->kind) ? bytes : add_sizes(bytes, heap_settings.padding_bytes);
    if (needed_bytes <= cell_bytes && bytes >= cell_bytes / 2) {
        /* What is cut off must keep nothing alive, and be zero if the object grows again. */
        if (span->cleared)
            memset((char *)object + bytes, 0, cell_bytes - bytes);
        return object;
    }
    if (needed_bytes > cell_bytes && grow_in_place(span, needed_bytes))
        return object;
    void *moved = GC_generic_malloc(bytes, span->kind);
    if (moved) {
        memcpy(moved, object, min_size(bytes, cell_bytes));
        GC_free(object);
    }
    return moved;
}
