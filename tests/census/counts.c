#include "census/model.h"

enum {
    TYPE_COUNT = 30
};

static void assert_exact(const char *options)
{
    static const size_t sizes[] = {LEAST_BYTES, 40, 64, 200, 300, 3000, 40000};
    struct model_type types[TYPE_COUNT];
    start(options);
    for (size_t i = 0; i < TYPE_COUNT; i++)
        types[i] = model_named_type(formatted("type %zu", i % (TYPE_COUNT - 2)), sizes[i % COUNT_OF(sizes)]);
    assert_census_equals_model(types, TYPE_COUNT, strlen(options));
}

TEST_UNDER(ANY_POLICY, the_census_equals_the_model_with_one_marker)
{
    assert_exact("gc-threads=1,verify");
}

TEST_UNDER(COLLECTING, the_census_equals_the_model_with_several_markers)
{
    assert_exact("gc-threads=4");
}

TEST_UNDER(COLLECTING, the_census_equals_the_model_when_every_cycle_takes_one_and_compacts)
{
    assert_exact("gc-threads=3,census,sites=off,compact=always,collect-every=2m,poison");
}
