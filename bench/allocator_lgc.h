/* allocator.h over the precise interface. */
#ifndef BENCH_ALLOCATOR_LGC_H
#define BENCH_ALLOCATOR_LGC_H

#include <lucidgc/lucidgc.h>
#include <pthread.h>
#include <stdio.h>

enum {
    /* As many as any benchmark's objects have. */
    MAX_POINTER_COUNT = 4,
};

struct header {
    lgc_header word;
};

struct mutator {
    lgc_thread *thread;
};

struct frame {
    lgc_frame link;
};

static inline bool allocator_start(size_t heap_bytes)
{
    char options[80];
    snprintf(options, sizeof options, "initial-heap=%zu,max-heap=%zu", heap_bytes, heap_bytes);
    lgc_setup setup = {.options = heap_bytes ? options : NULL};
    return lgc_start(&setup, sizeof setup, NULL);
}

static inline int allocator_create_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    return pthread_create(thread, NULL, body, argument);
}

static inline int allocator_join_thread(pthread_t thread)
{
    return pthread_join(thread, NULL);
}

static inline bool allocator_attach(struct mutator *mutator)
{
    mutator->thread = lgc_attach(0);
    return mutator->thread != NULL;
}

static inline void allocator_detach(struct mutator mutator)
{
    lgc_detach(mutator.thread);
}

/* Like a runtime's built-in types these have constant numbers, so a header is one immediate. */
static inline bool allocator_define(struct mutator mutator, unsigned type, const struct layout *layout)
{
    if (layout->pointer_count > MAX_POINTER_COUNT)
        return false;
    lgc_field fields[MAX_POINTER_COUNT];
    for (size_t index = 0; index < layout->pointer_count; index++)
        fields[index] = (lgc_field){.offset = layout->pointer_offset + index * sizeof(void *)};
    lgc_type_info info = {
        .name = layout->name,
        .bytes = layout->bytes,
        .fields = layout->pointer_count ? fields : NULL,
        .field_count = layout->pointer_count,
    };
    if (layout->elements_are_pointers) {
        info.element_bytes = sizeof(void *);
        info.element_fields = lgc_value_element;
        info.element_field_count = 1;
    }
    return lgc_type_define(mutator.thread, &info, sizeof info, NULL) == LGC_FIRST_RUNTIME_TYPE + type;
}

LGC_INLINE void *allocator_allocate(struct mutator mutator, unsigned type, size_t size_bytes)
{
    return lgc_alloc(mutator.thread, LGC_FIRST_RUNTIME_TYPE + type, size_bytes);
}

LGC_INLINE void *allocator_allocate_pointer_free(struct mutator mutator, unsigned type, size_t size_bytes)
{
    return allocator_allocate(mutator, type, size_bytes);
}

LGC_INLINE void allocator_store(struct mutator mutator, void *object, void *slot, void *value)
{
    lgc_store(mutator.thread, object, slot, value);
}

LGC_INLINE void allocator_push(struct mutator mutator, struct frame *frame, void *slots, size_t count)
{
    lgc_frame_push(mutator.thread, &frame->link, slots, count);
}

LGC_INLINE void allocator_pop(struct mutator mutator, struct frame *frame)
{
    lgc_frame_pop(mutator.thread, &frame->link);
}

static inline bool allocator_add_globals(struct mutator mutator, void *globals, size_t size_bytes)
{
    return lgc_roots_add_slots(mutator.thread, "globals", globals, size_bytes / sizeof(void *)) != NULL;
}

static inline void allocator_free(void *object)
{
    (void)object;
}

static inline void allocator_settle(void)
{
    lgc_collect(LGC_CAUSE_EXPLICIT_NO_COMPACTION);
}

static inline bool allocator_collects(void)
{
    return true;
}

static inline size_t allocator_heap_bytes(void)
{
    lgc_heap heap;
    lgc_get_heap(&heap, sizeof heap);
    return heap.usage.total_bytes;
}

static inline size_t allocator_collection_count(void)
{
    lgc_statistics statistics;
    lgc_get_statistics(&statistics, sizeof statistics);
    return statistics.cycles;
}

#endif
