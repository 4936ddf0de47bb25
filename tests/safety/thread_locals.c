/* Thread-local variables and thread-specific values are roots. */
#include "support/test.h"
#include "support/worker.h"

#include <dlfcn.h>

static _Thread_local void *slots[BATCH];
static pthread_key_t keys[BATCH];
static void *plugin;

static struct batch *batch_in_variable(void)
{
    return batch_in(slots);
}

static struct batch *batch_in_plugin(void)
{
    if (!plugin)
        plugin = dlopen(PLUGIN_PATH, RTLD_NOW);
    assert_non_null(plugin);
    return batch_in(dlsym(plugin, "plugin_thread_slots"));
}

/* More keys than libc has room for in the thread's descriptor. */
static struct batch *batch_in_keys(void)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        assert_int_equal(pthread_key_create(&keys[i], NULL), 0);
        assert_int_equal(pthread_setspecific(keys[i], batch_target(batch)), 0);
    }
    return batch;
}

static struct batch *(*fill)(void);

static void *park(void *worker)
{
    worker_park(worker);
    return NULL;
}

static void fill_collect_and_park(struct worker *worker)
{
    worker->batch = fill();
    assert_kept(worker->batch);
    worker_park(worker);
    GC_do_blocking(park, worker);
}

/* On the main thread and on another: while it collects, while it is stopped, and while it blocks. */
static void assert_root_of_every_thread(struct batch *(*fill_storage)(void))
{
    fill = fill_storage;
    struct batch *of_main = fill();
    assert_kept(of_main);
    struct worker *worker = worker_start(GC_pthread_create, fill_collect_and_park);
    assert_kept(of_main);
    assert_kept(worker->batch);
    worker_step(worker);
    assert_kept(worker->batch);
    worker_finish(worker, GC_pthread_join);
    assert_reclaimed(worker->batch);
}

TEST(thread_local_variables_are_roots)
{
    assert_root_of_every_thread(batch_in_variable);
}

TEST(thread_local_variables_of_an_opened_library_are_roots)
{
    assert_root_of_every_thread(batch_in_plugin);
}

TEST(thread_specific_values_are_roots)
{
    assert_root_of_every_thread(batch_in_keys);
}

static void fill_plugin_later(struct worker *worker)
{
    worker_park(worker);
    worker->batch = batch_in_plugin();
    worker_park(worker);
}

TEST(a_library_opened_after_a_thread_started_has_roots_in_that_thread)
{
    struct worker *worker = worker_start(GC_pthread_create, fill_plugin_later);
    plugin = dlopen(PLUGIN_PATH, RTLD_NOW);
    collect();
    worker_step(worker);
    assert_kept(worker->batch);
    assert_int_equal(dlclose(plugin), 0);
    assert_reclaimed(worker->batch);
}

COLD_TEST(thread_local_variables_are_roots_even_without_static_data)
{
    GC_set_no_dls(1);
    GC_init();
    assert_kept(batch_in_variable());
}
