#include "shapes.h"

#include "run.h"

#include <stdio.h>

enum {
    PAIR,
    VECTOR,
    BARE_VECTOR,
    BYTES,
    BOX,
    INSIDE,
    OUTSIDE,
    FIRST_SEEDED,
    SHAPE_COUNT = 32,
};

#define ONE_VALUE                                                                                            \
    {                                                                                                        \
        .words = 1, .field_count = 1, .is_field = { true }                                                   \
    }

static struct shape shapes[SHAPE_COUNT] = {
    [PAIR] = {"pair", .fixed = {4, 2, {2, 3}, {[2] = true, [3] = true}}},
    [VECTOR] = {"vector", .fixed = {.words = 2}, .element = ONE_VALUE},
    [BARE_VECTOR] = {"bare vector", .fixed = {.words = 1}, .element = ONE_VALUE},
    [BYTES] = {"bytes", .fixed = {.words = 1}, .element = {.words = 1}},
    [BOX] = {"box", .fixed = {2, 1, {1}, {[1] = true}}},
    [INSIDE] = {"traced inside", TRACED_INSIDE, .fixed = {.words = 3}, .element = ONE_VALUE},
    [OUTSIDE] = {"traced outside", TRACED_OUTSIDE, .fixed = {.words = 3}},
};

const struct shape *const pair_shape = &shapes[PAIR], *const vector_shape = &shapes[VECTOR];
const struct shape *const outside_shape = &shapes[OUTSIDE], *const inside_shape = &shapes[INSIDE];

const struct shape weak_shape = {"weak", WEAK, .type = LGC_TYPE_WEAK};
const struct shape soft_shape = {"soft", SOFT, .type = LGC_TYPE_SOFT};
const struct shape ephemeron_shape = {"ephemeron", EPHEMERON, .type = LGC_TYPE_EPHEMERON};
const struct shape continuation_shape = {"continuation", CONTINUATION, .type = LGC_TYPE_CONTINUATION};

void trace_outside(lgc_visitor *visitor, void *outside)
{
    struct outside *values = outside;
    for (size_t i = 0; i < values->traced_count; i++)
        lgc_visit(visitor, &values->values[i], 1);
}

static void trace_object_outside(lgc_visitor *visitor, void *object)
{
    void *outside = ((void **)object)[TRACE_WORD];
    if (outside)
        trace_outside(visitor, outside);
}

static void trace_object_inside(lgc_visitor *visitor, void *object)
{
    uintptr_t *words = object;
    lgc_visit(visitor, &words[TRACE_WORD + 1], words[TRACE_WORD]);
}

static size_t list_fields(const struct part *part, lgc_field *fields)
{
    for (size_t i = 0; i < part->field_count; i++)
        fields[i] = (lgc_field){NULL, part->field_words[i] * sizeof(void *)};
    return part->field_count;
}

lgc_type shape_define(lgc_thread *thread, const struct shape *shape, lgc_loader *loader,
                      void *anonymous_owner)
{
    lgc_field fields[MOST_WORDS], element_fields[MOST_WORDS];
    lgc_type_info info = {
        .name = shape->name,
        .bytes = shape->fixed.words * sizeof(void *),
        .loader = loader,
        .anonymous_owner = anonymous_owner,
    };
    if (shape->form != LAID_OUT) {
        info.trace = shape->form == TRACED_INSIDE ? trace_object_inside : trace_object_outside;
    } else {
        info.fields = fields;
        info.field_count = list_fields(&shape->fixed, fields);
        info.element_fields = element_fields;
        info.element_field_count = list_fields(&shape->element, element_fields);
        info.element_bytes = info.element_field_count ? shape->element.words * sizeof(void *) : 0;
    }
    lgc_error error;
    lgc_type type = lgc_type_define(thread, &info, sizeof info, &error);
    REQUIRE(type, "%s was refused: %s", shape->name, error.message);
    return type;
}

static void invent_part(struct random *dice, struct part *part, size_t first_word, size_t words)
{
    size_t sparseness = 1 + below(dice, 3);
    part->words = words;
    for (size_t word = first_word; word < words; word++) {
        if (!one_in(dice, sparseness))
            continue;
        /* Nothing says that fields are listed in order. */
        size_t place = below(dice, part->field_count + 1);
        part->field_words[part->field_count++] = part->field_words[place];
        part->field_words[place] = word;
        part->is_field[word] = true;
    }
}

static void invent_shape(struct random *dice, size_t index)
{
    struct shape *shape = &shapes[index];
    snprintf(shape->name, sizeof shape->name, "seeded %zu", index);
    /* Some lie about the 64 words that one bitmap covers, and some far beyond. */
    size_t words = index % 8 == 0   ? 62 + below(dice, 6)
                   : index % 8 == 1 ? 66 + below(dice, MOST_WORDS - 66)
                                    : 1 + below(dice, 9);
    invent_part(dice, &shape->fixed, 1, words);
    if (index % 3 == 0)
        invent_part(dice, &shape->element, 0, index % 15 == 0 ? 60 + below(dice, 20) : 1 + below(dice, 5));
}

void shapes_define(lgc_thread *thread)
{
    struct random dice = dice_for(settings.seed, 0);
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        if (i >= FIRST_SEEDED)
            invent_shape(&dice, i);
        shapes[i].type = shape_define(thread, &shapes[i], NULL, NULL);
    }
}

const struct shape *random_shape(struct random *dice)
{
    return &shapes[below(dice, one_in(dice, 2) ? FIRST_SEEDED : SHAPE_COUNT)];
}
