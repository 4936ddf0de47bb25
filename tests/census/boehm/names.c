/* How Boehm's objects get their names. */
#include "census/model.h"
#include "model/random.h"

#include <dlfcn.h>
#include <gc/gc.h>
#include <link.h>

static const char *names[64];
static size_t name_count;

static const char *classify(const void *object, size_t bytes, int kind, void *data)
{
    uintptr_t sign = *(const uintptr_t *)object;
    return data == names && bytes >= LEAST_BYTES && kind == 1 && sign - 1 < name_count ? names[sign - 1]
                                                                                       : NULL;
}

struct model_type model_named_type(const char *name, size_t bytes)
{
    names[name_count++] = name;
    lgc_set_classifier(classify, names);
    return (struct model_type){name, bytes, name_count, false};
}

void *model_allocate(const struct model_type *type)
{
    uintptr_t *object = type->is_leaf ? GC_malloc_atomic(type->bytes) : GC_malloc(type->bytes);
    assert_non_null(object);
    *object = type->sign;
    return object;
}

void model_store(void *object, size_t edge, void *target)
{
    ((void **)object)[1 + edge] = target;
}

static const struct model_type unnamed[] = {
    {"normal 48 B", 32, 0, false},        {"normal 80 B", 70, 0x0D0D0D0D0D0D0D02, false},
    {"pointer-free 16 B", 8, 0, true},    {"normal 304 B", 300, 4, false},
    {"normal 32-64 KB", 40000, 0, false}, {"pointer-free 64-128 KB", 70000, 0, true},
};

TEST_UNDER(ANY_POLICY, without_a_recogniser_objects_go_by_kind_and_size)
{
    start("gc-threads=4");
    assert_census_equals_model(unnamed, COUNT_OF(unnamed), 1);
}

static void *library(const char *name)
{
    void *handle = dlopen(name, RTLD_LAZY);
    assert_non_null(handle);
    return handle;
}

/* More than there are stamps. */
static size_t add_cxx_types(struct model_type *types)
{
    static const char *const classes[] = {
        "exception",    "bad_alloc",      "bad_cast",        "bad_typeid",       "bad_exception",
        "logic_error",  "runtime_error",  "range_error",     "domain_error",     "length_error",
        "out_of_range", "overflow_error", "underflow_error", "invalid_argument", "bad_function_call",
        "bad_weak_ptr", "system_error",   "future_error"};
    void *handle = library("libstdc++.so.6");
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        const uintptr_t *table = dlsym(handle, formatted("_ZTVSt%zu%s", strlen(classes[i]), classes[i]));
        assert_non_null(table);
        types[i] = (struct model_type){formatted("std::%s", classes[i]), i % 5 ? 32 : 400,
                                       (uintptr_t)(table + 2), i % 7 == 3};
    }
    return COUNT_OF(classes);
}

TEST_UNDER(ANY_POLICY, cxx_objects_go_by_their_class)
{
    struct model_type types[32];
    start("gc-threads=4");
    memcpy(types, unnamed, 2 * sizeof *types);
    assert_census_equals_model(types, 2 + add_cxx_types(types + 2), 2);
}

TEST_UNDER(COLLECTING, guile_tags_and_cxx_classes_are_told_apart_in_one_heap)
{
    struct model_type types[32] = {
        {"vector", 32, 0x30D, false},          {"procedure", 40, 0x45, false},
        {"string buffer", 90, 0x27, true},     {"flonum", 15, 0x217, true},
        {"hash table", 32, 0x1D, false},       {"vector", 2000, 0xF90D, false},
        {"normal 112 B", 100, 5, false},       {"normal 48 B", 32, 6, false},
        {"pointer-free 48 B", 32, 0x0D, true},
    };
    start("gc-threads=4");
    library("libguile-3.0.so.1");
    assert_census_equals_model(types, 9 + add_cxx_types(types + 9), 3);
}

static int note_module(struct dl_phdr_info *module, size_t size, void *bases)
{
    (void)size;
    uintptr_t *list = bases;
    if (list[0] < 30)
        list[++list[0]] = module->dlpi_addr;
    return 0;
}

/* Words that lie in libraries, point at each other and have every tag. */
TEST_UNDER(COLLECTING, no_recogniser_is_upset_by_arbitrary_bytes)
{
    enum {
        OBJECT_COUNT = 60000,
        WORDS = 7
    };
    struct model_type types[32];
    uintptr_t bases[32] = {0};
    struct random random = {7};
    start("gc-threads=2");
    library("libguile-3.0.so.1");
    add_cxx_types(types);
    dl_iterate_phdr(note_module, bases);
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        uintptr_t *words = i % 4 ? GC_malloc(WORDS * sizeof *words) : GC_malloc_atomic(WORDS * sizeof *words);
        keep(words);
        for (size_t word = 0; word < WORDS; word++) {
            uintptr_t other = (uintptr_t)kept.objects[random_below(&random, kept.count)];
            const uintptr_t choices[] = {other,
                                         other + 1,
                                         other + 1,
                                         0x05,
                                         0x27,
                                         random_below(&random, 4096),
                                         ~random_below(&random, 32),
                                         random_below(&random, UINT64_MAX),
                                         types[0].sign + 8 * random_below(&random, 8192) - 32768,
                                         bases[1 + random_below(&random, bases[0])] +
                                             8 * random_below(&random, 1 << 19)};
            words[word] = choices[random_below(&random, COUNT_OF(choices))];
        }
    }
    for (int again = 0; again < 2; again++) {
        lgc_census census;
        assert_true(lgc_take_census(0, NULL));
        assert_at_least(lgc_get_census(&census, sizeof census, NULL, 0, 0), 10);
        assert_int_equal(census.objects, OBJECT_COUNT);
    }
}

static int stop_at_second_call(void)
{
    static int calls;
    return ++calls == 2;
}

TEST_UNDER(COLLECTING, an_abandoned_cycle_leaves_no_census_and_spoils_no_later_one)
{
    lgc_census census;
    start("census,sites=off,verify");
    library("libguile-3.0.so.1");
    GC_disable();
    keep_tree(MIB);
    GC_enable();
    assert_false(GC_try_to_collect(stop_at_second_call));
    assert_int_equal(lgc_get_census(&census, sizeof census, NULL, 0, 0), 0);
    GC_gcollect();
    lgc_get_census(&census, sizeof census, NULL, 0, 0);
    assert_int_equal(census.cycle_id, 2);
    assert_at_least(census.bytes, MIB / 2);
}
