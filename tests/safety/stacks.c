/* Stacks that the collector is not told about, and small ones. */
#include "support/fiber.h"
#include "support/test.h"
#include "support/worker.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

static struct batch *on_thread_stack;
static struct worker *current_worker;
static void (*on_other_stack)(void);

static void collect_here(void)
{
    void *slots[BATCH];
    assert_kept(batch_in(slots));
    assert_kept(on_thread_stack);
    assert_reclaimed(batch_dropped());
    GC_reachable_here(slots);
}

static void park_here(void)
{
    hold_batch_on_stack(current_worker);
}

static void handle_signal(int number)
{
    (void)number;
    on_other_stack();
}

static void raise_on(void *signal_stack)
{
    assert_int_equal(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = FIBER_STACK_BYTES}, NULL), 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle_signal, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
}

static void enter_signal_stack(void)
{
    raise_on(unscanned_memory(FIBER_STACK_BYTES));
}

static NOINLINE void hold_and_call_on_fiber(void *stack)
{
    void *slots[BATCH];
    on_thread_stack = batch_in(slots);
    run_on_fiber(stack, on_other_stack);
    GC_reachable_here(slots);
}

/* Its frames then lie above those that it leaves, inside one stack. */
static void enter_fiber_in_a_local_array(void)
{
    char stack[FIBER_STACK_BYTES];
    memset(stack, 0, sizeof stack);
    hold_and_call_on_fiber(stack);
}

static void enter_mapped_fiber(void)
{
    run_on_fiber(unscanned_memory(FIBER_STACK_BYTES), on_other_stack);
}

static void enter_malloc_fiber(void)
{
    void *stack = calloc(1, FIBER_STACK_BYTES);
    run_on_fiber(stack, on_other_stack);
    free(stack);
}

static void enter_heap_fiber(void)
{
    void *stack = GC_malloc(FIBER_STACK_BYTES);
    run_on_fiber(stack, on_other_stack);
    GC_reachable_here(stack);
}

/* As Nix does. */
static void enter_root_range_fiber(void)
{
    char *stack = unscanned_memory(FIBER_STACK_BYTES);
    GC_add_roots(stack, stack + FIBER_STACK_BYTES);
    run_on_fiber(stack, on_other_stack);
    GC_remove_roots(stack, stack + FIBER_STACK_BYTES);
}

static void (*enter)(void);

static void hold_and_enter(struct worker *worker)
{
    void *slots[BATCH];
    on_thread_stack = batch_in(slots);
    current_worker = worker;
    enter();
    GC_reachable_here(slots);
}

/* Both when the thread on the other stack collects, and when it is stopped there. */
static void assert_both_stacks_are_roots(void (*enter_other_stack)(void))
{
    enter = enter_other_stack;
    on_other_stack = collect_here;
    hold_and_enter(NULL);

    on_other_stack = park_here;
    struct worker *worker = worker_start(GC_pthread_create, hold_and_enter);
    assert_kept(worker->batch);
    assert_kept(on_thread_stack);
    worker_finish(worker, GC_pthread_join);
}

TEST(a_fiber_on_mapped_memory_and_the_stack_it_left_are_roots)
{
    assert_both_stacks_are_roots(enter_mapped_fiber);
}

TEST(a_fiber_on_malloc_memory_and_the_stack_it_left_are_roots)
{
    assert_both_stacks_are_roots(enter_malloc_fiber);
}

TEST(a_fiber_in_the_heap_and_the_stack_it_left_are_roots)
{
    assert_both_stacks_are_roots(enter_heap_fiber);
}

TEST(a_fiber_in_a_root_range_and_the_stack_it_left_are_roots)
{
    assert_both_stacks_are_roots(enter_root_range_fiber);
}

TEST(a_fiber_inside_the_threads_stack_and_the_frames_below_it_are_roots)
{
    assert_both_stacks_are_roots(enter_fiber_in_a_local_array);
}

TEST(an_alternate_signal_stack_and_the_interrupted_one_are_roots)
{
    assert_both_stacks_are_roots(enter_signal_stack);
}

static void hold_and_enter_signal_stack(void)
{
    void *slots[BATCH];
    on_thread_stack = batch_in(slots);
    enter_signal_stack();
    GC_reachable_here(slots);
}

static void enter_fiber_then_signal_stack(void)
{
    run_on_fiber(unscanned_memory(FIBER_STACK_BYTES), hold_and_enter_signal_stack);
}

TEST(an_unannounced_fiber_that_a_signal_interrupts_is_a_root)
{
    assert_both_stacks_are_roots(enter_fiber_then_signal_stack);
}

static void announce_and_enter_signal_stack(void)
{
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &start, &size);
    void *signal_stack = unscanned_memory(FIBER_STACK_BYTES);
    GC_register_altstack(start, size, signal_stack, FIBER_STACK_BYTES);
    raise_on(signal_stack);
}

TEST(announcing_the_alternate_signal_stack_does_no_harm)
{
    assert_both_stacks_are_roots(announce_and_enter_signal_stack);
}

static char *announced_stack;

static void set_stack_bottom(void *bottom)
{
    GC_alloc_lock();
    GC_set_stackbottom(NULL, &(struct GC_stack_base){bottom});
    GC_alloc_unlock();
}

static void announce_hold_and_raise(void)
{
    struct GC_stack_base original;
    GC_get_my_stackbottom(&original);
    set_stack_bottom(announced_stack + FIBER_STACK_BYTES);
    void *slots[BATCH];
    on_thread_stack = batch_in(slots);
    enter_signal_stack();
    GC_reachable_here(slots);
    set_stack_bottom(original.mem_base);
}

/* Between guard pages, as a fiber's stack is. */
static void enter_signal_stack_from_a_fiber(void)
{
    char *memory = unscanned_memory(3 * FIBER_STACK_BYTES);
    announced_stack = memory + FIBER_STACK_BYTES;
    mprotect(memory, FIBER_STACK_BYTES, PROT_NONE);
    mprotect(announced_stack + FIBER_STACK_BYTES, FIBER_STACK_BYTES, PROT_NONE);
    run_on_fiber(announced_stack, announce_hold_and_raise);
}

TEST(an_announced_fiber_that_a_signal_interrupts_is_a_root)
{
    assert_both_stacks_are_roots(enter_signal_stack_from_a_fiber);
}

static void work_in_little_room(struct worker *worker)
{
    struct list *list = list_new(24 * MIB);
    worker_park(worker);
    make_garbage(32 * MIB);
    GC_gcollect_and_unmap();
    assert_list_intact(list, 24 * MIB);
}

TEST_WITH(a_thread_with_the_smallest_stack_can_collect_and_be_stopped, "LUCIDGC_OPTIONS=gc-threads=2,log=-")
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN + 8 * KIB), 0);
    struct worker *worker = worker_start_with(GC_pthread_create, &attributes, work_in_little_room);
    collect();
    make_garbage(8 * MIB);
    worker_finish(worker, GC_pthread_join);
}
