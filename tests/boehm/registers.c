/* References that exist only in a register or below the stack pointer. Assembly puts them there. */
#include "support/test.h"
#include "support/worker.h"

#include <sched.h>
#include <stdatomic.h>

#ifdef __x86_64__

static GC_hidden_pointer hidden[8];
static atomic_int is_holding;
static atomic_int may_end;

/* On a thread of its own, so that no plain copy of an address outlives it. */
static void hide_targets(struct worker *worker)
{
    worker->batch = batch_new();
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        hidden[i] = GC_HIDE_POINTER(batch_target(worker->batch));
    worker_park(worker);
}

static struct batch *hidden_batch(void)
{
    GC_disable();
    struct worker *worker = worker_start(GC_pthread_create, hide_targets);
    worker_finish(worker, GC_pthread_join);
    return worker->batch;
}

#define REVEAL(index, target) "mov 8*" #index "(%[hidden]), %%" target "; not %%" target ";"

static void spin_with_targets_in_registers(struct worker *worker)
{
    worker_park(worker);
    /* clang-format off */
    __asm__ volatile(REVEAL(0, "rax") "mov %%rax, -120(%%rsp);"
                     REVEAL(1, "rax") "movq %%rax, %%xmm7;"
                     REVEAL(2, "rax") REVEAL(3, "rcx") REVEAL(4, "r8") REVEAL(5, "r11")
                     REVEAL(6, "rbx") REVEAL(7, "r15")
                     "movl $1, %[is_holding];"
                     "1: pause; cmpl $0, %[may_end]; je 1b"
                     : [is_holding] "=m"(is_holding)
                     : [hidden] "D"(hidden), [may_end] "m"(may_end)
                     : "rax", "rbx", "rcx", "r8", "r11", "r15", "xmm7", "cc", "memory");
    /* clang-format on */
}

TEST(the_registers_and_the_red_zone_of_a_stopped_thread_are_roots)
{
    struct batch *batch = hidden_batch();
    struct worker *worker = worker_start(GC_pthread_create, spin_with_targets_in_registers);
    sem_post(&worker->released);
    while (!is_holding)
        sched_yield();
    GC_enable();
    assert_kept(batch);
    may_end = 1;
    worker_finish(worker, GC_pthread_join);
    assert_reclaimed(batch_dropped());
}

/* Calls the function with the first five targets in the registers that a callee must preserve. */
#define CALL_WITH_TARGETS_IN_REGISTERS(call)                                                                 \
    do {                                                                                                     \
        register void *rbx __asm__("rbx") = GC_REVEAL_POINTER(hidden[0]);                                    \
        register void *r12 __asm__("r12") = GC_REVEAL_POINTER(hidden[1]);                                    \
        register void *r13 __asm__("r13") = GC_REVEAL_POINTER(hidden[2]);                                    \
        register void *r14 __asm__("r14") = GC_REVEAL_POINTER(hidden[3]);                                    \
        register void *r15 __asm__("r15") = GC_REVEAL_POINTER(hidden[4]);                                    \
        __asm__ volatile("" : "+r"(rbx), "+r"(r12), "+r"(r13), "+r"(r14), "+r"(r15));                        \
        call;                                                                                                \
        __asm__ volatile("" : : "r"(rbx), "r"(r12), "r"(r13), "r"(r14), "r"(r15));                           \
    } while (0)

static void assert_first_five_survive(const struct batch *batch)
{
    for (size_t i = 0; i < 5; i++)
        assert_non_null(batch_member(batch, i));
}

TEST(the_registers_of_the_collecting_thread_are_roots)
{
    struct batch *batch = hidden_batch();
    GC_enable();
    CALL_WITH_TARGETS_IN_REGISTERS(GC_gcollect());
    assert_first_five_survive(batch);
}

static void *park(void *worker)
{
    worker_park(worker);
    return NULL;
}

static void block_with_targets_in_registers(struct worker *worker)
{
    CALL_WITH_TARGETS_IN_REGISTERS(GC_do_blocking(park, worker));
}

TEST(the_registers_of_a_blocking_thread_are_roots)
{
    struct batch *batch = hidden_batch();
    worker_start(GC_pthread_create, block_with_targets_in_registers);
    GC_enable();
    collect();
    assert_first_five_survive(batch);
}

#endif
