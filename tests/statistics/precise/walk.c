/* The histogram against the gaps between the addresses of the objects that are alive. */
#include "management/precise/runtime.h"
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

#include <stdlib.h>

#define SPAN_BYTES (64 * KIB)
#define BLOCK_BYTES (16 * KIB)

static struct census census;

static int lower_first(const void *left, const void *right)
{
    return *(const uintptr_t *)left < *(const uintptr_t *)right ? -1 : 1;
}

/* Without large objects, spans lie at whole spans from the heap's second block. */
static uintptr_t span_around(uintptr_t address)
{
    return address - (address - (uintptr_t)heap_now().base - BLOCK_BYTES) % SPAN_BYTES;
}

/* Returns how many places are in the span of the first. One with little room is closed, and counts as used.
 */
static size_t walk_span(const uintptr_t *places, size_t most, size_t closed_room_bytes)
{
    uintptr_t gap = span_around(places[0]);
    uintptr_t end = gap + SPAN_BYTES;
    size_t room_bytes = SPAN_BYTES;
    size_t count = 0;
    for (; count < most && places[count] < end; count++)
        room_bytes -= lgc_object_footprint((void *)places[count]);
    if (room_bytes <= closed_room_bytes)
        return count;
    for (size_t i = 0; i < count; i++) {
        census_add(&census, places[i] - gap, 1);
        gap = places[i] + lgc_object_footprint((void *)places[i]);
    }
    census_add(&census, end - gap, 1);
    return count;
}

static void assert_equals_walk(lgc_moment moment, size_t closed_room_bytes)
{
    uintptr_t *places = (uintptr_t *)note_places();
    qsort(places, kept.count, sizeof *places, lower_first);
    census = (struct census){0};
    size_t block_bytes = pool_at(small_pool()).now.total_bytes;
    for (size_t i = 0; i < kept.count; block_bytes -= SPAN_BYTES)
        i += walk_span(places + i, kept.count - i, closed_room_bytes);
    census_add(&census, block_bytes, 1);
    lgc_free_memory memory = checked_free_memory(moment);
    assert_histogram(&memory.histogram, &census);
}

/* Some have a hash, which makes them grow when they move. */
static void keep_random_objects(uint64_t seed)
{
    for (int i = 0; i < 6000; i++) {
        size_t index = keep(new_counted(NULL, 8 * random_between(&seed, 2, i % 64 ? 100 : 2000)));
        if (i % 5 == 0)
            lgc_hash(lgc_this_thread(), kept.objects[index]);
    }
}

TEST_UNDER(COLLECTING, histogram_equals_the_gaps_between_survivors)
{
    start_counting("compact=never");
    for (uint64_t round = 0; round < 4; round++) {
        keep_random_objects(round);
        collect();
        assert_equals_walk(LAST, SPAN_BYTES / 32);
        thin_out(2 + round);
        collect();
        assert_equals_walk(LAST, SPAN_BYTES / 32);
        assert_at_least(census.count, 100);
    }
}

TEST_UNDER(COLLECTING, histogram_without_the_option_equals_the_gaps_too)
{
    start("compact=never");
    keep_random_objects(1);
    collect();
    thin_out(3);
    collect();
    assert_equals_walk(NOW, SPAN_BYTES / 32);
    set_options("allocation-statistics");
    assert_equals_walk(NOW, SPAN_BYTES / 32);
}

TEST_UNDER(COLLECTING, histogram_after_a_full_compaction_has_every_gap)
{
    start_counting("");
    keep_random_objects(1);
    collect();
    thin_out(3);
    assert_true(collect_for(LGC_CAUSE_AGGRESSIVE).compacted_bytes > 0);
    assert_equals_walk(LAST, 0);
}

TEST_UNDER(COLLECTING, dead_large_objects_are_runs_of_their_area)
{
    start_counting("");
    for (size_t blocks = 2; blocks < 12; blocks++) {
        keep(door_try_blob(2 * BLOCK_BYTES));
        make_counted(&census, blocks * BLOCK_BYTES, 1);
    }
    collect();
    checked_free_memory(LAST);
    lgc_free_memory memory = free_memory_at(LGC_AREA_TENURED_LOA, LAST);
    assert_histogram(&memory.histogram, &census);
}
