#include "test.h"

#include <stdio.h>

static void assert_refused(lgc_type_info info, const char *text)
{
    lgc_error error;
    assert_int_equal(lgc_type_define(thread, &info, sizeof info, &error), 0);
    assert_contains(error.message, text);
    if (info.name)
        assert_contains(error.message, info.name);
}

static void trace_first(lgc_visitor *visitor, void *object)
{
    lgc_visit(visitor, &((struct pair *)object)->first, 1);
}

static lgc_type_info with_field(size_t offset)
{
    static lgc_field field = {.name = "culprit"};
    field.offset = offset;
    return (lgc_type_info){"faulty", 32, &field, .field_count = 1};
}

GENCON_TEST(a_field_that_is_no_word_of_the_object_is_refused, NULL)
{
    assert_refused(with_field(0), "culprit");
    assert_refused(with_field(12), "culprit");
    assert_refused(with_field(32), "culprit");
    assert_refused(with_field(SIZE_MAX - 7), "culprit");
    define_type(with_field(24));
}

GENCON_TEST(an_element_field_that_is_no_word_of_the_element_is_refused, NULL)
{
    lgc_field field = {"culprit", 16};
    lgc_type_info info = {"faulty", 16, .element_bytes = 16, .element_fields = &field,
                          .element_field_count = 1};
    assert_refused(info, "culprit");
    field.offset = 4;
    assert_refused(info, "culprit");
    field.offset = 0;
    info.element_bytes = 12;
    assert_refused(info, "element");
    info.element_bytes = 0;
    assert_refused(info, "element");
    info.element_bytes = 8;
    info.bytes = 12;
    assert_refused(info, "bytes");
}

GENCON_TEST(a_description_that_makes_no_sense_is_refused, NULL)
{
    assert_refused((lgc_type_info){.bytes = 16}, "name");
    assert_refused((lgc_type_info){"faulty", .bytes = 4}, "header");
    assert_refused((lgc_type_info){"faulty", 32, .field_count = 1}, "field");
    lgc_type_info both = with_field(8);
    both.trace = trace_first;
    assert_refused(both, "trace");
}

POLICY_TEST(a_type_copies_its_name_and_fields, MOVING)
{
    char name[] = "link";
    lgc_field field = LGC_FIELD(struct pair, rest);
    lgc_type type = define_type((lgc_type_info){name, sizeof(struct pair), &field, 1, .data = name});
    name[0] = 'p';
    field.offset = offsetof(struct pair, first);
    assert_string_equal(lgc_type_name(type), "link");
    assert_ptr_equal(lgc_type_data(type), name);
    assert_null(lgc_type_owner(thread, type));

    struct pair **link = keep(lgc_alloc(thread, type, sizeof(struct pair)));
    struct pair *target = new_pair(1);
    lgc_store(thread, *link, &(*link)->rest, target);
    collect_both_ways();
    assert_pair((*link)->rest, 1);
}

GENCON_TEST(a_description_is_read_only_as_far_as_its_size, NULL)
{
    lgc_type_info info = {"older", 16, .data = &info};
    lgc_type type = lgc_type_define(thread, &info, offsetof(lgc_type_info, data), NULL);
    assert_string_equal(lgc_type_name(type), "older");
    assert_null(lgc_type_data(type));
}

COLLECTING_TEST(thousands_of_types_stay_apart, MOVING)
{
    enum {
        COUNT = 70000
    };
    struct vector **instances = keep(new_vector(COUNT));
    char name[16];
    for (size_t i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "%zu", i);
        set_item(instances, i, lgc_alloc(thread, define_type((lgc_type_info){name, .bytes = 16}), 16));
    }
    collect_both_ways();
    for (size_t i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "%zu", i);
        assert_string_equal(lgc_type_name(lgc_type_of((*instances)->items[i])), name);
    }
}

