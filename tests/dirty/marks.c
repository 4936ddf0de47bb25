/* Programs that set and clear marks in their callbacks. */
#include "dirty/harness.h"

static void **holder;
static void **outside;

static void clear_marks_of_slots(void)
{
    for (size_t i = 0; i < BATCH; i++)
        GC_clear_mark_bit(holder[i]);
}

COLD_TEST(clearing_marks_in_the_start_callback_loses_no_object)
{
    start("");
    holder = GC_malloc(64 * KIB);
    struct batch *batch = batch_in(holder);
    scan_everything();
    GC_set_start_callback(clear_marks_of_slots);
    collect_changes();
    assert_int_equal(batch_survivors(batch), BATCH);
}

static void mark_without_scanning(void)
{
    if (!*outside)
        return;
    GC_set_mark_bit(*outside);
    assert_true(GC_is_marked(*outside));
}

/* At each instant, either the holder or the object in the callback's care leads to the batch. */
COLD_TEST(object_that_was_marked_by_hand_in_one_pause_is_scanned_once_it_is_reachable)
{
    start("");
    outside = unscanned_memory(sizeof *outside);
    *outside = GC_malloc(64 * KIB);
    holder = GC_malloc(BATCH * sizeof(void *));
    struct batch *batch = batch_in(holder);
    memcpy(*outside, holder, BATCH * sizeof(void *));
    GC_set_push_other_roots(mark_without_scanning);
    collect();
    /* This holds the background thread back. */
    lgc_stop_world();
    GC_start_incremental_collection();
    memset(holder, 0, BATCH * sizeof(void *));
    holder = *outside;
    *outside = NULL;
    lgc_resume_world();
    while (GC_collect_a_little())
        continue;
    assert_int_equal(batch_survivors(batch), BATCH);
}
