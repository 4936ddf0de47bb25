#include "management/precise/runtime.h"

lgc_type define_type(lgc_type_info info)
{
    lgc_type type = lgc_type_define(lgc_this_thread(), &info, sizeof info, NULL);
    assert_at_least(type, LGC_FIRST_RUNTIME_TYPE);
    return type;
}

void *new_instance(lgc_type type, size_t bytes)
{
    void *object = lgc_alloc(lgc_this_thread(), type, bytes);
    assert_non_null(object);
    return object;
}

struct vector *new_vector(size_t length)
{
    return new_instance(vector_type, sizeof(struct vector) + length * sizeof(void *));
}

size_t watch(void *object)
{
    void *weak = lgc_weak_new(lgc_this_thread(), object);
    assert_non_null(weak);
    return keep(weak);
}

void *watched(size_t index)
{
    return lgc_reference_get(lgc_this_thread(), kept.objects[index]);
}

const uintptr_t *note_places(void)
{
    size_t bytes = kept.count * sizeof(uintptr_t);
    return memcpy(unscanned_memory(bytes), kept.objects, bytes);
}

size_t count_moved(const uintptr_t *places)
{
    size_t count = 0;
    for (size_t i = 0; i < kept.count; i++)
        count += (uintptr_t)kept.objects[i] != places[i];
    return count;
}

size_t nursery_bytes(void)
{
    return pool_named("nursery-allocate").now.total_bytes + pool_named("nursery-survivor").now.total_bytes;
}
