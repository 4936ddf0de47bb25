/* A process cannot be saved with the descriptors that track its pages. */
#include "dirty/harness.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

static void **holder;

static size_t tracking_descriptors(void)
{
    glob_t links;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &links), 0);
    size_t count = 0;
    for (size_t i = 0; i < links.gl_pathc; i++) {
        char target[PATH_MAX] = "";
        if (readlink(links.gl_pathv[i], target, sizeof target - 1) > 0)
            count += strstr(target, "userfaultfd") || strstr(target, "pagemap");
    }
    globfree(&links);
    return count;
}

static void checkpoint_and_restore(size_t garbage_bytes)
{
    start("");
    holder = GC_malloc(BATCH * sizeof(void *));
    for (int round = 0; round < 3; round++) {
        scan_everything();
        GC_enable();
        assert_int_equal(tracking_descriptors(), kernel_tracks_writes() ? 2 : 0);
        assert_true(lgc_checkpoint(NULL));
        assert_int_equal(tracking_descriptors(), 0);
        struct batch *meanwhile = batch_in(holder);
        make_garbage(garbage_bytes);
        assert_true(lgc_restore(NULL, NULL));
        assert_int_equal(GC_is_incremental_mode(), kernel_tracks_writes());
        scan_everything();
        collect_changes();
        assert_int_equal(batch_survivors(meanwhile), BATCH);
        scan_everything();
        assert_changes_keep(batch_in(holder));
    }
}

COLD_TEST(tracking_ends_at_a_checkpoint_and_goes_on_after_the_restore)
{
    checkpoint_and_restore(0);
}

COLD_TEST(cycles_between_a_checkpoint_and_the_restore_lose_nothing)
{
    checkpoint_and_restore(40 * MIB);
}

COLD_TEST(a_child_that_still_has_the_descriptors_does_not_hinder_the_restore)
{
    start("");
    pid_t child = fork();
    if (child == 0) {
        sleep(60);
        _exit(0);
    }
    assert_true(lgc_checkpoint(NULL) && lgc_restore(NULL, NULL));
    bool is_tracking = GC_is_incremental_mode();
    kill(child, SIGKILL);
    wait_for(child);
    assert_int_equal(is_tracking, kernel_tracks_writes());
}
