/* Stacks that the program switches to and announces, as Crystal does. */
#include "support/fiber.h"
#include "support/test.h"
#include "support/worker.h"

static char *fiber_stack;
static struct GC_stack_base thread_base;
static void *thread_handle;
static void **parked_slots;
static struct batch *parked_batch;
static GC_push_other_roots_proc previous;
static bool announces_in_callback;

static void set_bottom(void *handle, void *bottom)
{
    GC_set_stackbottom(handle, &(struct GC_stack_base){bottom});
}

static void push_parked_stack(void)
{
    GC_push_all_eager(parked_slots, parked_slots + BATCH);
    if (announces_in_callback)
        set_bottom(thread_handle, fiber_stack + FIBER_STACK_BYTES);
    previous();
}

static void assert_both_stacks_are_roots(void)
{
    void *slots[BATCH];
    assert_kept(batch_in(slots));
    assert_kept(parked_batch);
    assert_reclaimed(batch_dropped());
    GC_reachable_here(slots);
}

static void switch_to(void (*body)(void))
{
    void *slots[BATCH];
    parked_batch = batch_in(slots);
    parked_slots = slots;
    fiber_stack = unscanned_memory(FIBER_STACK_BYTES);
    thread_handle = GC_get_my_stackbottom(&thread_base);
    assert_non_null(thread_handle);
    assert_true((void **)thread_base.mem_base > slots);
    previous = GC_get_push_other_roots();
    GC_set_push_other_roots(push_parked_stack);
    run_on_fiber(fiber_stack, body);
    GC_set_push_other_roots(previous);
    parked_slots = NULL;
}

static void announce_in_the_variable(void)
{
    GC_stackbottom = fiber_stack + FIBER_STACK_BYTES;
    assert_both_stacks_are_roots();
    GC_stackbottom = thread_base.mem_base;
}

TEST(the_main_stack_ends_where_the_variable_says)
{
    switch_to(announce_in_the_variable);
}

static void announce_with_the_setter(void)
{
    GC_alloc_lock();
    set_bottom(NULL, fiber_stack + FIBER_STACK_BYTES);
    GC_alloc_unlock();
    struct GC_stack_base base;
    GC_get_my_stackbottom(&base);
    assert_ptr_equal(base.mem_base, fiber_stack + FIBER_STACK_BYTES);
    assert_both_stacks_are_roots();
    GC_alloc_lock();
    set_bottom(thread_handle, thread_base.mem_base);
    GC_alloc_unlock();
}

static void switch_on_a_thread(struct worker *worker)
{
    switch_to(announce_with_the_setter);
    worker_park(worker);
}

TEST(set_stackbottom_moves_the_stack_of_any_thread)
{
    switch_to(announce_with_the_setter);
    worker_finish(worker_start(GC_pthread_create, switch_on_a_thread), GC_pthread_join);
}

TEST(the_roots_callback_can_set_the_bottom_before_it_chains)
{
    announces_in_callback = true;
    switch_to(assert_both_stacks_are_roots);
}

static void start_the_collector_here(void)
{
    char *bottom = fiber_stack + FIBER_STACK_BYTES;
    set_bottom(NULL, bottom);
    GC_init();
    assert_ptr_equal(GC_stackbottom, bottom);
    void *slots[BATCH];
    assert_kept(batch_in(slots));
    GC_reachable_here(slots);
}

COLD_TEST(the_bottom_can_be_set_before_the_start)
{
    fiber_stack = unscanned_memory(FIBER_STACK_BYTES);
    run_on_fiber(fiber_stack, start_the_collector_here);
}
