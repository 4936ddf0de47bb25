/* Which causes and options compact, judged by where the objects are. */
#include "management/precise/runtime.h"

#include <stdlib.h>

#define STRETCH_BYTES (64 * KIB)

/* Keeps 1 MB of tenured objects that are spread over 8 MB. */
static void fragment(void)
{
    drop_from(0);
    keep_blobs(8 * MIB, SMALL_BYTES);
    collect_for(LGC_CAUSE_EXPLICIT_NO_COMPACTION);
    thin_out(8);
}

/* The size of all the aligned stretches of the heap in which a kept object begins. */
static size_t spread_bytes(void)
{
    lgc_heap heap = heap_now();
    bool *is_occupied = calloc((size_t)(heap.top - heap.base) / STRETCH_BYTES + 1, sizeof(bool));
    size_t bytes = 0;
    for (size_t i = 0; i < kept.count; i++) {
        bool *stretch = &is_occupied[(size_t)((char *)kept.objects[i] - heap.base) / STRETCH_BYTES];
        bytes += *stretch ? 0 : STRETCH_BYTES;
        *stretch = true;
    }
    free(is_occupied);
    return bytes;
}

/* Runs a cycle, checks its account of the compaction, and returns how many objects moved. */
static size_t moved_by(lgc_cause cause)
{
    const uintptr_t *places = note_places();
    recording.count = 0;
    lgc_hook *hook = record(EVENT(COMPACTION_START));
    assert_true(cause == LGC_CAUSE_CHECKPOINT ? lgc_checkpoint(NULL) : lgc_collect(cause));
    lgc_hook_remove(hook);
    lgc_cycle cycle = last_cycle_of(global_collector());
    size_t moved = count_moved(places);
    assert_int_equal(cycle.compacted_bytes, moved * SMALL_BYTES);
    assert_int_equal(recording.count, moved > 0);
    if (moved)
        assert_int_equal(last_record()->cycle.id, cycle.id);
    assert_kept_intact();
    return moved;
}

TEST_UNDER(COLLECTING, causes_that_compact_pack_a_fragmented_heap)
{
    static const lgc_cause causes[] = {LGC_CAUSE_EXPLICIT, LGC_CAUSE_AGGRESSIVE, LGC_CAUSE_RELEASE,
                                       LGC_CAUSE_DUMP,     LGC_CAUSE_IDLE,       LGC_CAUSE_CHECKPOINT};
    start("");
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        fragment();
        assert_at_least(spread_bytes(), 7 * MIB);
        assert_at_least(moved_by(causes[i]), kept.count / 2);
        assert_at_most(spread_bytes(), 2 * MIB);
    }
}

TEST_UNDER(COLLECTING, explicit_collection_without_compaction_moves_nothing)
{
    start("");
    fragment();
    assert_int_equal(moved_by(LGC_CAUSE_EXPLICIT_NO_COMPACTION), 0);
}

TEST_UNDER(COLLECTING, explicit_collection_leaves_a_dense_heap_alone)
{
    start("");
    keep_blobs(4 * MIB, SMALL_BYTES);
    collect();
    assert_int_equal(moved_by(LGC_CAUSE_EXPLICIT), 0);
}

TEST_UNDER(COLLECTING, compact_always_moves_even_a_dense_heap)
{
    start("-Xcompactgc");
    keep_blobs(2 * MIB, SMALL_BYTES);
    collect();
    assert_int_equal(moved_by(LGC_CAUSE_ALLOCATION), kept.count);
}

TEST_UNDER(COLLECTING, compact_never_overrules_every_cause)
{
    start("-Xnocompactgc");
    fragment();
    assert_int_equal(moved_by(LGC_CAUSE_EXPLICIT), 0);
    assert_int_equal(moved_by(LGC_CAUSE_AGGRESSIVE), 0);
    assert_int_equal(moved_by(LGC_CAUSE_DUMP), 0);
}

TEST_UNDER(COLLECTING, dump_compacts_a_world_that_the_caller_has_stopped)
{
    start("");
    struct peer *peer = peer_start();
    fragment();
    lgc_stop_world();
    assert_at_least(moved_by(LGC_CAUSE_DUMP), kept.count / 2);
    lgc_resume_world();
    peer_end(peer);
}

TEST_UNDER(OPTTHRUPUT, gaps_that_allocation_cannot_use_bring_a_compaction)
{
    start("");
    fragment();
    record(EVENT(COMPACTION_START));
    make_garbage(32 * MIB, 8 * KIB);
    assert_int_equal(first_of_kind(LGC_EVENT_COMPACTION_START)->cycle.cause, LGC_CAUSE_ALLOCATION);
    assert_at_most(spread_bytes(), 4 * MIB);
    assert_kept_intact();
}

TEST_UNDER(COLLECTING, compaction_is_a_phase_of_its_own)
{
    start("");
    fragment();
    record(EVENT(PHASE_END));
    collect_for(LGC_CAUSE_DUMP);
    size_t count = 0;
    for (size_t i = 0; i < recording.count; i++)
        count += recording.records[i].event.phase == LGC_PHASE_COMPACT;
    assert_int_equal(count, 1);
}
