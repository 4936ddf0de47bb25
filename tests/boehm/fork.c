/* The collector in a forked child. */
#include "support/test.h"
#include "support/worker.h"

#include <unistd.h>

_Noreturn static void use_the_heap_and_exit(const struct batch *inherited, const struct batch *of_lost_thread)
{
    GC_start_mark_threads();
    assert_kept(inherited);
    assert_reclaimed(of_lost_thread);
    assert_list_intact(list_new(16 * MIB), 16 * MIB);
    assert_kept(worker_start(GC_pthread_create, hold_batch_on_stack)->batch);
    _exit(0);
}

static void fork_beside_a_thread(bool by_hand)
{
    GC_set_handle_fork(by_hand ? -1 : 1);
    GC_init();
    void *slots[BATCH];
    struct batch *batch = batch_in(slots);
    struct worker *worker = worker_start(GC_pthread_create, hold_batch_on_stack);
    GC_atfork_prepare();
    pid_t child = fork();
    if (child == 0) {
        GC_atfork_child();
        use_the_heap_and_exit(batch, worker->batch);
    }
    GC_atfork_parent();
    assert_int_equal(wait_for(child), 0);
    assert_kept(worker->batch);
    GC_reachable_here(slots);
}

COLD_TEST(a_child_keeps_its_heap_and_forgets_the_other_threads)
{
    fork_beside_a_thread(false);
}

COLD_TEST(the_program_can_call_the_fork_handlers_itself)
{
    fork_beside_a_thread(true);
}
