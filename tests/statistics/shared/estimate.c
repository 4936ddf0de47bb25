/* The estimate of fragmentation against what can then really be allocated. */
#include "statistics/harness/shape.h"
#include "statistics/harness/tables.h"

static void assert_within_a_tenth(struct shape shape, const char *options)
{
    struct trial trial = try_shape(&shape, options, 1);
    const lgc_fragmentation *estimate = &trial.estimate;
    assert_in_range(estimate->allocatable_bytes, trial.real_bytes * 9 / 10, trial.real_bytes * 11 / 10);
    assert_int_equal(estimate->initial_free_bytes - estimate->remainder.bytes, estimate->allocatable_bytes);
}

/* What fills the heap, to what percentage, one in how many stays, and what is then asked for. */
#define SHAPE_TEST(policies, name, options, ...)                                                             \
    TEST_UNDER(policies, name)                                                                               \
    {                                                                                                        \
        assert_within_a_tenth((struct shape){__VA_ARGS__}, options);                                         \
    }

/* clang-format off */
SHAPE_TEST(COLLECTING, holes_serve_their_own_size, "",
           .old = {{1000, 1000, 1}}, .filled_percent = 90, .survivor_stride = 2, .demand = {{1000, 1000, 1}})
SHAPE_TEST(COLLECTING, holes_serve_their_own_size_among_slightly_smaller_ones, "",
           .old = {{368, 368, 3}, {352, 360, 1}}, .filled_percent = 85, .survivor_stride = 2,
           .demand = {{368, 368, 1}})
SHAPE_TEST(COLLECTING, holes_do_not_serve_a_larger_size, "",
           .old = {{1000, 1000, 1}}, .filled_percent = 80, .survivor_stride = 2, .demand = {{3000, 3000, 1}})
SHAPE_TEST(COLLECTING, cells_do_not_serve_a_smaller_size_and_gaps_keep_their_ends, "",
           .old = {{3000, 3000, 1}}, .filled_percent = 85, .survivor_stride = 2, .demand = {{1700, 1700, 1}})
SHAPE_TEST(COLLECTING, tiny_holes_serve_as_cells_but_not_as_gaps, "",
           .old = {{96, 96, 1}}, .filled_percent = 75, .survivor_stride = 2, .demand = {{96, 96, 1}})
SHAPE_TEST(COLLECTING, holes_of_random_sizes_serve_small_objects, "",
           .old = {{64, 2000, 1}}, .filled_percent = 85, .survivor_stride = 4, .is_irregular = true,
           .demand = {{48, 400, 1}})
SHAPE_TEST(COLLECTING, holes_of_random_sizes_serve_some_medium_objects, "",
           .old = {{100, 1000, 1}}, .filled_percent = 75, .survivor_stride = 4, .is_irregular = true,
           .demand = {{600, 9000, 1}})
SHAPE_TEST(COLLECTING, small_objects_fill_what_medium_ones_leave, "",
           .old = {{4800, 4800, 1}}, .filled_percent = 70, .survivor_stride = 2,
           .demand = {{3000, 3000, 1}, {64, 64, 1}})
SHAPE_TEST(COLLECTING, large_objects_end_it_when_few_blocks_are_free, "",
           .old = {{200, 4000, 1}}, .filled_percent = 88, .survivor_stride = 8,
           .demand = {{64, 256, 4}, {1000, 4000, 4}, {30000, 60000, 2}})
SHAPE_TEST(ANY_POLICY, mix_of_all_sizes_is_served_when_many_blocks_are_free, "",
           .old = {{200, 4000, 1}}, .filled_percent = 30, .survivor_stride = 3, .is_irregular = true,
           .demand = {{32, 256, 4}, {1000, 12000, 4}, {30000, 90000, 2}})
SHAPE_TEST(ANY_POLICY, large_objects_lose_the_rest_of_their_last_block, "",
           .old = {{500, 500, 1}}, .filled_percent = 40, .survivor_stride = 8, .demand = {{33000, 33000, 1}})
SHAPE_TEST(ANY_POLICY, large_objects_that_just_fill_their_blocks_lose_nothing, "",
           .old = {{500, 500, 1}}, .filled_percent = 40, .survivor_stride = 8, .demand = {{32768, 32768, 1}})
SHAPE_TEST(ANY_POLICY, very_large_objects_count_whole, "",
           .old = {{500, 500, 1}}, .filled_percent = 50, .survivor_stride = 8,
           .demand = {{6000000, 6000000, 1}})
SHAPE_TEST(COLLECTING, runs_of_the_large_object_area_serve_small_objects, "large-object-area",
           .old = {{30000, 200000, 1}}, .filled_percent = 90, .survivor_stride = 2, .demand = {{64, 4000, 1}})
/* clang-format on */

TEST_UNDER(COLLECTING, remainder_holds_the_holes_that_nothing_fits)
{
    struct shape shape = {
        .old = {{1024, 1024, 1}}, .filled_percent = 75, .survivor_stride = 2, .demand = {{4096, 4096, 1}}};
    lgc_fragmentation estimate = try_shape(&shape, "", 1).estimate;
    assert_in_range(free_row_of(&estimate.remainder, 1024).bytes, 11 * MIB, 12 * MIB);
    assert_at_most(estimate.remainder.bytes, 13 * MIB);
}

static bool has_estimate_of(lgc_cycle cycle)
{
    lgc_fragmentation estimate;
    bool has = lgc_get_fragmentation(LAST, &estimate, sizeof estimate);
    assert_int_equal(estimate.cycle_id, has ? cycle.id : 0);
    if (has)
        assert_int_equal(estimate.initial_free_bytes, free_memory_at(LGC_AREA_TENURED, LAST).histogram.bytes);
    return has;
}

TEST_UNDER(COLLECTING, estimate_is_switched_apart_for_local_and_global_collections)
{
    static const struct {
        const char *choice;
        bool is_local, is_global;
    } cases[] = {{"all", true, true}, {"local", true, false}, {"global", false, true}, {"off", false, false}};
    start_counting("");
    new_blob(LARGE_BYTES);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_options(formatted("fragmentation-estimate=%s", cases[i].choice));
        assert_int_equal(has_estimate_of(collect()), cases[i].is_global);
        if (under(GENCON))
            assert_int_equal(has_estimate_of(scavenge()), cases[i].is_local);
    }
}

TEST_UNDER(COLLECTING, estimate_stays_within_the_free_memory_of_a_heap_that_runs_full)
{
    start("allocation-statistics,max-heap=4m");
    for (size_t bytes = 64 * KIB; bytes >= 64; bytes /= 4) {
        keep_until_full(bytes + 8);
        lgc_fragmentation estimate = estimate_at(NOW);
        assert_at_most(estimate.remainder.bytes, estimate.initial_free_bytes);
        thin_out(2);
    }
}
