#include "trace/slices.h"

#include "heap/heap.h"
#include "os/clock.h"
#include "trace/background.h"
#include "trace/mark_stack.h"
#include "trace/rescan.h"
#include "trace/worklist.h"

enum {
    /* A turn of the marking loop can be a single object, which costs no more than reading the clock. */
    TURNS_BETWEEN_CLOCKS = 4
};

static atomic_bool is_open;
static atomic_uint running_slices;
static THREAD_LOCAL uint64_t slice_end_ns;

/* A free run of the large-object area has a frontier, which a marker could take for that of a new span. */
static void dissolve_free_runs(void)
{
    heap_lock();
    large_area_surrender(SIZE_MAX);
    heap_unlock();
}

void slices_open(void)
{
    dissolve_free_runs();
    mark_rules.is_concurrent = true;
    atomic_store(&is_open, true);
}

void slices_close(void)
{
    mark_rules.is_concurrent = false;
    atomic_store(&is_open, false);
}

bool slices_are_open(void)
{
    return atomic_load_explicit(&is_open, memory_order_relaxed);
}

void slices_exclude(void)
{
    background_hold();
    background_await_hold();
}

void slices_admit(void)
{
    if (slices_are_open() && large_area.first_run)
        dissolve_free_runs();
    background_release();
}

static int is_late(void)
{
    return current_marker->steps % TURNS_BETWEEN_CLOCKS == TURNS_BETWEEN_CLOCKS - 1 &&
           os_now_ns() >= slice_end_ns;
}

static bool find_work(struct marker *marker)
{
    return marker->top > marker->stack || worklist_take_half(marker) || rescan_push_some(marker);
}

bool slices_mark(struct marker *marker, uint64_t end_ns)
{
    struct marker *outer_marker = current_marker;
    bool has_worked = false;
    atomic_fetch_add(&running_slices, 1);
    current_marker = marker;
    slice_end_ns = end_ns;
    marker->should_abandon = is_late;
    marker->steps = 0;
    marker_settle(marker);
    while (find_work(marker)) {
        has_worked = true;
        if (!marker_drain(marker))
            break;
    }
    mark_stack_give_all(marker);
    marker->should_abandon = NULL;
    current_marker = outer_marker;
    atomic_fetch_sub(&running_slices, 1);
    return has_worked;
}

void slices_reset_after_fork(void)
{
    atomic_store(&running_slices, 0);
}

bool slices_are_done(void)
{
    return !atomic_load(&running_slices) && worklist_is_empty() && !rescan_is_pending();
}
