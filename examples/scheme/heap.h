/* Making and changing objects.
 *
 * Any allocation may move every object. A value that is needed afterwards must be in a root meanwhile, and
 * be read from there again. Each function here looks after its own arguments, but C does not say in which
 * order those are computed: in cons(make_string(1), live.list), the list may be read too early. */
#ifndef SCHEME_HEAP_H
#define SCHEME_HEAP_H

#include "errors.h"

extern lgc_thread *thread;

static inline void pop_frame(const lgc_frame *frame)
{
    lgc_frame_pop(thread, frame);
}

/* Makes a root of a local value, or of a struct of nothing but values, until the end of the block. */
#define PROTECT(variable)                                                                                    \
    lgc_frame variable##_frame __attribute__((cleanup(pop_frame)));                                          \
    lgc_frame_push(thread, &variable##_frame, &(variable), sizeof(variable) / sizeof(value))

/* Assigns to a field, through the write barrier. */
#define STORE(object, field, content) lgc_store(thread, object, &(object)->field, content)

void heap_start(void);

static inline void *allocate(lgc_type type, size_t bytes)
{
    void *object = lgc_alloc(thread, type, bytes);
    if (!object)
        fail("out of memory: no room for a %s of %zu bytes", lgc_type_name(type), bytes);
    return object;
}

value cons(value first, value rest);
value make_box(lgc_type type, value content);
struct vector *make_vector(size_t length, value fill);
struct string *make_string(size_t length);

/* `items` must be roots. */
value make_list(const value *items, size_t count, value tail);

value list_to_vector(value list);

/* Builds a list from its front. It starts as {NIL, NULL}, and must be protected. */
struct list_builder {
    value list;
    struct pair *last;
};

void list_add(struct list_builder *builder, value item);
value list_finish(struct list_builder *builder, value tail);

#endif
