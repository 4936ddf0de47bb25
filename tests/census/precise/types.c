#include "census/model.h"

#include <lucidgc/lucidgc.h>

struct model_type model_named_type(const char *name, size_t bytes)
{
    static const lgc_field edges[EDGES] = {{"a", 8}, {"b", 16}, {"c", 24}};
    static const lgc_field element = {"item", 0};
    /* The large ones are arrays, which are scanned in slices. */
    lgc_type_info info = {.name = name, .bytes = LEAST_BYTES, .fields = edges, .field_count = EDGES};
    if (bytes > KIB) {
        info.element_bytes = sizeof(void *);
        info.element_fields = &element;
        info.element_field_count = 1;
    }
    lgc_type type = lgc_type_define(lgc_this_thread(), &info, sizeof info, NULL);
    assert_int_not_equal(type, 0);
    return (struct model_type){name, bytes, type, false};
}

void *model_allocate(const struct model_type *type)
{
    void *object = lgc_alloc(lgc_this_thread(), (lgc_type)type->sign, type->bytes);
    assert_non_null(object);
    return object;
}

void model_store(void *object, size_t edge, void *target)
{
    lgc_store(lgc_this_thread(), object, (void **)object + 1 + edge, target);
}
