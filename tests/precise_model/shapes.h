/* The kinds of object in the graph. Most layouts come from the seed. */
#pragma once

#include "dice.h"

#include <lucidgc/lucidgc.h>

enum form {
    LAID_OUT,
    TRACED_INSIDE,  /* TRACE_WORD holds the number of values, which follow it */
    TRACED_OUTSIDE, /* TRACE_WORD points to a struct outside */
    CONTINUATION,   /* its data is a struct outside */
    WEAK,
    SOFT,
    EPHEMERON,
};

enum {
    LABEL_WORD = 1,
    TRACE_WORD = 2,
    MOST_WORDS = 300,
};

/* The fixed part of an object, or one element. */
struct part {
    size_t words;
    size_t field_count;
    uint16_t field_words[MOST_WORDS];
    bool is_field[MOST_WORDS];
};

struct shape {
    char name[32];
    enum form form;
    lgc_type type;
    struct part fixed;
    struct part element;
};

/* Values in the runtime's own memory. Never freed, because a dead object may still be traced. */
struct outside {
    size_t traced_count;
    lgc_frame frame; /* a continuation's, over the values after the traced ones */
    _Atomic bool is_released;
    bool is_on_stack; /* at the top of a conservative one, where no callback visits it */
    void *values[];
};

extern const struct shape weak_shape, soft_shape, ephemeron_shape, continuation_shape;

/* Two shapes of known layout: a label and two values, and a label and any number of values. */
extern const struct shape *const pair_shape, *const vector_shape;

/* The two that a callback traces. */
extern const struct shape *const outside_shape, *const inside_shape;

void shapes_define(lgc_thread *thread);

/* One of those that lgc_alloc makes. */
const struct shape *random_shape(struct random *dice);

/* Another type with the same layout. */
lgc_type shape_define(lgc_thread *thread, const struct shape *shape, lgc_loader *loader,
                      void *anonymous_owner);

void trace_outside(lgc_visitor *visitor, void *outside);

static inline bool is_allocated(const struct shape *shape)
{
    return shape->form < CONTINUATION;
}

static inline bool is_reference(const struct shape *shape)
{
    return shape->form >= WEAK;
}

/* Whether the elements are values side by side. */
static inline bool is_vector(const struct shape *shape)
{
    return shape->element.words == 1 && shape->element.field_count == 1;
}

/* Whether LABEL_WORD tells its objects apart. */
static inline bool is_labelled(const struct shape *shape)
{
    return shape->fixed.words > LABEL_WORD && !shape->fixed.is_field[LABEL_WORD];
}
