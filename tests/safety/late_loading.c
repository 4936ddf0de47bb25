/* The collector itself opened and closed as a plug-in's dependency would be. */
#include "support/library.h"
#include "support/suite.h"

#include <dlfcn.h>
#include <pthread.h>

static void *library;
static void *(*allocate)(size_t);
static void (*collect)(void);
static pthread_barrier_t barrier;

static void open_collector(void)
{
    library = dlopen(tested_library(), RTLD_NOW);
    if (!library)
        fail_msg("%s", dlerror());
    allocate = (void *(*)(size_t))dlsym(library, "GC_malloc");
    collect = (void (*)(void))dlsym(library, "GC_gcollect");
}

/* Large enough for helper threads to take part. */
static void use_collector(void)
{
    const uintptr_t count = 500000;
    void **list = NULL;
    for (uintptr_t number = 1; number <= count; number++) {
        void **node = allocate(48);
        node[0] = list;
        node[1] = (void *)number;
        list = node;
    }
    collect();
    for (uintptr_t number = count; number > 0; number--, list = list[0])
        assert_int_equal((uintptr_t)list[1], number);
}

COLD_TEST(the_collector_can_be_closed_and_opened_again)
{
    for (int i = 0; i < 3; i++) {
        open_collector();
        use_collector();
        assert_int_equal(dlclose(library), 0);
    }
}

static void *use_between_barriers(void *unused)
{
    pthread_barrier_wait(&barrier); /* Opened. */
    use_collector();
    pthread_barrier_wait(&barrier); /* Used. */
    pthread_barrier_wait(&barrier); /* Closed. */
    return unused;
}

COLD_TEST(a_thread_can_be_older_than_the_collector_and_outlive_its_closing)
{
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    assert_int_equal(pthread_create(&thread, NULL, use_between_barriers, NULL), 0);
    open_collector();
    pthread_barrier_wait(&barrier);
    use_collector();
    pthread_barrier_wait(&barrier);
    assert_int_equal(dlclose(library), 0);
    pthread_barrier_wait(&barrier);
    assert_int_equal(pthread_join(thread, NULL), 0);
}
