#include "support/finalization.h"

#include "support/assertions.h"

void count_finalization(void *object, void *counter)
{
    assert_non_null(object);
    ++*(size_t *)counter;
}

void **counted_object(finalizer_registrar *register_finalizer, size_t *counter)
{
    void **object = GC_malloc(TARGET_BYTES);
    register_finalizer(object, count_finalization, counter, NULL, NULL);
    return object;
}

void drop_counted_objects(size_t *counter)
{
    for (size_t i = 0; i < BATCH; i++)
        counted_object(GC_register_finalizer, counter);
}

void collect_and_finalize(void)
{
    collect();
    GC_invoke_finalizers();
}
