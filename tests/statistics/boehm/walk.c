/* The histogram against the free cells that the program can really get. */
#include "statistics/boehm/interface.h"
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

#define BLOCK_BYTES (16 * KIB)

/* Sizes of cells with spans of one, two and four blocks. */
static const size_t cell_sizes[] = {16, 48, 208, 560, 640, 1024, 1088, 4672, 9360};

static struct census census;

/* No span can be made once the blocks are gone. */
static void take_every_block(void)
{
    size_t bytes = 0;
    for (size_t blocks = 3; blocks >= 2; blocks--)
        while (GC_malloc_atomic(blocks * BLOCK_BYTES - 1))
            bytes += blocks * BLOCK_BYTES;
    while (GC_malloc_atomic(BLOCK_BYTES - 1))
        bytes += BLOCK_BYTES;
    census_add(&census, bytes, 1);
}

static void take_every_cell(void)
{
    for (size_t i = 0; i < COUNT_OF(cell_sizes); i++) {
        while (GC_malloc_atomic(cell_sizes[i] - 1))
            census_add(&census, cell_sizes[i], 1);
        while (GC_malloc(cell_sizes[i] - 1))
            census_add(&census, cell_sizes[i], 1);
    }
}

static void assert_equals_what_can_be_taken(lgc_moment moment)
{
    lgc_free_memory memory = checked_free_memory(moment);
    assert_at_least(memory.histogram.row_count, 7);
    GC_disable();
    take_every_block();
    take_every_cell();
    assert_histogram(&memory.histogram, &census);
    assert_int_equal(checked_free_memory(NOW).histogram.count, 0);
}

static void keep_both_kinds(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 4000; i++) {
        size_t bytes = cell_sizes[random_below(&seed, COUNT_OF(cell_sizes))] - 1;
        keep(random_below(&seed, 2) ? GC_malloc(bytes) : GC_malloc_atomic(bytes));
    }
}

/* A thread that ends gives back the cells that it held for itself, which count as used. */
static void run_on_passing_thread(peer_job *job)
{
    struct peer *peer = peer_start();
    peer_run(peer, job);
    peer_end(peer);
}

TEST_UNDER(OPTTHRUPUT, histogram_after_a_collection_equals_the_cells_that_can_be_taken)
{
    start("allocation-statistics,initial-heap=16m,max-heap=16m");
    run_on_passing_thread(keep_both_kinds);
    thin_out(3);
    collect();
    assert_equals_what_can_be_taken(LAST);
}

static void free_every_other(void)
{
    for (size_t i = 0; i < kept.count; i += 2) {
        GC_free(kept.objects[i]);
        kept.objects[i] = NULL;
    }
}

TEST_UNDER(FLAT, histogram_has_the_cells_that_ended_threads_freed_or_left)
{
    start("initial-heap=16m,max-heap=16m");
    run_on_passing_thread(keep_both_kinds);
    run_on_passing_thread(free_every_other);
    assert_equals_what_can_be_taken(NOW);
}

TEST_UNDER(OPTTHRUPUT, freed_large_objects_are_runs_of_their_area)
{
    start_counting("large-object-area");
    for (size_t blocks = 2; blocks < 12; blocks++) {
        keep(door_try_blob(blocks * BLOCK_BYTES));
        keep(door_try_blob(2 * BLOCK_BYTES));
        census_add(&census, blocks * BLOCK_BYTES, 1);
    }
    free_every_other();
    checked_free_memory(NOW);
    lgc_free_memory memory = free_memory_at(LGC_AREA_TENURED_LOA, NOW);
    assert_histogram(&memory.histogram, &census);
}

TEST_UNDER(OPTTHRUPUT, free_cells_of_another_kind_are_not_estimated_to_serve)
{
    start("initial-heap=16m,max-heap=16m");
    keep_blobs(12 * MIB, 1024);
    thin_out(2);
    set_options("allocation-statistics");
    for (int i = 0; i < 1024; i++)
        assert_non_null(GC_malloc(1023));
    collect();
    assert_in_range(estimate_at(LAST).allocatable_bytes, 4 * MIB * 9 / 10, 4 * MIB * 11 / 10);
}
