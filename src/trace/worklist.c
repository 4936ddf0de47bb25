#include "trace/worklist.h"

#include "os/buffer.h"
#include "os/cpu.h"
#include "os/lock.h"

#include <limits.h>
#include <string.h>

/* Work is offered every few microseconds; sleeping and waking costs tens of them. */
enum {
    SPINS_BEFORE_SLEEP = 400
};
enum {
    MOST_TAKEN_ENTRIES = MARK_STACK_ENTRIES / 4
};

struct worklist_demand worklist_demand;

/* Guarded by `lock`. */
static struct {
    struct lock lock;
    atomic_uint changes; /* what idle markers wait on */
    bool open;
    bool leader_sleeps;
    bool dismisses;
    unsigned busy;
    unsigned idle;
    unsigned sleeping; /* some of the idle */
    size_t count;      /* also read without the lock */
    void (*errand)(void);
    struct buffer entries;
} CACHE_ALIGNED list;

static void unlock(void)
{
    bool wanted = list.open && list.idle && !list.count;
    if (worklist_is_wanted() != wanted)
        atomic_store_explicit(&worklist_demand.wanted, wanted, memory_order_relaxed);
    lock_release(&list.lock);
}

/* Calls one more marker if there is work for it. */
static void unlock_and_announce(void)
{
    bool announce = list.open && list.count && list.idle;
    bool wake = announce && list.sleeping == list.idle;
    if (announce)
        atomic_fetch_add(&list.changes, 1);
    unlock();
    if (wake)
        os_wake(&list.changes, 1);
}

static bool give(const mark_entry *entries, size_t count)
{
    lock_acquire(&list.lock);
    bool fits = buffer_reserve(&list.entries, (list.count + count) * sizeof *entries);
    if (fits) {
        memcpy((mark_entry *)list.entries.data + list.count, entries, count * sizeof *entries);
        STORE_RELAXED(list.count, list.count + count);
    }
    unlock_and_announce();
    return fits;
}

void worklist_spill(struct marker *marker, void (*drop)(const mark_entry *entries, size_t count))
{
    size_t count = (size_t)(marker->top - marker->stack) / 2;
    if (!give(marker->stack, count)) {
        if (!drop)
            return;
        drop(marker->stack, count);
    }
    marker->top -= count;
    memmove(marker->stack, marker->stack + count, (size_t)(marker->top - marker->stack) * sizeof(mark_entry));
}

static void take_share(struct marker *marker)
{
    size_t count = min_size((list.count + list.idle) / (list.idle + 1), MOST_TAKEN_ENTRIES);
    STORE_RELAXED(list.count, list.count - count);
    memcpy(marker->stack, (mark_entry *)list.entries.data + list.count, count * sizeof(mark_entry));
    marker->top = marker->stack + count;
}

static bool take_alone(struct marker *marker)
{
    if (worklist_is_empty())
        return false;
    lock_acquire(&list.lock);
    take_share(marker);
    unlock();
    return true;
}

bool worklist_give_all(const struct marker *marker)
{
    return marker->top == marker->stack || give(marker->stack, (size_t)(marker->top - marker->stack));
}

bool worklist_is_empty(void)
{
    return !LOAD_RELAXED(list.count);
}

bool worklist_take_half(struct marker *marker)
{
    if (worklist_is_empty())
        return false;
    lock_acquire(&list.lock);
    size_t count = min_size((list.count + 1) / 2, MOST_TAKEN_ENTRIES);
    STORE_RELAXED(list.count, list.count - count);
    memcpy(marker->stack, (mark_entry *)list.entries.data + list.count, count * sizeof(mark_entry));
    marker->top = marker->stack + count;
    unlock();
    return count != 0;
}

/* Lets helpers in. The list closes itself when no work is left anywhere. */
static void open_list(void)
{
    lock_acquire(&list.lock);
    list.open = true;
    list.busy = 1;
    unlock_and_announce();
}

static void run_errand(void)
{
    void (*errand)(void) = list.errand;
    list.errand = NULL;
    unlock();
    errand();
    lock_acquire(&list.lock);
}

/* Releases the lock while it waits. False if the time ran out. */
static bool wait_for_change(bool leader, uint64_t patience_ns)
{
    unsigned changes = atomic_load(&list.changes);
    bool in_time = true;
    if (!leader && list.errand) {
        run_errand();
        return true;
    }
    list.idle++;
    if (list.open) {
        unlock();
        for (int spin = 0; spin < SPINS_BEFORE_SLEEP && atomic_load(&list.changes) == changes; spin++)
            cpu_relax();
        lock_acquire(&list.lock);
    }
    if (atomic_load(&list.changes) == changes) {
        list.sleeping++;
        list.leader_sleeps |= leader;
        unlock();
        in_time = os_wait(&list.changes, changes, patience_ns);
        lock_acquire(&list.lock);
        list.leader_sleeps &= !leader;
        list.sleeping--;
    }
    list.idle--;
    return in_time;
}

static bool await(struct marker *marker, bool leader, bool was_busy, uint64_t patience_ns)
{
    lock_acquire(&list.lock);
    if (was_busy && !--list.busy && !list.count) {
        list.open = false;
        atomic_fetch_add(&list.changes, 1);
        if (list.leader_sleeps)
            os_wake(&list.changes, INT_MAX);
    }
    for (bool patient = true; !(list.open && list.count); patient = wait_for_change(leader, patience_ns)) {
        if (leader ? !list.open : !patient || list.dismisses) {
            list.dismisses = false;
            unlock();
            return false;
        }
    }
    take_share(marker);
    list.busy++;
    unlock_and_announce();
    return true;
}

bool worklist_drain_alone(struct marker *leader, bool (*drain)(struct marker *marker))
{
    do {
        if (!drain(leader))
            return false;
    } while (take_alone(leader));
    return true;
}

void worklist_drain_together(struct marker *leader, bool (*drain)(struct marker *marker))
{
    open_list();
    do
        drain(leader);
    while (await(leader, true, true, OS_FOREVER));
}

bool worklist_await_as_helper(struct marker *marker, bool was_busy, uint64_t patience_ns)
{
    return await(marker, false, was_busy, patience_ns);
}

void worklist_send_on_errand(void (*errand)(void))
{
    lock_acquire(&list.lock);
    list.errand = errand;
    atomic_fetch_add(&list.changes, 1);
    bool wakes = list.sleeping;
    unlock();
    if (wakes)
        os_wake(&list.changes, 1);
}

void worklist_dismiss_helper(bool dismiss)
{
    lock_acquire(&list.lock);
    list.dismisses = dismiss;
    atomic_fetch_add(&list.changes, 1);
    unlock();
    if (dismiss)
        os_wake(&list.changes, INT_MAX);
}

void worklist_clear(void)
{
    lock_acquire(&list.lock);
    STORE_RELAXED(list.count, 0);
    buffer_trim(&list.entries, 0);
    unlock();
}

void worklist_reset_after_fork(void)
{
    /* Whoever held the lock may have been moving the entries. */
    if (atomic_load(&list.lock.held))
        memset(&list, 0, sizeof list);
    lock_forget_waiters(&list.lock);
    list.idle = list.sleeping = 0;
}
