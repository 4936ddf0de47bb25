/* fork in the middle of other threads' work, without GC_set_handle_fork. */
#include "support/test.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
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

enum {
    PAGE_BYTES = 4096,
    KEPT_CELLS = 512,
    STALE_BYTE = 0x55
};

static struct {
    size_t bytes;
    int kind;
    _Atomic GC_hidden_pointer page;
    atomic_bool is_caught;
} refill;

static void wait_for_fork(int number)
{
    (void)number;
    refill.is_caught = true;
    while (!finished)
        usleep(1000);
}

static void *allocate_into_protected_page(void *unused)
{
    uintptr_t first = (uintptr_t)GC_generic_malloc(refill.bytes, refill.kind);
    refill.page = GC_HIDE_POINTER((first / PAGE_BYTES + 2) * PAGE_BYTES);
    assert_int_equal(mprotect(GC_REVEAL_POINTER(refill.page), PAGE_BYTES, PROT_READ), 0);
    while (!finished)
        GC_reachable_here(GC_generic_malloc(refill.bytes, refill.kind));
    return unused;
}

/* Holds a thread at its first write to a page of free cells, and has a child collect meanwhile. */
static void fork_during_refill(size_t bytes, int kind)
{
    refill.bytes = bytes;
    refill.kind = kind;
    GC_disable();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = wait_for_fork}, NULL);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, allocate_into_protected_page, NULL), 0);
    while (!refill.is_caught)
        usleep(1000);
    signal(SIGSEGV, SIG_DFL);
    assert_int_equal(mprotect(GC_REVEAL_POINTER(refill.page), PAGE_BYTES, PROT_READ | PROT_WRITE), 0);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        GC_enable();
        collect();
        _exit(0);
    }
    assert_int_equal(wait_for(child), 0);
    finished = true;
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
}

TEST_WITH(a_child_finds_no_fault_in_cells_that_were_being_linked, "LUCIDGC_OPTIONS=verify,poison")
{
    void **kept = GC_malloc(KEPT_CELLS * sizeof(void *));
    for (size_t i = 0; i < 3 * KEPT_CELLS; i++)
        kept[i / 3] = GC_malloc(200);
    collect();
    fork_during_refill(200, GC_I_NORMAL);
    GC_reachable_here(kept);
}

static int refuse_stale_cell(void *cell)
{
    assert_null(memchr(cell, STALE_BYTE, GC_size(cell)));
    return 0;
}

TEST(a_child_disclaims_no_cell_that_was_being_cleared)
{
    int kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
    GC_register_disclaim_proc(kind, refuse_stale_cell, false);
    GC_free(memset(GC_malloc_atomic(256 * KIB), STALE_BYTE, 256 * KIB));
    fork_during_refill(2000, kind);
}

TEST_WITH(a_child_marks_a_large_heap_without_its_parents_helpers, "LUCIDGC_OPTIONS=gc-threads=4")
{
    fork_and_use_the_heap(48 * MIB, 2);
}
