/* Boehm's incremental mode, which is the policy optavgpause. */
#include "boehm/incremental.h"

#include "api/engine.h"
#include "boehm/door.h"
#include "boehm/environment.h"
#include "policy/optavgpause.h"
#include "policy/sticky.h"

static bool is_requested;

/* As in Boehm, leaks are looked for in whole cycles. */
bool incremental_is_wanted(void)
{
    return (is_requested || environment.enables_incremental) && !environment.disables_incremental &&
           !GC_find_leak;
}

void GC_enable_incremental(void)
{
    collector_lock();
    is_requested = true;
    collector_unlock();
    door_start();
    collector_lock();
    if (collector.policy == &optthruput_policy && engine.options.policy == POLICY_DEFAULT &&
        !collector.busy && incremental_is_wanted()) {
        collector.policy = &optavgpause_policy;
        optavgpause_start();
    }
    collector_unlock();
}

int GC_is_incremental_mode(void)
{
    return __atomic_load_n(&collector.paces_cycles, __ATOMIC_ACQUIRE);
}

/* The kernel lifts the protection itself, also for system calls. */
int GC_incremental_protection_needs(void)
{
    return GC_PROTECTS_NONE;
}

void GC_start_incremental_collection(void)
{
    if (!GC_is_incremental_mode())
        return;
    door_enter();
    optavgpause_hasten(URGE_ALWAYS);
}

/* Returns whether there is more to do. */
static bool work_if_due(void)
{
    if (collector.policy == &sticky_policy)
        sticky_collect_if_due();
    return optavgpause_hasten(URGE_IF_DUE);
}

int GC_collect_a_little(void)
{
    door_enter();
    if (!GC_is_incremental_mode()) {
        collector_collect_if_due();
        return 0;
    }
    GC_clear_stack(NULL);
    bool is_open = work_if_due();
    if (atomic_load(&collector.owes_finalizers))
        collector_after_cycle();
    return is_open;
}

void incremental_collect_if_due_quietly(void)
{
    if (GC_is_incremental_mode())
        work_if_due();
    else
        collector_collect_if_due_quietly();
}
