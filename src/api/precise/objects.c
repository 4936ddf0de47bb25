#include "api/management.h"
#include "api/precise/caller.h"
#include "heap/precise/off_heap.h"
#include "policy/precise/allocate.h"
#include "trace/precise/continuations.h"
#include "trace/precise/types.h"

void *lgc_alloc_slow(lgc_thread *thread, lgc_type type, size_t bytes)
{
    static const char function[] = "lgc_alloc";
    struct precise_thread *self = caller_check_allocating(function, thread);
    const struct type *found = caller_check_type(function, type);
    REQUIRE_IN(function, type >= LGC_FIRST_RUNTIME_TYPE, "only the library makes objects of the type \"%s\"",
               found->info.name);
    REQUIRE_IN(function, bytes >= found->info.bytes,
               "%zu bytes is too small for the type \"%s\", whose fixed part has %zu", bytes,
               found->info.name, found->info.bytes);
    if (UNLIKELY(collector.verify))
        verify_frames(function, self, __builtin_frame_address(0));
    return precise_allocate(self, type, bytes);
}

uint64_t lgc_hash(lgc_thread *thread, void *object)
{
    CALLER(thread);
    REQUIRE_OBJECT(object);
    uint64_t header = *header_of(object);
    if (header & HEADER_HASH_STORED)
        return *(const uint64_t *)((const char *)object + (header & HEADER_SIZE));
    if (!(header & HEADER_HASHED))
        __atomic_fetch_or(header_of(object), HEADER_HASHED, __ATOMIC_RELAXED);
    return address_hash(object);
}

size_t lgc_object_size(const void *object)
{
    REQUIRE_OBJECT(object);
    return object_bytes(object);
}

size_t lgc_object_footprint(const void *object)
{
    REQUIRE_OBJECT(object);
    uint64_t header = *header_of(object);
    if (!(header & HEADER_SIZE))
        return is_off_heap(object) ? off_heap_footprint(object_bytes(object))
                                   : round_up(object_bytes(object), BLOCK_BYTES);
    const struct continuation *continuation = header_type(header) == LGC_TYPE_CONTINUATION ? object : NULL;
    bool has_stack = continuation && continuation->state != LGC_CONTINUATION_FINISHED;
    return header_footprint(header) + (has_stack ? continuation->info.stack_bytes : 0);
}

void lgc_set_classifier(lgc_classifier classifier, void *data)
{
    (void)classifier;
    (void)data;
}
