/* The census that a concurrent cycle takes. */
#include "census/model.h"

#include "model/random.h"

#include <lucidgc/lucidgc.h>

enum {
    TYPE_COUNT = 12,
    LONGEST_WALK = 6,
};

static size_t concurrent_censuses;

static void note_census(const lgc_event *event, void *concurrent_id)
{
    if (event->kind == LGC_EVENT_CENSUS)
        concurrent_censuses += event->cycle->id == *(uint64_t *)concurrent_id;
    else if (event->phase == LGC_PHASE_CONCURRENT_MARK)
        *(uint64_t *)concurrent_id = event->cycle->id;
}

/* The graph stays as it is, but the marker comes to some objects twice. */
static void store_again(struct random *random)
{
    void **object = (void **)kept.objects[random_below(random, kept.count)];
    for (size_t step = 0; object && step < LONGEST_WALK; step++) {
        size_t edge = random_below(random, EDGES);
        void **target = object[1 + edge];
        model_store(object, edge, NULL);
        model_store(object, edge, target);
        object = target;
    }
}

/* The first may have ended its marking before the graph was as it is now, and the second then has dead young
 * objects among its roots. */
static void await_concurrent_census(void)
{
    struct random random = {1};
    for (size_t before = concurrent_censuses; concurrent_censuses < before + 3; store_again(&random))
        new_blob(4 * KIB);
}

static void assert_exact(const char *options)
{
    static const size_t sizes[] = {LEAST_BYTES, 40, 64, 200, 3000, 40000};
    static uint64_t concurrent_id;
    struct model_type types[TYPE_COUNT];
    start(formatted("census,sites=off,poison,collect-every=256k,%s", options));
    assert_non_null(lgc_hook_add(EVENT(CENSUS) | EVENT(PHASE_START), note_census, &concurrent_id));
    for (size_t i = 0; i < TYPE_COUNT; i++)
        types[i] = model_named_type(formatted("type %zu", i), sizes[i % COUNT_OF(sizes)]);
    assert_each_census_equals_model(types, TYPE_COUNT, strlen(options), await_concurrent_census);
}

TEST_UNDER(OVERLAPPING, a_concurrent_census_equals_the_model_with_one_marker)
{
    assert_exact("gc-threads=1");
}

TEST_UNDER(OVERLAPPING, a_concurrent_census_equals_the_model_with_background_threads)
{
    assert_exact("gc-threads=3,concurrent-threads=2");
}