/* Every word of an old object gets an object's address. Just the values keep theirs alive and follow it. */
static void assert_layout(lgc_type_info info, size_t words, bool (*is_value)(size_t word))
{
    void ***object = keep(lgc_alloc(thread, define_type(info), words * sizeof(void *)));
    struct vector **targets = keep(new_vector(words)), **references = keep(new_vector(words));
    collect();
    for (size_t word = 1; word < words; word++) {
        set_item(targets, word, new_pair(word));
        set_item(references, word, lgc_weak_new(thread, (*targets)->items[word]));
    }
    void **before = unscanned_memory(words * sizeof(void *));
    for (size_t word = 1; word < words; word++) {
        before[word] = (*targets)->items[word];
        if (is_value(word))
            lgc_store(thread, *object, &(*object)[word], before[word]);
        else
            (*object)[word] = before[word];
    }
    lgc_fill(thread, *targets, (*targets)->items, NULL, words);
    collect_both_ways();
    for (size_t word = 1; word < words; word++) {
        void *target = lgc_reference_get(thread, (*references)->items[word]);
        assert_ptr_equal((*object)[word], is_value(word) ? target : before[word]);
        if (is_value(word))
            assert_pair(target, word);
        else
            assert_null(target);
    }
}

static bool is_never_value(size_t word)
{
    (void)word;
    return false;
}

COLLECTING_TEST(pointer_free_data_is_not_traced, MOVING)
{
    assert_layout((lgc_type_info){"data", .bytes = 8}, 10, is_never_value);
    assert_layout((lgc_type_info){"data", .bytes = 8}, 3000, is_never_value);
}

static bool is_one_of_three(size_t word)
{
    return word % 3 == 1;
}

COLLECTING_TEST(a_fixed_layout_may_have_any_number_of_words, MOVING)
{
    static const size_t sizes[] = {2, 5, 62, 63, 64, 65, 66, 68, 200, 2600};
    static lgc_field fields[1000];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i].offset = (3 * i + 1) * sizeof(void *);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_layout(
            (lgc_type_info){"wide", sizes[i] * sizeof(void *), fields, .field_count = (sizes[i] + 1) / 3},
            sizes[i], is_one_of_three);
}

COLLECTING_TEST(elements_may_have_several_words, MOVING)
{
    lgc_field fixed = {"class", 8}, element = {"value", 16};
    lgc_type_info info = {"table", 16, &fixed, 1, 24, &element, .element_field_count = 1};
    assert_layout(info, 2, is_one_of_three);
    assert_layout(info, 2 + 3 * 100, is_one_of_three);
    assert_layout(info, 2 + 3 * 9000, is_one_of_three);
}

static bool is_first(size_t word)
{
    return word == offsetof(struct pair, first) / sizeof(void *);
}

COLLECTING_TEST(a_callback_chooses_the_values, MOVING)
{
    lgc_type_info info = {"traced", sizeof(struct pair), .trace = trace_first};
    assert_layout(info, 4, is_first);
    assert_layout(info, 3000, is_first);
}

static struct pair *outside_value;
static struct pair *seen_after_visit;

static void trace_outside(lgc_visitor *visitor, void *object)
{
    (void)object;
    lgc_visit(visitor, &outside_value, 1);
    seen_after_visit = outside_value;
}

COLLECTING_TEST(a_callback_may_visit_values_outside_the_heap, MOVING ",gc-threads=1")
{
    void **owner =
        keep(lgc_alloc(thread, define_type((lgc_type_info){"owner", 16, .trace = trace_outside}), 16));
    collect();
    struct pair *young = new_pair(1);
    lgc_will_change(thread, *owner);
    outside_value = young;
    for (int i = 0; i < 20; i++) {
        lgc_collect_local();
        assert_pair(outside_value, 1);
        assert_ptr_equal(seen_after_visit, outside_value);
    }
    void **weak = watch(outside_value);
    *owner = NULL;
    collect();
    assert_null(watched(weak));
}

POLICY_TEST(an_instance_keeps_the_owner_of_its_type, MOVING)
{
    lgc_loader *loader = lgc_loader_new(thread, "module", new_pair(1), NULL);
    lgc_type loaded = define_type((lgc_type_info){"loaded", 16, .loader = loader});
    void **owner = keep(lgc_type_owner(thread, loaded));
    keep(lgc_alloc(thread, loaded, 16));

    *owner = new_pair(2);
    lgc_type anonymous = define_type((lgc_type_info){"anonymous", 16, .anonymous_owner = *owner});
    keep(lgc_alloc(thread, anonymous, 16));
    *owner = NULL;

    collect_both_ways();
    assert_pair(lgc_type_owner(thread, loaded), 1);
    assert_pair(lgc_type_owner(thread, anonymous), 2);
}
