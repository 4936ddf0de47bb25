/* Making objects, and storing references into them. Reading a field needs no call. */
#ifndef LUCIDGC_OBJECTS_H
#define LUCIDGC_OBJECTS_H

#include "threads.h"

/* The first member of every object. Never write it or copy it over another. */
typedef struct __attribute__((may_alias)) lgc_header {
    uint64_t bits;
} lgc_header;

/* These never change. */
enum {
    LGC_ALIGNMENT = 8,
    LGC_SMALLEST_BYTES = 16,
    LGC_LARGEST_INLINE_BYTES = 16000,
    /* Larger objects take the slow path while the allocation statistics are on. */
    LGC_ALWAYS_INLINE_BYTES = 504,
    /* A new object's header is its type shifted by this, plus its size. */
    LGC_TYPE_SHIFT = 32,
    /* Which byte of the header is the runtime's. */
    LGC_TAG_OFFSET = 3,
    LGC_CARD_SHIFT = 9,
};

/* The parts of lgc_alloc and lgc_store that are not inline. Each can do the whole job. */
LGC_API void *lgc_alloc_slow(lgc_thread *thread, lgc_type type, size_t bytes);
LGC_API void lgc_store_slow(lgc_thread *thread, void *object, void *slot, const void *value);

/* A new object of `bytes`, header and elements included, and all zero after the header. NULL if memory has
 * run out. Whatever its size, its fields take plain stores until the thread's next safepoint. A safepoint. */
LGC_INLINE void *lgc_alloc(lgc_thread *thread, lgc_type type, size_t bytes)
{
    if (bytes > (size_t)LGC_ALWAYS_INLINE_BYTES && LGC_UNLIKELY(bytes > thread->largest_inline_bytes))
        return lgc_alloc_slow(thread, type, bytes);
    const size_t mask = (size_t)LGC_ALIGNMENT - 1;
    size_t size = bytes < (size_t)LGC_SMALLEST_BYTES ? (size_t)LGC_SMALLEST_BYTES : (bytes + mask) & ~mask;
    char *object = thread->cursor;
    if (LGC_UNLIKELY((uintptr_t)object + size > (uintptr_t)thread->limit)) {
        object = (char *)lgc_alloc_slow(thread, type, bytes);
        if (!object)
            return NULL;
    } else {
        thread->cursor = object + size;
        __builtin_prefetch(object + 1024, 1);
        ((lgc_header *)(void *)object)->bits = (uint64_t)type << LGC_TYPE_SHIFT | size;
    }
    /* After the branches have joined, so that the compiler drops what the caller overwrites. */
    __builtin_memset(object + sizeof(lgc_header), 0, size - sizeof(lgc_header));
    return object;
}

/* Stores a value in the field at `slot`, which lies in `object`. This is the write barrier: every store to
 * a reference field of an object that is not new goes through it, whatever the value.
 * If getting the value allocates, do that first: C may evaluate `object` and `slot` before they move. */
LGC_INLINE void lgc_store(lgc_thread *thread, void *object, void *slot, const void *value)
{
    if (LGC_UNLIKELY(((const lgc_header *)object)->bits & thread->barrier_mask) &&
        *(const uint8_t *)(thread->biased_cards + ((uintptr_t)slot >> LGC_CARD_SHIFT)) != thread->quiet_card)
        lgc_store_slow(thread, object, slot, value);
    else
        __atomic_store_n(&((lgc_header *)slot)->bits, (uintptr_t)value, __ATOMIC_RELEASE);
}

/* The same for `count` fields side by side. The values to copy may lie anywhere, and overlap them. */
LGC_API void lgc_copy(lgc_thread *thread, void *object, void *slots, const void *values, size_t count);
LGC_API void lgc_fill(lgc_thread *thread, void *object, void *slots, const void *value, size_t count);

/* The same as one atomic step, if the field holds `expected`. Returns what it held. */
LGC_API void *lgc_compare_and_swap(lgc_thread *thread, void *object, void *slot, const void *expected,
                                   const void *value);

/* The barrier for a whole object: after it, and until the thread's next safepoint, plain stores may change
 * any value that the object's type visits. A marker may be reading, so store whole words that are values.
 * Values that a trace callback finds outside the heap need this before any change, even a lower length that
 * hides them. It can take as long as reading the whole object, once in a cycle. */
LGC_API void lgc_will_change(lgc_thread *thread, void *object);

LGC_INLINE lgc_type lgc_type_of(const void *object)
{
    return (lgc_type)(((const lgc_header *)object)->bits >> LGC_TYPE_SHIFT);
}

/* Eight bits of the header for the runtime's own use, zero at first. They move with the object. */
LGC_INLINE uint8_t lgc_tag(const void *object)
{
    return ((const uint8_t *)object)[LGC_TAG_OFFSET];
}

LGC_INLINE void lgc_set_tag(void *object, uint8_t tag)
{
    ((uint8_t *)object)[LGC_TAG_OFFSET] = tag;
}

/* A well-mixed number that stays the same for the object's life. Two objects may have the same.
 * It is no safepoint. */
LGC_API uint64_t lgc_hash(lgc_thread *thread, void *object);

#endif
