/* Each way of putting the only reference to a new object into one that has been scanned. */
#include "dirty/harness.h"
#include "support/fiber.h"

#include <unistd.h>

#define SLOTS_BYTES (BATCH * sizeof(void *))

static void **holder;
static struct batch *batch;

static void assert_store_is_seen(void **object, size_t first_slot)
{
    holder = object;
    scan_everything();
    assert_changes_keep(batch_in(holder + first_slot));
}

COLD_TEST(store_into_a_medium_object_is_seen)
{
    start("");
    assert_store_is_seen(GC_malloc(SLOTS_BYTES), 0);
}

COLD_TEST(store_deep_inside_a_large_object_is_seen)
{
    start("");
    assert_store_is_seen(GC_malloc(4 * MIB), 3 * MIB / sizeof(void *) - BATCH / 2);
}

COLD_TEST(store_into_an_uncollectable_object_is_seen)
{
    start("");
    assert_store_is_seen(GC_malloc_uncollectable(SLOTS_BYTES), 0);
}

COLD_TEST(store_into_a_typed_object_is_seen)
{
    start("");
    GC_word bitmap[BATCH / 64 + 1];
    memset(bitmap, 0xFF, sizeof bitmap);
    bitmap[0] &= ~(GC_word)1;
    assert_store_is_seen(GC_malloc_explicitly_typed(SLOTS_BYTES + 8, GC_make_descriptor(bitmap, BATCH + 1)),
                         1);
}

COLD_TEST(store_into_what_realloc_has_added_is_seen)
{
    start("");
    holder = GC_malloc(50 * KIB);
    scan_everything();
    assert_ptr_equal(GC_realloc(holder, 60 * KIB), holder);
    assert_changes_keep(batch_in(holder + 55 * KIB / sizeof(void *)));
}

/* Some of them begin on one page and are written on the next. */
static void assert_last_words_are_seen(size_t words, int kind)
{
    holder = GC_malloc(SLOTS_BYTES);
    for (size_t i = 0; i < BATCH; i++)
        holder[i] = GC_generic_malloc(words * sizeof(void *), kind);
    for (int half = 0; half < 2; half++) {
        scan_everything();
        batch = batch_new();
        for (size_t i = 0; i < BATCH; i++) {
            void **slot = (void **)holder[i] + words - 1;
            bool straddles = (uintptr_t)slot / (4 * KIB) != (uintptr_t)holder[i] / (4 * KIB);
            if (straddles || half)
                *slot = batch_target(batch);
            else
                batch_watch(batch, holder[i]);
        }
        assert_changes_keep(batch);
    }
}

COLD_TEST(store_into_small_objects_is_seen)
{
    start("");
    assert_last_words_are_seen(13, GC_I_NORMAL);
}

COLD_TEST(store_into_objects_with_a_bitmap_is_seen)
{
    start("");
    assert_last_words_are_seen(
        13, (int)GC_new_kind(GC_new_free_list(), (GC_word)1 << (63 - 12) | GC_DS_BITMAP, 0, 1));
}

COLD_TEST(store_into_cells_that_were_freed_and_are_used_again_is_seen)
{
    start("poison=off");
    holder = GC_malloc(SLOTS_BYTES);
    for (size_t i = 0; i < BATCH; i++)
        holder[i] = GC_malloc(100);
    scan_everything();
    batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void *old = holder[i];
        GC_free(old);
        holder[i] = GC_malloc(100);
        *(void **)holder[i] = batch_target(batch);
    }
    assert_changes_keep(batch);
}

COLD_TEST(store_into_a_list_from_malloc_many_is_seen)
{
    start("");
    holder = GC_malloc_many(16);
    scan_everything();
    ((void **)GC_NEXT(holder))[1] = GC_malloc(SLOTS_BYTES);
    assert_changes_keep(batch_in(((void **)GC_NEXT(holder))[1]));
}

COLD_TEST(system_call_may_write_references_into_the_heap)
{
    start("");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    holder = GC_malloc(64 * KIB);
    scan_everything();
    void **outside = unscanned_memory(SLOTS_BYTES);
    batch = batch_in(outside);
    assert_int_equal(write(ends[1], outside, SLOTS_BYTES), SLOTS_BYTES);
    assert_int_equal(read(ends[0], holder + 1000, SLOTS_BYTES), SLOTS_BYTES);
    assert_changes_keep(batch);
}

static void *fill_holder(void *unused)
{
    batch = batch_in(holder);
    return unused;
}

COLD_TEST(store_by_a_thread_that_has_since_ended_is_seen)
{
    start("");
    holder = GC_malloc(SLOTS_BYTES);
    scan_everything();
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, fill_holder, NULL), 0);
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
    assert_changes_keep(batch);
}

static void collect_on_fiber(void)
{
    void *slots[BATCH];
    scan_everything();
    assert_changes_keep(batch_in(slots));
    GC_reachable_here(slots);
}

COLD_TEST(collector_may_run_on_a_stack_in_protected_pages)
{
    start("");
    holder = GC_malloc(FIBER_STACK_BYTES);
    run_on_fiber(holder, collect_on_fiber);
}

static pthread_t program_thread;

static struct GC_ms_entry *mark_outside(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                        GC_word environment)
{
    (void)environment;
    assert_true(pthread_equal(pthread_self(), program_thread));
    void **slots = (void **)object[1];
    for (size_t i = 0; slots && i < BATCH; i++)
        top = GC_MARK_AND_PUSH(slots[i], top, limit, &slots[i]);
    return top;
}

COLD_TEST(mark_procedure_runs_again_in_a_pause_though_its_object_is_unchanged)
{
    start("");
    program_thread = pthread_self();
    holder = GC_generic_malloc(
        16, (int)GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark_outside), 0), 0, 1));
    holder[1] = unscanned_memory(SLOTS_BYTES);
    scan_everything();
    assert_changes_keep(batch_in(holder[1]));
}

static size_t disposals;

static void count_disposal(void *object, void *unused)
{
    (void)unused;
    assert_filled(*(void **)object, 0x5A, TARGET_BYTES);
    disposals++;
}

COLD_TEST(new_garbage_is_disposed_of_once_with_its_referents_intact)
{
    static const struct GC_finalizer_closure closure = {count_disposal, NULL};
    start("");
    GC_init_finalized_malloc();
    scan_everything();
    for (size_t i = 0; i < BATCH; i++)
        *(void **)GC_finalized_malloc(16, &closure) = memset(GC_malloc(TARGET_BYTES), 0x5A, TARGET_BYTES);
    collect_changes();
    assert_in_range(disposals, MOST, BATCH);
    scan_everything();
    collect_changes();
    collect();
    assert_in_range(disposals, MOST, BATCH);
}

COLD_TEST(new_garbage_dies_and_scanned_garbage_waits_for_a_later_global_cycle)
{
    start("");
    holder = GC_malloc(SLOTS_BYTES);
    struct batch *scanned = batch_in(holder);
    scan_everything();
    memset(holder, 0, SLOTS_BYTES);
    batch = batch_dropped();
    collect_changes();
    assert_at_most(batch_survivors(batch), FEW);
    assert_int_equal(batch_survivors(scanned) == BATCH, kernel_tracks_writes());
    assert_reclaimed(scanned);
}

COLD_TEST(clearing_the_marks_of_scanned_objects_loses_none)
{
    start("");
    holder = GC_malloc(SLOTS_BYTES);
    batch = batch_in(holder);
    scan_everything();
    for (size_t i = 0; i < BATCH; i++)
        GC_clear_mark_bit(holder[i]);
    collect_changes();
    assert_int_equal(batch_survivors(batch), BATCH);
}
