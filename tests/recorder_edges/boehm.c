#include "support/process.h"
#include "support/suite.h"

#include <gc/gc.h>
#include <lucidgc/management.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(a_file_size_limit_does_not_kill_a_program_with_a_pending_sigpipe)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    (void)raise(SIGPIPE);
    assert_true(lgc_start_output(LGC_OUTPUT_VERBOSE_GC, scratch_file(), NULL));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8 * KIB, 8 * KIB}), 0);
    for (int i = 0; i < 20; i++)
        GC_gcollect();
    sigpending(&signals);
    assert_true(sigismember(&signals, SIGPIPE));
}

/* In a child, because the watchdog's signal would not end it. */
TEST(the_control_thread_does_not_outlive_the_threads_of_the_program)
{
    pid_t child = fork();
    if (!child) {
        assert_true(lgc_set_recording_options("control=thread", NULL));
        pthread_exit(NULL);
    }
    int status = -1;
    for (int tries = 0; tries < 200 && !waitpid(child, &status, WNOHANG); tries++)
        usleep(50000);
    if (status == -1)
        kill(child, SIGKILL);
    assert_int_equal(status, 0);
}

TEST(no_warning_goes_into_a_file_that_has_taken_the_number_of_standard_error)
{
    char recording[] = "/tmp/lucidgc-XXXXXX";
    char data[] = "/tmp/lucidgc-XXXXXX";
    close(mkstemp(recording));
    assert_true(lgc_start_output(LGC_OUTPUT_JFR, recording, NULL));
    closefrom(STDERR_FILENO);
    int descriptor = mkstemp(data);
    GC_gcollect();
    unlink(recording);
    unlink(data);
    assert_int_equal(descriptor, STDERR_FILENO);
    assert_int_equal(lseek(descriptor, 0, SEEK_END), 0);
}

static void *leave_a_mark(void *unused)
{
    lgc_mark("request", NULL);
    return GC_malloc(1) ? unused : NULL;
}

static void run_threads(int count)
{
    for (pthread_t other; count--; pthread_join(other, NULL))
        assert_int_equal(pthread_create(&other, NULL, leave_a_mark, NULL), 0);
}

TEST(a_deleted_recording_does_not_go_on_remembering_threads)
{
    char name[] = "/tmp/lucidgc-XXXXXX";
    close(mkstemp(name));
    assert_true(lgc_start_output(LGC_OUTPUT_JFR, name, NULL));
    unlink(name);
    run_threads(1000);
    size_t before_bytes = resident_bytes();
    run_threads(20000);
    assert_at_most(resident_bytes(), before_bytes + 400 * KIB);
}

static void assert_whole_records(int descriptor)
{
    enum {
        HEADER_BYTES = 68
    };
    static unsigned char file[MIB];
    size_t file_bytes = (size_t)read(descriptor, file, sizeof file);
    size_t offset = HEADER_BYTES;
    while (offset < file_bytes) {
        size_t bytes = 0;
        for (size_t i = 0; !i || file[offset + i - 1] & 0x80; i++)
            bytes |= (size_t)(file[offset + i] & 0x7F) << 7 * i;
        assert_at_least(bytes, 1);
        offset += bytes;
    }
    assert_int_equal(offset, file_bytes);
}

TEST(a_file_size_limit_inside_the_unused_end_leaves_the_file_whole)
{
    char name[] = "/tmp/lucidgc-XXXXXX";
    int descriptor = mkstemp(name);
    struct stat status;
    assert_true(lgc_start_output(LGC_OUTPUT_JFR, name, NULL));
    for (int i = 0; i < 20; i++)
        GC_gcollect();
    assert_int_equal(fstat(descriptor, &status), 0);
    rlim_t limit_bytes = (rlim_t)status.st_size - 6 * KIB;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit_bytes, limit_bytes}), 0);
    for (int i = 0; i < 200; i++)
        GC_gcollect();
    unlink(name);
    assert_whole_records(descriptor);
}
