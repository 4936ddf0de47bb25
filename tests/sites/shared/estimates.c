/* What is allocated and what stays alive, against the tests' own counts. */
#include "sites/harness/sites.h"

#include <sys/wait.h>
#include <unistd.h>

#define TOTAL_BYTES (16 * MIB)

SITE void leak(size_t bytes)
{
    keep(new_blob(bytes));
}

SITE void litter(size_t bytes)
{
    assert_non_null(door_try_blob(bytes));
}

static void leak_among_litter(size_t total_bytes, size_t object_bytes)
{
    for (size_t bytes = 0; bytes < total_bytes; bytes += object_bytes) {
        leak(object_bytes);
        litter(object_bytes);
    }
}

static void litter_a_share(void)
{
    for (size_t bytes = 0; bytes < TOTAL_BYTES; bytes += SMALL_BYTES)
        litter(SMALL_BYTES);
}

TEST_UNDER(ANY_POLICY, nothing_is_sampled_unless_asked)
{
    start("");
    litter_a_share();
    assert_int_equal(lgc_site_interval(), 0);
    assert_int_equal(sum_of("litter").sites, 0);
}

/* Sampling the object at which a buffer happens to end would give one of them everything. */
TEST_UNDER(ANY_POLICY, two_sites_that_take_turns_get_equal_shares)
{
    start(SAMPLING);
    leak_among_litter(TOTAL_BYTES, 64);
    assert_estimates(sum_of("leak").allocated_bytes, TOTAL_BYTES);
    assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES);
    assert_estimates(sum_of("leak").live_objects * 64, TOTAL_BYTES);
    assert_kept_intact();
}

TEST_UNDER(ANY_POLICY, objects_around_the_interval_s_size_are_weighed_fairly)
{
    start(SAMPLING);
    for (size_t bytes = KIB, before = 0; bytes <= MIB; bytes *= 4) {
        for (size_t count = 0; count < TOTAL_BYTES / bytes; count++)
            litter(bytes);
        assert_estimates(sum_of("litter").allocated_bytes - before, TOTAL_BYTES);
        before = sum_of("litter").allocated_bytes;
    }
}

TEST_UNDER(COLLECTING, large_objects_below_the_interval_are_weighed_fairly)
{
    start("sites,sample-interval=64k");
    for (size_t count = 0; count < 8192; count++)
        litter(32 * KIB);
    assert_estimates_at(64 * KIB, sum_of("litter").allocated_bytes, 256 * MIB);
    assert_estimates_at(64 * KIB, sum_of("litter").allocated_objects * 32 * KIB, 256 * MIB);
}

TEST_UNDER(COLLECTING, samples_are_followed_until_they_die)
{
    start(SAMPLING);
    leak_among_litter(TOTAL_BYTES, SMALL_BYTES);
    collect();
    uint64_t live_bytes = sum_of("leak").live_bytes;
    assert_estimates(live_bytes, TOTAL_BYTES);
    assert_about(sum_of("litter").live_bytes, 0);
    litter_a_share();
    collect();
    assert_int_equal(sum_of("leak").live_bytes, live_bytes);
    drop_from(0);
    collect();
    assert_about(sum_of("leak").live_bytes, 0);
    assert_int_equal(sum_of("leak").allocated_bytes, live_bytes);
}

TEST_UNDER(COLLECTING, cells_between_survivors_are_sampled_alike)
{
    start(SAMPLING);
    keep_blobs(2 * TOTAL_BYTES, 64);
    thin_out(3);
    collect();
    leak_among_litter(TOTAL_BYTES / 2, 64);
    assert_estimates(sum_of("leak").allocated_bytes, TOTAL_BYTES / 2);
    assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES / 2);
    assert_kept_intact();
}

TEST_UNDER(COLLECTING, frequent_cycles_add_no_samples)
{
    start(SAMPLING);
    for (size_t bytes = 0; bytes < 2 * MIB; bytes += 64) {
        litter(64);
        if (bytes % KIB == 0)
            collect();
    }
    assert_estimates(sum_of("litter").allocated_bytes, 2 * MIB);
}

