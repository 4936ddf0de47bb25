/* The checks with which the embedding functions begin. */
#pragma once

#include "api/calls.h"
#include "policy/collector.h"
#include "trace/precise/thread.h"
#include "trace/precise/types.h"
#include "trace/precise/value.h"
#include "trace/precise/verify.h"
#include "trace/world.h"

_Noreturn void caller_explain_misuse(const char *function, const lgc_thread *thread);

/* The calling thread, which must be the one given, and be outside any blocking region. */
#define CALLER(thread) caller_check(__func__, thread)

static inline struct precise_thread *caller_check(const char *function, const lgc_thread *thread)
{
    struct mutator *self = current_mutator;
    if (UNLIKELY(!self || thread != &self->inlined || mutator_is_blocked(self)))
        caller_explain_misuse(function, thread);
    return (struct precise_thread *)self;
}

/* Whether the caller has been called by a collection or by an event. */
static inline bool caller_is_hook(void)
{
    return collector_lock_depth && (collector.busy || events_are_being_told());
}

/* As caller_check, for a function that makes an object. */
static inline struct precise_thread *caller_check_allocating(const char *function, const lgc_thread *thread)
{
    struct precise_thread *self = caller_check(function, thread);
    REQUIRE_IN(function, !caller_is_hook(), "a hook or a callback of the collector must not allocate");
    return self;
}

#define NO_SUCH_TYPE "there is no type %u; it was never defined, or has been unloaded"

static inline const struct type *caller_check_type(const char *function, lgc_type number)
{
    const struct type *type = type_find(number);
    REQUIRE_IN(function, type, NO_SUCH_TYPE, number);
    return type;
}

#define REQUIRE_OBJECT(object) caller_check_object(__func__, object)
#define REQUIRE_VALUE(value)                                                                                 \
    (UNLIKELY(collector.verify) ? verify_value(__func__, (uintptr_t)(value)) : (void)0)

static inline void caller_check_object(const char *function, const void *object)
{
    bool is_inside = space_offset(object) < space.bytes ||
                     (is_off_heap(object) && (const char *)object < space.off_heap_top);
    REQUIRE_IN(function, is_inside && (uintptr_t)object % LGC_ALIGNMENT == 0,
               "%p is not an object; pass the address of its header, without a tag", object);
    if (UNLIKELY(collector.verify))
        verify_object(function, object);
}

/* The object, which must be of one of the library's own types. */
void *caller_check_own_object(const char *function, const void *object, lgc_type first, lgc_type last,
                              const char *what);
