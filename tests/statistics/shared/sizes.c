/* The current tables against an exact count. */
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

static struct census census;

/* Sixteen profiled sizes, on both sides of the limits of classes. */
static void make_known_mix(struct census *counted, uint64_t seed)
{
    static const size_t sizes[] = {16,   104,  504,  512,  520,  632,  640,   1016,  1024, 1032,
                                   2040, 3000, 4096, 5112, 5120, 8192, 12000, 15992, 16000};
    for (size_t i = 0; i < 1500; i++) {
        size_t bytes = sizes[random_below(&seed, COUNT_OF(sizes))];
        make_counted(counted, bytes,
                     bytes < 2 * KIB && random_below(&seed, 4) == 0 ? 16 : bytes < 8 * KIB || i % 4 == 0);
    }
}

TEST_UNDER(ANY_POLICY, top_sizes_and_classes_equal_an_exact_count)
{
    start_counting("");
    make_known_mix(&census, 1);
    assert_profile(profile_at(birth_area(), NOW), &census);
    assert_int_equal(profile_at(birth_area(), NOW).cycle_id, 0);
}

TEST_UNDER(ANY_POLICY, profile_begins_at_512_bytes)
{
    start_counting("");
    make_counted(&census, 504, 1000);
    assert_int_equal(profile_at(birth_area(), NOW).sizes.count, 0);
    make_counted(&census, 512, 1000);
    assert_profile(profile_at(birth_area(), NOW), &census);
}

TEST_UNDER(COLLECTING, collection_ends_the_round_and_the_next_begins_empty)
{
    start_counting("");
    for (uint64_t seed = 1; seed <= 3; seed++) {
        census = (struct census){0};
        make_known_mix(&census, seed);
        uint64_t id = collect().id;
        assert_profile(profile_at(birth_area(), LAST), &census);
        assert_int_equal(profile_at(birth_area(), LAST).cycle_id, id);
        assert_int_equal(profile_at(birth_area(), NOW).sizes.count, 0);
        assert_int_equal(profile_at(birth_area(), NOW).bytes, 0);
    }
}

TEST_UNDER(COLLECTING, round_counts_the_bytes_of_small_objects_too)
{
    start_counting("");
    for (size_t round = 1; round <= 3; round++) {
        make_garbage(round * MIB, 64);
        collect();
        assert_in_range(profile_at(birth_area(), LAST).bytes, round * MIB - 4 * KIB, round * MIB + 4 * KIB);
    }
}

static uint64_t reported_count;

static void add_up_round(const lgc_event *event, void *data)
{
    (void)data;
    lgc_allocation_profile profile = profile_at(birth_area(), LAST);
    assert_int_equal(profile.cycle_id, event->cycle->id);
    reported_count += top_row_of(profile.sizes, 1000).count;
}

static void make_many_rounds(void)
{
    make_counted(NULL, 1000, 20000);
}

TEST_UNDER(COLLECTING, no_object_is_lost_or_counted_twice_between_rounds)
{
    start(under(GENCON) ? "allocation-statistics,nursery=1m" : "allocation-statistics");
    assert_non_null(lgc_hook_add(EVENT(CYCLE_END), add_up_round, NULL));
    struct peer *peer = peer_start();
    make_many_rounds();
    peer_run(peer, make_many_rounds);
    assert_at_least(collect().id, 5);
    assert_int_equal(reported_count, 40000);
}

static void make_uncounted_mix(void)
{
    make_known_mix(NULL, 7);
}

TEST_UNDER(ANY_POLICY, threads_that_allocate_at_once_are_all_counted)
{
    start_counting("");
    struct peer *peers[] = {peer_start(), peer_start(), peer_start()};
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peer_begin(peers[i], make_uncounted_mix);
    make_known_mix(&census, 7);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peer_await(peers[i]);
    peer_end(peers[0]);
    static struct census all;
    for (size_t i = 0; i < census.count; i++)
        census_add(&all, census.rows[i].size_bytes, census.rows[i].count * (COUNT_OF(peers) + 1));
    assert_profile(profile_at(birth_area(), NOW), &all);
}

static void make_a_few(void)
{
    make_counted(&census, 600, 3);
    make_counted(&census, 2000, 2);
}

