/* Each way of losing the kernel's help, and the policies that are refused. */
#include "dirty/harness.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOTICE "falls back to full marking: "

static void **holder;

static void forbid(unsigned call)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(code), code}),
                     0);
}

static void prepare(void)
{
    start("");
    holder = GC_malloc(BATCH * sizeof(void *));
    scan_everything();
}

static void assert_nothing_is_lost(void)
{
    struct batch *batch = batch_in(holder);
    collect_changes();
    assert_int_equal(batch_survivors(batch), BATCH);
    uint64_t earlier_id = last_cycle().id;
    make_garbage(80 * MIB);
    assert_true(last_cycle().id > earlier_id);
    assert_last_cycle_used_pages(false);
    assert_false(GC_is_incremental_mode());
    assert_kept(batch);
}

/* A kernel that cannot help says so before anything else goes wrong. */
static void assert_told_once(void (*scenario)(void), const char *reason)
{
    const char *notice = strstr(output_of(scenario, ""), NOTICE);
    assert_non_null(notice);
    assert_null(strstr(notice + 1, NOTICE));
    if (kernel_tracks_writes())
        assert_contains(notice, reason);
}

SCENARIO(go_on_in_a_child)
{
    prepare();
    pid_t child = fork();
    if (child == 0) {
        assert_nothing_is_lost();
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(wait_for(child), 0);
    assert_changes_keep(batch_in(holder));
}

COLD_TEST(child_falls_back_and_its_parent_does_not)
{
    assert_told_once(go_on_in_a_child, "forked child");
}

SCENARIO(close_all_descriptors)
{
    prepare();
    closefrom(STDERR_FILENO + 1);
    assert_nothing_is_lost();
}

COLD_TEST(closing_the_descriptors_loses_nothing)
{
    assert_told_once(close_all_descriptors, "closed");
}

SCENARIO(forbid_from_the_start)
{
    forbid(SYS_userfaultfd);
    prepare();
    assert_nothing_is_lost();
}

COLD_TEST(forbidden_userfaultfd_is_explained)
{
    assert_told_once(forbid_from_the_start, "forbidden");
}

SCENARIO(forbid_later)
{
    prepare();
    forbid(SYS_ioctl);
    assert_nothing_is_lost();
}

COLD_TEST(filter_that_comes_later_loses_nothing)
{
    assert_told_once(forbid_later, "forbidden");
}

SCENARIO(start_with_a_log)
{
    const char *log = scratch_file();
    char options[128];
    (void)snprintf(options, sizeof options, "log=%s", log);
    start(options);
    make_garbage(80 * MIB);
    assert_int_equal(strstr(read_file(log), "fallback=full-marking") == NULL, kernel_tracks_writes());
}

COLD_TEST(there_is_a_notice_only_if_the_kernel_cannot_help)
{
    assert_int_equal(strstr(output_of(start_with_a_log, ""), NOTICE) == NULL, kernel_tracks_writes());
}

SCENARIO(just_start)
{
    GC_init();
}

COLD_TEST(policies_that_need_a_barrier_are_refused_with_the_reason)
{
    struct outcome balanced = run_scenario(just_start, "LUCIDGC_OPTIONS=policy=balanced");
    assert_int_equal(balanced.exit_status, 2);
    assert_contains(balanced.output, "no write barrier: it must know every reference into a region");
    struct outcome metronome = run_scenario(just_start, "LUCIDGC_OPTIONS=policy=metronome");
    assert_int_equal(metronome.exit_status, 2);
    assert_contains(metronome.output, "no write barrier: it must see each reference before");
}
