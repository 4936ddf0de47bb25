/* Checkpoint and restore. */
#include "management/harness/test.h"

#include <stdlib.h>

static void checkpoint_and_restore(const char *options)
{
    assert_true(lgc_checkpoint(NULL));
    assert_true(lgc_restore(options, NULL));
}

TEST_UNDER(COLLECTING, checkpoint_collects_and_gives_memory_back)
{
    start("explicit-gc=off");
    keep_blobs(32 * MIB, LARGE_BYTES);
    drop_from(MIB / LARGE_BYTES);
    size_t before_bytes = resident_bytes();
    assert_true(lgc_checkpoint(NULL));
    assert_int_equal(last_cycle_of(global_collector()).cause, LGC_CAUSE_CHECKPOINT);
    assert_about(heap_now().usage.used_bytes, MIB);
    assert_at_most(resident_bytes(), before_bytes - 26 * MIB);
    assert_kept_intact();
}

TEST_UNDER(ANY_POLICY, log_is_closed_from_checkpoint_to_restore)
{
    const char *log = scratch_file();
    size_t own_descriptors = descriptors_on(log);
    start(formatted("log=%s", log));
    collect();
    assert_int_equal(descriptors_on(log), own_descriptors + 1);
    assert_true(lgc_checkpoint(NULL));
    size_t lines = lines_in(log);
    collect();
    assert_int_equal(descriptors_on(log), own_descriptors);
    assert_int_equal(lines_in(log), lines);
    assert_true(lgc_restore(NULL, NULL));
    assert_int_equal(descriptors_on(log), own_descriptors + 1);
    collect();
    assert_int_equal(lines_in(log), lines + 1);
}

TEST_UNDER(ANY_POLICY, restore_can_move_the_log)
{
    const char *old_log = scratch_file();
    const char *new_log = scratch_file();
    start(formatted("log=%s", old_log));
    checkpoint_and_restore(formatted("log=%s", new_log));
    size_t lines = lines_in(old_log);
    collect();
    assert_int_equal(lines_in(old_log), lines);
    assert_int_equal(lines_in(new_log), 1);
}

static uint64_t threads_at_checkpoint(void)
{
    collect();
    assert_int_equal(thread_count(), 4);
    keep_tree(MIB);
    collect();
    /* A concurrent cycle, if the tree has caused one, adds a background thread. */
    assert_in_range(thread_count(), 4, 5);
    assert_true(lgc_checkpoint(NULL));
    size_t threads = thread_count();
    collect();
    assert_at_most(thread_count(), threads);
    assert_true(lgc_restore(NULL, NULL));
    assert_int_equal(thread_count(), 4);
    return threads;
}

TEST_UNDER(COLLECTING, threads_end_down_to_checkpoint_threads_and_come_back)
{
    assert_int_equal(measured_with("gc-threads=4", threads_at_checkpoint), 1);
    assert_int_equal(measured_with("gc-threads=4,-XX:CheckpointGCThreads=2", threads_at_checkpoint), 2);
}

TEST_UNDER(COLLECTING, restore_can_change_the_threads)
{
    start("gc-threads=2");
    checkpoint_and_restore("gc-threads=5,checkpoint-threads=3");
    collect();
    assert_int_equal(thread_count(), 5);
    assert_int_equal(statistics_now().most_threads, 5);
    assert_int_equal(setting_of("gc-threads").number, 5);
    assert_true(lgc_checkpoint(NULL));
    assert_int_equal(thread_count(), 3);
}

TEST_UNDER(COLLECTING, restore_counts_the_processors_again)
{
    start("dynamic-threads=off");
    unsigned threads = statistics_now().most_threads;
    if (threads == 1)
        return; /* With one processor there is none to take away. */
    assert_true(lgc_checkpoint(NULL));
    use_one_processor();
    assert_true(lgc_restore(NULL, NULL));
    collect();
    assert_int_equal(statistics_now().most_threads, 1);
    assert_int_equal(thread_count(), 1);
    assert_true(lgc_checkpoint(NULL));
    use_all_processors();
    assert_true(lgc_restore(NULL, NULL));
    collect();
    assert_int_equal(thread_count(), threads);
}

static size_t total_bytes_after_restore(void)
{
    assert_true(lgc_restore(NULL, NULL));
    make_garbage(2 * MIB, MIB);
    return heap_now().usage.total_bytes;
}

/* The heap returns to its initial size, unless that would take more than three quarters of what is left. */
TEST_UNDER(COLLECTING, restore_reads_the_memory_limit_again)
{
    start("initial-heap=128m,gc-threads=1");
    assert_true(lgc_checkpoint(NULL));
    assert_at_least(total_bytes_after_restore(), 128 * MIB);
    assert_true(lgc_checkpoint(NULL));
    limit_address_space(4 * MIB);
    assert_at_most(total_bytes_after_restore(), 112 * MIB);
}

TEST_UNDER(ANY_POLICY, restore_can_lower_and_raise_the_maximum)
{
    start("max-heap=16m");
    checkpoint_and_restore("max-heap=8m");
    assert_int_equal(heap_now().usage.max_bytes, 8 * MIB);
    size_t bytes = keep_until_full(LARGE_BYTES);
    assert_in_range(bytes, 6 * MIB, 8 * MIB);
    checkpoint_and_restore("max-heap=24m");
    assert_int_equal(setting_of("max-heap").number, 24 * MIB);
    assert_in_range(bytes + keep_until_full(LARGE_BYTES), 20 * MIB, 24 * MIB);
}

TEST_UNDER(COLLECTING, restore_reads_the_variable_and_then_its_argument)
{
    start("");
    setenv("LUCIDGC_OPTIONS", "softmx=20m,explicit-gc=off,gc-time-ratio=7", 1);
    checkpoint_and_restore("softmx=24m");
    assert_int_equal(lgc_softmx(), 24 * MIB);
    assert_int_equal(setting_of("gc-time-ratio").number, 7);
    assert_false(lgc_collect(LGC_CAUSE_EXPLICIT));
}

TEST_UNDER(ANY_POLICY, refused_restore_names_the_fault_and_changes_nothing)
{
    static const char *const faults[][2] = {
        {"max-heap=2x", "max-heap"},
        {"no-such-option=1", "no-such-option"},
        {"single-pool", "single-pool"},
        {"max-heap=16m", "softmx"},
        {"log=/dev/null/gc.log", "/dev/null/gc.log"},
    };
    start("softmx=32m");
    record(EVENT(REINITIALIZED));
    assert_true(lgc_checkpoint(NULL));
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        lgc_error error;
        assert_refused(lgc_restore(formatted("softmx=24m,explicit-gc=off,%s", faults[i][0]), &error), error,
                       faults[i][1]);
        assert_int_equal(lgc_softmx(), 32 * MIB);
        assert_true(lgc_collect(LGC_CAUSE_EXPLICIT));
    }
    assert_int_equal(recording.count, 0);
    assert_true(lgc_restore("softmx=24m", NULL));
    assert_int_equal(lgc_softmx(), 24 * MIB);
    assert_int_equal(recording.count, 1);
}

TEST_UNDER(ANY_POLICY, restore_needs_a_checkpoint_and_room_for_the_live_data)
{
    start("nursery=1m");
    keep_blobs(4 * MIB, LARGE_BYTES);
    lgc_error error;
    assert_refused(lgc_restore(NULL, &error), error, "lgc_checkpoint");
    assert_true(lgc_checkpoint(NULL));
    assert_refused(lgc_restore("max-heap=2m", &error), error, "max-heap");
    assert_true(lgc_restore("max-heap=8m", NULL));
}
