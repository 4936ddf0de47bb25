#include "boehm/allocation.h"

#include "boehm/messages.h"
#include "heap/tally.h"
#include "os/output.h"
#include "policy/allocate.h"
#include "policy/sampling.h"
#include "policy/sizing.h"

#include <errno.h>

uint8_t size_class_by_request[TABULATED_REQUEST_BYTES];

static void *return_null(size_t bytes)
{
    (void)bytes;
    return NULL;
}

GC_oom_func GC_oom_fn = return_null;

DEFINE_LOCKED_ACCESSORS(oom_fn, GC_oom_func, GC_oom_fn)

void allocation_set_padding(size_t padding_bytes)
{
    heap_settings.padding_bytes = padding_bytes;
    door.least_seen_bytes = sampling_sees_sizes_up_to(LARGEST_SMALL_BYTES) ? 0
                            : tally                                        ? LGC_LEAST_PROFILED_BYTES
                                                                           : LARGEST_SMALL_BYTES;
    size_t unseen = min_size(door.least_seen_bytes, TABULATED_REQUEST_BYTES);
    for (size_t bytes = 0, end; bytes < unseen; bytes = end) {
        unsigned size_class = size_class_of(bytes + padding_bytes);
        end = min_size(size_classes[size_class].cell_bytes - padding_bytes + 1, unseen);
        memset(size_class_by_request + bytes, (int)size_class, end - bytes);
    }
    memset(size_class_by_request + unseen, BINS_PER_KIND - 1, TABULATED_REQUEST_BYTES - unseen);
}

void *allocation_try_slowly(size_t bytes, size_t alignment, unsigned kind, size_t asked_bytes)
{
    struct mutator *self = door_try_enter();
    void *object = NULL;
    if (LIKELY(self))
        allocate(self, &(struct request){kind, bytes, alignment, false, &object, NULL, asked_bytes});
    return object;
}

/* A failure is news again once the program has allocated half a heap since the last. */
static bool starts_an_episode(void)
{
    static size_t quiet_until_bytes;
    size_t total_bytes = allocator_total_bytes(NULL);
    size_t limit_bytes = total_bytes + max_size(GC_get_heap_size() / 2, MIB);
    return total_bytes >= __atomic_exchange_n(&quiet_until_bytes, limit_bytes, __ATOMIC_RELAXED);
}

void *allocation_failed(size_t bytes)
{
    if (starts_an_episode()) {
        size_t max_bytes = sizing_max_bytes();
        if (max_bytes < space.largest_bytes)
            messages_warn("out of memory: no room for %zu bytes in a heap of %zu KB, whose maximum is %zu KB",
                          bytes, GC_get_heap_size() / KIB, max_bytes / KIB);
        else
            messages_warn(
                "out of memory: no room for %zu bytes in a heap of %zu KB, and the system gives no more",
                bytes, GC_get_heap_size() / KIB);
    }
    errno = ENOMEM;
    return GC_oom_fn ? GC_oom_fn(bytes) : NULL;
}

unsigned kind_checked(int kind)
{
    door_start();
    if (UNLIKELY((unsigned)kind >= kinds.count))
        os_fatal("there is no object kind %d; GC_new_kind makes them", kind);
    return (unsigned)kind;
}

void *allocation_try_any_kind(size_t bytes, unsigned kind, size_t asked_bytes)
{
    door_start();
    if (!kind_is_uncollectable(kind))
        return allocation_try(add_sizes(bytes, heap_settings.padding_bytes), kind, asked_bytes);
    void *object = allocation_try(bytes, kind, asked_bytes);
    if (object)
        count_uncollectable(span_of(object)->cell_bytes);
    return object;
}
