/* Forks and new helpers, while a thread holds the loader's list of modules. */
#include "support/test.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_bool is_holding, finished;
static struct list *volatile in_static_data;

static void collect_in_a_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(20); /* A deadlocked child must not outlive the test. */
        collect();
        make_garbage(256 * KIB);
        assert_list_intact(in_static_data, 64 * KIB);
        _exit(0);
    }
    assert_int_equal(wait_for(child), 0);
}

static void fork_beside(void *(*body)(void *), int times)
{
    in_static_data = list_new(64 * KIB);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, body, NULL), 0);
    while (!is_holding)
        usleep(1000);
    for (int i = 0; i < times; i++)
        collect_in_a_child();
    finished = true;
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
}

static int linger(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)module;
    (void)size;
    (void)unused;
    is_holding = true;
    while (!finished)
        usleep(1000);
    return 1;
}

static void *walk_the_list(void *unused)
{
    dl_iterate_phdr(linger, NULL);
    return unused;
}

TEST(a_child_collects_though_another_thread_was_walking_the_modules)
{
    fork_beside(walk_the_list, 2);
}

static void *open_and_close(void *unused)
{
    for (is_holding = true; !finished;)
        assert_int_equal(dlclose(dlopen(PLUGIN_PATH, RTLD_NOW)), 0);
    return unused;
}

/* Some of the forks come between the unmapping of the library and its leaving the list. */
TEST(a_child_collects_though_another_thread_was_closing_a_library)
{
    fork_beside(open_and_close, 300);
}

static void *open_once(void *unused)
{
    while (!is_holding)
        usleep(1000);
    assert_non_null(dlopen(PLUGIN_PATH, RTLD_NOW));
    return unused;
}

static int allocate_much(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)module;
    (void)size;
    (void)unused;
    is_holding = true;
    usleep(100 * 1000);
    in_static_data = list_new(80 * MIB);
    return 1;
}

TEST_WITH(no_helper_is_started_in_a_callback_that_dlopen_waits_for, "GC_MARKERS=2")
{
    alarm(60);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, open_once, NULL), 0);
    dl_iterate_phdr(allocate_much, NULL);
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
    assert_list_intact(in_static_data, 80 * MIB);
}
