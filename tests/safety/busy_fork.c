/* fork in the middle of other threads' work, without GC_set_handle_fork. */
#include "support/test.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_bool finished;

static void *churn(void *unused)
{
    while (!finished) {
        struct list *list = list_new(256 * KIB);
        GC_free(GC_malloc(100 * KIB));
        GC_free(GC_malloc_uncollectable(100));
        assert_list_intact(list, 256 * KIB);
    }
    return unused;
}

static void fork_and_use_the_heap(size_t live_bytes, int times)
{
    struct list *list = list_new(live_bytes);
    collect();
    for (int i = 0; i < times; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60); /* A deadlocked child must not outlive the test. */
            struct list *own = list_new(MIB);
            collect();
            make_garbage(2 * MIB);
            assert_list_intact(list, live_bytes);
            assert_list_intact(own, MIB);
            _exit(0);
        }
        assert_int_equal(wait_for(child), 0);
    }
    assert_list_intact(list, live_bytes);
}

static void *fork_often(void *unused)
{
    fork_and_use_the_heap(MIB, 15);
    return unused;
}

TEST(any_thread_can_fork_while_others_allocate)
{
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(GC_pthread_create(&threads[i], NULL, churn, NULL), 0);
    pthread_t forker;
    assert_int_equal(GC_pthread_create(&forker, NULL, fork_often, NULL), 0);
    fork_often(NULL);
    assert_int_equal(GC_pthread_join(forker, NULL), 0);
    finished = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(GC_pthread_join(threads[i], NULL), 0);
}

TEST_WITH(a_child_marks_a_large_heap_without_its_parents_helpers, "LUCIDGC_OPTIONS=gc-threads=4")
{
    fork_and_use_the_heap(48 * MIB, 2);
}