TEST_UNDER(ANY_POLICY, more_samples_than_there_is_room_for_keep_the_estimate)
{
    start("sites,sample-interval=128");
    leak_among_litter(TOTAL_BYTES, 64);
    assert_estimates(sum_of("leak").live_bytes, TOTAL_BYTES);
    assert_estimates_at(128, sum_of("leak").allocated_bytes, TOTAL_BYTES);
}

TEST_UNDER(ANY_POLICY, the_samples_of_threads_outlast_them)
{
    struct peer *peers[3];
    start(SAMPLING);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peer_begin(peers[i] = peer_start(), litter_a_share);
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        peer_await(peers[i]);
        peer_end(peers[i]);
    }
    assert_estimates(sum_of("litter").allocated_bytes, COUNT_OF(peers) * TOTAL_BYTES);
}

static void sample_closely(void)
{
    assert_true(lgc_set_recording_options(SAMPLING, NULL));
}

TEST_UNDER(ANY_POLICY, another_thread_starts_changes_and_stops_it)
{
    start("");
    litter_a_share();
    assert_true(lgc_set_recording_options("sites,sample-interval=1000g", NULL));
    litter_a_share();
    run_unattached(sample_closely);
    assert_int_equal(lgc_site_interval(), INTERVAL_BYTES);
    litter_a_share();
    assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES);
    assert_true(lgc_set_recording_options("sites=off", NULL));
    litter_a_share();
    assert_int_equal(sum_of("litter").sites, 0);
    sample_closely();
    litter_a_share();
    assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES);
}

static void switch_sampling(const lgc_event *event, void *data)
{
    (void)event;
    (void)data;
    lgc_set_census(!lgc_census_is_on());
}

static void count_event(const lgc_event *event, void *count)
{
    (void)event;
    ++*(size_t *)count;
}

TEST_UNDER(COLLECTING, it_can_be_switched_while_threads_allocate)
{
    start("sample-interval=4k");
    struct peer *peer = peer_start_repeating(litter_a_share);
    for (int round = 0; round < 41; round++) {
        switch_sampling(NULL, NULL);
        leak_among_litter(256 * KIB, 64);
    }
    peer_end(peer);
    assert_estimates(sum_of("leak").allocated_bytes, 256 * KIB);
    assert_kept_intact();
}

TEST_UNDER(COLLECTING, a_hook_can_switch_it_in_a_pause)
{
    start("sample-interval=4k");
    for (int round = 0; round < 3; round++) {
        leak_among_litter(MIB, 64);
        lgc_hook *hook = lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_PHASE_END), switch_sampling, NULL);
        collect();
        lgc_hook_remove(hook);
        lgc_set_census(true);
    }
    make_garbage(TOTAL_BYTES, SMALL_BYTES);
    assert_estimates(sum_of("make_garbage").allocated_bytes, TOTAL_BYTES);
    assert_kept_intact();
}

TEST_UNDER(ANY_POLICY, the_hooks_own_sampling_goes_on_beside_it)
{
    size_t count = 0;
    start(SAMPLING);
    assert_non_null(lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_ALLOCATION_SAMPLED), count_event, &count));
    lgc_set_sampling_interval(64 * KIB);
    litter_a_share();
    assert_int_equal(count, TOTAL_BYTES / (64 * KIB));
    assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES);
}

TEST_UNDER(ANY_POLICY, a_child_has_its_parent_s_objects_but_has_not_allocated_them)
{
    start(SAMPLING);
    leak_among_litter(TOTAL_BYTES, SMALL_BYTES);
    pid_t child = fork();
    if (!child) {
        litter_a_share();
        assert_estimates(sum_of("leak").live_bytes, TOTAL_BYTES);
        assert_int_equal(sum_of("leak").allocated_bytes, 0);
        assert_estimates(sum_of("litter").allocated_bytes, TOTAL_BYTES);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