TEST_UNDER(ANY_POLICY, switching_on_reaches_buffers_that_are_in_use)
{
    start(under(GENCON) ? "initial-heap=96m,nursery=32m" : "initial-heap=96m");
    struct peer *peer = peer_start();
    for (int round = 0; round < 2; round++) {
        lgc_allocation_profile profile;
        peer_run(peer, make_uncounted_mix);
        make_uncounted_mix();
        assert_false(lgc_get_allocation_profile(birth_area(), NOW, &profile, sizeof profile));
        census = (struct census){0};
        set_options("allocation-statistics");
        peer_run(peer, make_a_few);
        make_a_few();
        assert_profile(profile_at(birth_area(), NOW), &census);
        set_options("allocation-statistics=off");
    }
}

TEST_UNDER(ANY_POLICY, heavy_sizes_are_found_among_hundreds_of_others)
{
    static const size_t heavy_sizes[] = {808, 2408, 6008};
    start_counting("");
    uint64_t seed = 1;
    for (size_t i = 0; i < 3000; i++) {
        new_counted(&census, 8 * random_between(&seed, 64, 500));
        for (size_t j = 0; j < COUNT_OF(heavy_sizes); j++)
            make_counted(&census, heavy_sizes[j], random_below(&seed, heavy_sizes[j]) < 600);
    }
    lgc_allocation_profile profile = profile_at(birth_area(), NOW);
    assert_top_classes(&profile.classes, &census);
    for (size_t j = 0; j < COUNT_OF(heavy_sizes); j++) {
        uint64_t bytes = row_of(census.rows, census.count, heavy_sizes[j]).bytes;
        assert_in_range(row_of(profile.sizes.rows, COUNT_OF(heavy_sizes), heavy_sizes[j]).bytes, bytes,
                        bytes + census_total(&census).bytes / 16);
    }
}

TEST_UNDER(COLLECTING, pools_are_counted_apart_and_merged)
{
    static struct census small;
    static struct census large;
    start_counting("large-object-area");
    /* Each door has a class with both small and large objects. */
    static const size_t sizes[] = {1000, 15000, 16200, 24000, 25000, 100000, 9 * MIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (size_t j = i; j < COUNT_OF(sizes); j++) {
            keep(new_counted(&census, sizes[i]));
            census_add(sizes[i] > (door_is_precise ? 16000 : 24575) ? &large : &small, sizes[i], 1);
        }
    }
    collect();
    /* A global collection promotes after it has ended the round. */
    if (under(GENCON)) {
        assert_profile(profile_at(LGC_AREA_NURSERY, LAST), &small);
        assert_profile(profile_at(LGC_AREA_TENURED, LAST), &large);
        assert_profile(profile_at(LGC_AREA_TENURED_SOA, NOW), &small);
    } else {
        assert_profile(profile_at(LGC_AREA_TENURED, LAST), &census);
        assert_profile(profile_at(LGC_AREA_TENURED_SOA, LAST), &small);
    }
    assert_profile(profile_at(LGC_AREA_TENURED_LOA, LAST), &large);
    assert_int_equal(profile_at(LGC_AREA_TENURED, LAST).bytes,
                     profile_at(LGC_AREA_TENURED_SOA, LAST).bytes + census_total(&large).bytes);
}

TEST_UNDER(ANY_POLICY, failed_allocation_is_not_counted)
{
    start("allocation-statistics,max-heap=16m");
    assert_null(door_try_blob(32 * MIB));
    assert_int_equal(profile_at(LGC_AREA_TENURED, NOW).sizes.count, 0);
    assert_int_equal(profile_at(LGC_AREA_TENURED, NOW).average_sizes.count, 0);
}

TEST_UNDER(ANY_POLICY, what_does_not_exist_is_refused_and_all_zero)
{
    start_counting("large-object-area=off");
    lgc_allocation_profile profile;
    lgc_free_memory memory;
    lgc_fragmentation estimate;
    memset(&profile, 1, sizeof profile);
    assert_false(lgc_get_allocation_profile(LGC_AREA_TENURED, LAST, &profile, sizeof profile));
    assert_filled(&profile, 0, sizeof profile);
    assert_int_equal(lgc_get_allocation_profile(LGC_AREA_NURSERY, NOW, &profile, sizeof profile),
                     under(GENCON));
    assert_false(lgc_get_allocation_profile(LGC_AREA_TENURED_LOA, NOW, &profile, sizeof profile));
    assert_false(lgc_get_allocation_profile((lgc_area)77, NOW, &profile, sizeof profile));
    assert_false(lgc_get_free_memory(LGC_AREA_NURSERY, NOW, &memory, sizeof memory));
    assert_false(lgc_get_free_memory(LGC_AREA_TENURED, LAST, &memory, sizeof memory));
    assert_false(lgc_get_fragmentation(NOW, &estimate, sizeof estimate));
}
