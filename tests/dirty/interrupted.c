/* Cycles that find a thread at each instruction of an inline path. */
#include "dirty/harness.h"

#include <semaphore.h>
#include <signal.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 0x100,
    CELL_BYTES = 96,
    FREED_EARLIER = 20,
    /* More than any block rests before it is protected. */
    SCAVENGES_UNTIL_PROTECTED = 8,
};

static sem_t has_halted, may_go_on;
static volatile int steps_left;
static volatile bool has_returned;
static void *last_freed, *list;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void step(int signal, siginfo_t *information, void *context)
{
    (void)signal;
    (void)information;
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    *flags |= TRAP_FLAG;
    if (steps_left--)
        return;
    *flags &= ~TRAP_FLAG;
    sem_post(&has_halted);
    await(&may_go_on);
}

static NOINLINE void free_new_cells(void)
{
    void *cells[FREED_EARLIER];
    for (size_t i = 0; i < FREED_EARLIER; i++)
        cells[i] = GC_malloc(CELL_BYTES - 1);
    for (size_t i = 0; i < FREED_EARLIER; i++)
        GC_free(cells[i]);
}

static void *free_in_steps_and_take_list(void *unused)
{
    free_new_cells();
    __asm__ volatile("int3" : : : "memory");
    GC_free(last_freed);
    has_returned = true;
    while (steps_left >= 0)
        continue;
    GC_generic_malloc_many(CELL_BYTES, GC_I_NORMAL, &list);
    return unused;
}

/* False if the thread has halted only after GC_free. */
static bool assert_list_outlives_cycles_after(int steps)
{
    pthread_t thread;
    steps_left = steps;
    has_returned = false;
    last_freed = GC_malloc(CELL_BYTES - 1);
    assert_int_equal(GC_pthread_create(&thread, NULL, free_in_steps_and_take_list, NULL), 0);
    await(&has_halted);
    bool is_inside = !has_returned;
    for (int i = 0; i < SCAVENGES_UNTIL_PROTECTED; i++)
        assert_true(lgc_collect_local());
    scan_everything();
    sem_post(&may_go_on);
    assert_int_equal(GC_pthread_join(thread, NULL), 0);
    collect_changes();
    for (void *cell = list; cell; cell = GC_NEXT(cell))
        assert_true(GC_is_marked(cell));
    return is_inside;
}

COLD_TEST(list_of_freed_cells_stays_whole_wherever_a_cycle_interrupts_free)
{
    start("verify=off,poison=off");
    sem_init(&has_halted, 0, 0);
    sem_init(&may_go_on, 0, 0);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    for (int steps = 0; assert_list_outlives_cycles_after(steps); steps++)
        collect();
}
