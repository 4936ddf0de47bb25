#include "test.h"

POLICY_TEST(a_hash_survives_moving_and_leaves_the_contents_alone, MOVING)
{
    static const size_t sizes[] = {16, 24, 32, 512, 15992, 16000, 16008, 16384, 65536, 8 << 20};
    uint64_t hashes[COUNT_OF(sizes)];
    for (int collections_before = 0; collections_before < 2; collections_before++) {
        struct vector **objects = keep(new_vector(COUNT_OF(sizes)));
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            set_item(objects, i, new_bytes(sizes[i]));
        if (collections_before)
            collect();
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            hashes[i] = lgc_hash(thread, (*objects)->items[i]);
        for (int round = 0; round < 3; round++) {
            collect_both_ways();
            for (size_t i = 0; i < COUNT_OF(sizes); i++) {
                struct bytes *object = (*objects)->items[i];
                memset(object->data, round, sizes[i] - sizeof *object);
                assert_int_equal(lgc_hash(thread, object), hashes[i]);
                assert_int_equal(lgc_object_size(object), sizes[i]);
            }
        }
    }
}

/* Each is born in memory that an earlier one had, so a hash of the address alone would repeat. */
COLLECTING_TEST(hashes_of_short_lived_objects_are_spread, NULL)
{
    enum {
        ROUNDS = 512,
        IN_ROUND = 8,
        COUNT = ROUNDS * IN_ROUND
    };
    static uint64_t hashes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        hashes[i] = lgc_hash(thread, new_pair(i));
        if (i % IN_ROUND == 0)
            lgc_collect_local();
    }
    /* 16 are expected in each bucket; chance puts 60 in one about once in 10^13 runs. */
    for (int shift = 0; shift < 64; shift += 8) {
        size_t buckets[256] = {0};
        for (size_t i = 0; i < COUNT; i++)
            assert_at_most(++buckets[hashes[i] >> shift & 255], 60);
    }
    size_t repeats = 0;
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < i; j++)
            repeats += hashes[i] == hashes[j];
    assert_at_most(repeats, 4);
}

COLLECTING_TEST(a_hash_survives_collections_in_which_its_object_stays, MOVING)
{
    struct pair **pair = keep(new_pair(1));
    uint64_t hash = lgc_hash(thread, *pair);
    assert_true(lgc_pin(thread, *pair));
    collect_both_ways();
    assert_int_equal(lgc_hash(thread, *pair), hash);
    lgc_unpin(thread, *pair);
    collect_both_ways();
    assert_int_equal(lgc_hash(thread, *pair), hash);
}

enum {
    SHARED_COUNT = 100000
};

static void note_hashes(void *root)
{
    struct vector *objects = *(struct vector **)root;
    for (size_t i = 0; i < SHARED_COUNT; i++)
        ((struct pair *)objects->items[i])->number = lgc_hash(thread, objects->items[i]);
}

static void set_tags(void *root)
{
    struct vector *objects = *(struct vector **)root;
    for (size_t i = 0; i < SHARED_COUNT; i++)
        lgc_set_tag(objects->items[i], 0xa5);
}

COLLECTING_TEST(hashing_and_tagging_one_object_at_once_lose_neither, MOVING)
{
    struct vector **objects = keep(new_vector(SHARED_COUNT));
    for (size_t i = 0; i < SHARED_COUNT; i++)
        set_item(objects, i, new_pair(0));
    pthread_t hasher = spawn(note_hashes, objects), tagger = spawn(set_tags, objects);
    join(hasher);
    join(tagger);
    collect_both_ways();
    for (size_t i = 0; i < SHARED_COUNT; i++) {
        assert_pair((*objects)->items[i], lgc_hash(thread, (*objects)->items[i]));
        assert_int_equal(lgc_tag((*objects)->items[i]), 0xa5);
    }
}
