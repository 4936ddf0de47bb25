/* Libraries that come and go while the collector runs. */
#include "support/test.h"

#include <dlfcn.h>
#include <stdatomic.h>

static struct batch *batch_in_library(void *library)
{
    assert_non_null(library);
    return batch_in(dlsym(library, "plugin_static_slots"));
}

TEST(a_closed_library_is_no_longer_a_root)
{
    for (int i = 0; i < 3; i++) {
        void *library = dlopen(PLUGIN_PATH, RTLD_NOW);
        struct batch *batch = batch_in_library(library);
        assert_kept(batch);
        assert_int_equal(dlclose(library), 0);
        assert_null(dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD));
        assert_reclaimed(batch);
    }
}

static atomic_bool finished;

static void *open_and_close(void *unused)
{
    for (int i = 0; i < 500; i++) {
        void *library = dlopen(PLUGIN_PATH, RTLD_NOW);
        assert_non_null(library);
        struct list **in_static = dlsym(library, "plugin_static_slots");
        struct list **in_thread = dlsym(library, "plugin_thread_slots");
        *in_static = list_new(KIB);
        *in_thread = list_new(KIB);
        make_garbage(8 * KIB);
        assert_list_intact(*in_static, KIB);
        assert_list_intact(*in_thread, KIB);
        assert_int_equal(dlclose(library), 0);
    }
    finished = true;
    return unused;
}

TEST(one_thread_can_open_and_close_libraries_while_another_collects)
{
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, open_and_close, NULL), 0);
    for (int i = 0; i < 3000 && !finished; i++)
        collect();
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
}

/* Never calls the collector, so it runs on through every pause. */
static void *open_and_close_unseen(void *unused)
{
    while (!finished)
        assert_int_equal(dlclose(dlopen(PLUGIN_PATH, RTLD_NOW)), 0);
    return unused;
}

TEST(a_thread_that_is_never_stopped_can_close_a_library_during_a_collection)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, open_and_close_unseen, NULL), 0);
    struct list *list = list_new(64 * KIB);
    collect_times(1000);
    finished = true;
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_list_intact(list, 64 * KIB);
}
