/* Several threads build graphs that share nodes, which several helpers then trace. */
#include "precise/test.h"

enum {
    THREADS = 3,
    ITEMS = 4000,
    SHARED_ITEMS = 500,
    ROUNDS = 6,
};

static struct vector **shared;

static void build_and_collect(void *root)
{
    struct vector **items = root;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = round % 2; i < ITEMS; i += 1 + round % 2) {
            struct pair *pair = new_pair(i);
            lgc_store(thread, pair, &pair->first, (*shared)->items[i % SHARED_ITEMS]);
            set_item(items, i, pair);
        }
        if (round % 3 == 2)
            collect();
        else
            lgc_collect_local();
        for (size_t i = 0; i < ITEMS; i++) {
            const struct pair *pair = (*items)->items[i];
            assert_pair(pair, i);
            assert_ptr_equal(pair->first, (*shared)->items[i % SHARED_ITEMS]);
            assert_pair(pair->first, i % SHARED_ITEMS);
        }
    }
}

static void share_a_graph(const char *options)
{
    start_runtime(options);
    shared = keep(new_vector(SHARED_ITEMS));
    for (size_t i = 0; i < SHARED_ITEMS; i++)
        set_item(shared, i, new_pair(i));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = spawn(build_and_collect, keep(new_vector(ITEMS)));
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
}

COLD_TEST(helpers_copy_a_shared_object_once)
{
    share_a_graph("policy=gencon,gc-threads=4,max-tenure=2");
}

COLD_TEST(helpers_mark_and_compact_a_shared_graph)
{
    share_a_graph("policy=optthruput,gc-threads=4,compact=always");
}

COLD_TEST(helpers_count_a_shared_graph)
{
    share_a_graph("policy=gencon,gc-threads=4,census");
}

COLD_TEST(helpers_evacuate_regions)
{
    share_a_graph("policy=balanced,gc-threads=4");
}
