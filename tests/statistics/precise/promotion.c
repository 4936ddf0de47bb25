/* What enters the tenured space's profile when objects move, or become old where they are. */
#include "management/precise/runtime.h"
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

static struct census census;

/* Garbage follows them, which must not count. */
static void keep_mix(size_t count)
{
    static const size_t sizes[] = {64, 504, 512, 600, 1000, 1016, 4000, 16000};
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        size_t bytes = sizes[random_below(&seed, COUNT_OF(sizes))];
        size_t index = keep(new_counted(&census, bytes));
        if (i % 3 == 0)
            lgc_hash(lgc_this_thread(), kept.objects[index]);
    }
    make_counted(NULL, 2000, count);
}

TEST_UNDER(GENCON, scavenge_counts_objects_when_it_promotes_them_and_not_when_it_copies)
{
    start_counting("initial-tenure=2,max-tenure=2");
    keep_mix(500);
    lgc_cycle cycle;
    while (!(cycle = scavenge()).promoted_bytes) {
        assert_int_equal(profile_at(LGC_AREA_TENURED, LAST).bytes, 0);
        assert_int_equal(profile_at(LGC_AREA_TENURED, LAST).cycle_id, cycle.id);
    }
    assert_profile(profile_at(LGC_AREA_TENURED, LAST), &census);
    assert_int_equal(profile_at(LGC_AREA_TENURED, LAST).bytes, cycle.promoted_bytes);
    assert_int_equal(profile_at(LGC_AREA_NURSERY, LAST).sizes.count, 0);
}

TEST_UNDER(GENCON, promotions_of_a_global_collection_open_the_next_round)
{
    start_counting("");
    keep_mix(500);
    lgc_cycle cycle = collect();
    assert_int_equal(profile_at(LGC_AREA_TENURED, LAST).sizes.count, 0);
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
    assert_int_equal(profile_at(LGC_AREA_TENURED, NOW).bytes, cycle.promoted_bytes);
}

/* Every vector holds all the objects, so that workers meet at each. */
static void share_among_vectors(void)
{
    size_t count = kept.count;
    for (int i = 0; i < 64; i++) {
        struct vector *vector = new_vector(count);
        memcpy(vector->slots, kept.objects, count * sizeof(void *));
        census_add(&census, lgc_object_size(vector), 1);
        keep(vector);
    }
    memset(kept.objects, 0, count * sizeof(void *));
}

TEST_UNDER(GENCON, workers_that_race_for_an_object_count_it_once)
{
    start_counting("gc-threads=4,dynamic-threads=off");
    unsigned most_threads = 0;
    for (int round = 0; round < 6; round++) {
        drop_from(0);
        census = (struct census){0};
        keep_mix(1900);
        share_among_vectors();
        unsigned threads = collect().threads;
        most_threads = threads > most_threads ? threads : most_threads;
        assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
    }
    assert_at_least(most_threads, 2);
}

static void pin_kept(void)
{
    for (size_t i = 0; i < kept.count; i++)
        assert_true(lgc_pin(lgc_this_thread(), kept.objects[i]));
}

TEST_UNDER(GENCON, objects_that_a_global_collection_tenures_in_place_are_counted)
{
    start_counting("");
    keep_mix(500);
    keep_blobs(MIB, 64);
    pin_kept();
    const uintptr_t *places = note_places();
    collect();
    assert_int_equal(count_moved(places), 0);
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
    assert_at_least(profile_at(LGC_AREA_TENURED, NOW).bytes, census_total(&census).bytes + MIB);
}

TEST_UNDER(GENCON, objects_that_scavenges_tenure_in_place_are_counted_once)
{
    start_counting("");
    for (int i = 0; i < 1000; i++)
        keep(new_counted(NULL, 1000));
    pin_kept();
    uint64_t count = 0;
    uint64_t bytes = 0;
    for (int round = 0; round < 20; round++) {
        scavenge();
        count += top_row_of(profile_at(LGC_AREA_TENURED, LAST).sizes, 1000).count;
        bytes += profile_at(LGC_AREA_TENURED, LAST).bytes;
    }
    assert_int_equal(count, 1000);
    assert_int_equal(bytes, 1000 * 1000);
}

TEST_UNDER(COLLECTING, compaction_is_no_allocation)
{
    start_counting("compact=always");
    keep_mix(2000);
    collect();
    thin_out(3);
    assert_true(collect().compacted_bytes > 0);
    lgc_allocation_profile profile = profile_at(LGC_AREA_TENURED, NOW);
    assert_int_equal(profile.sizes.count, 0);
    assert_int_equal(profile.bytes, 0);
    assert_int_equal(profile.buffer_row_count, 0);
}

TEST_UNDER(ANY_POLICY, off_heap_objects_count_as_tenured)
{
    start_counting("off-heap-from=1m");
    make_counted(&census, 3 * MIB + 8, 2);
    make_counted(&census, MIB / 2, 3);
    assert_at_least(heap_now().off_heap_used_bytes, 6 * MIB);
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
    checked_free_memory(NOW);
}

TEST_UNDER(ANY_POLICY, precise_sizes_are_rounded_up_to_whole_words)
{
    start_counting("");
    for (size_t bytes = 505; bytes <= 520; bytes++)
        new_instance(blob_type, bytes);
    census_add(&census, 512, 8);
    census_add(&census, 520, 8);
    assert_profile(profile_at(birth_area(), NOW), &census);
}
