#include "api/precise/caller.h"

void caller_explain_misuse(const char *function, const lgc_thread *thread)
{
    REQUIRE_IN(function, current_mutator, "this thread is not attached; call lgc_attach first");
    REQUIRE_IN(function, thread == &current_mutator->inlined,
               "the lgc_thread at %p is not this thread's; each thread uses only its own",
               (const void *)thread);
    os_fatal("%s: this thread is in a blocking region; call lgc_blocking_end first", function);
}

void *caller_check_own_object(const char *function, const void *object, lgc_type first, lgc_type last,
                              const char *what)
{
    caller_check_object(function, object);
    const struct type *type = type_find(lgc_type_of(object));
    REQUIRE_IN(function, type && type->number >= first && type->number <= last, "%p is a \"%s\", not %s",
               object, type ? type->info.name : "damaged object", what);
    return (void *)object;
}
