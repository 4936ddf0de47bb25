#include "trace/stacks.h"

#include "os/fake_stack.h"
#include "os/modules.h"
#include "os/tls.h"
#include "trace/mutator.h"
#include "trace/roots.h"

static void scan(const char *start, const char *end, void *marker)
{
    marker_scan_stack(marker, start, end);
}

struct stack_walk {
    struct marker *marker;
    const struct mutator *mutator;
};

static void scan_frames(const char *start, const char *end, void *context)
{
    const struct stack_walk *walk = context;
    scan(start, end, walk->marker);
    os_visit_fake_frames(walk->mutator->fake_stack, start, end, scan, walk->marker);
}

/* For a thread that has left its own stack at an unknown depth. */
static void scan_own_stack_below(struct stack_walk *walk, const char *end)
{
    os_visit_touched(os_stack_lowest(&walk->mutator->thread), end, scan_frames, walk);
}

READS_CONSERVATIVELY bool stacks_hold_a_fiber(const char *start, const char *end)
{
    uintptr_t sign = os_fiber_return_address();
    for (const uintptr_t *word = (const uintptr_t *)round_up((uintptr_t)start, sizeof sign);
         (const char *)(word + 1) <= end; word++)
        if (*word == sign)
            return true;
    return false;
}

/* The cold end of a stack that nobody has announced, or failing that of the memory around it. */
static const char *guess_stack_end(const char *pointer)
{
    const char *cell = cell_around(pointer);
    if (cell)
        return cell + span_of(cell)->cell_bytes;
    const char *start;
    const char *end = roots_registered_end(pointer);
    if (!end)
        os_mapping_around(pointer, &start, &end);
    return end;
}

/* The end of the stack that the program says the thread is on, unless that is its own. */
static const char *announced_fiber_end(struct mutator *mutator)
{
    const char *end = *mutator->announced_stack_end;
    return end && !os_stack_contains(&mutator->thread, end) ? end : NULL;
}

static void scan_interrupted_fiber(struct stack_walk *walk, const char *end)
{
    const char *start = cell_around(end - 1);
    const char *mapping_end;
    if (os_readable_end(end - 1, end) != end)
        return;
    if (!start)
        os_mapping_around(end - 1, &start, &mapping_end);
    os_visit_touched(start, end, scan_frames, walk);
}

static const char *alternate_stack_end(struct mutator *mutator)
{
    const char *pointer = mutator->position.pointer;
    if (mutator->position.alternate_end != OS_UNKNOWN_END)
        return mutator->position.alternate_end;
    bool is_on_own_stack = os_stack_contains(&mutator->thread, pointer);
    return os_search_alternate_stack_end(pointer, is_on_own_stack ? mutator->thread.stack_high
                                                                  : guess_stack_end(pointer));
}

void stacks_scan_thread(struct marker *marker, struct mutator *mutator)
{
    struct stack_walk walk = {marker, mutator};
    const char *pointer = mutator->position.pointer;
    const char *own_end = mutator->thread.stack_high;
    const char *alternate_end = alternate_stack_end(mutator);
    if (alternate_end) {
        scan_frames(pointer, alternate_end, &walk);
        scan_own_stack_below(&walk, own_end);
        const char *fiber_end = announced_fiber_end(mutator);
        const char *interrupted = os_interrupted_stack(pointer, alternate_end);
        if (fiber_end)
            scan_interrupted_fiber(&walk, fiber_end);
        else if (interrupted && !os_stack_contains(&mutator->thread, interrupted))
            scan_frames(interrupted, guess_stack_end(interrupted), &walk);
        return;
    }
    if (os_stack_contains(&mutator->thread, pointer)) {
        scan_frames(pointer, own_end, &walk);
        /* A fiber's stack may be a local array, and then there are live frames below it. */
        if (stacks_hold_a_fiber(pointer, own_end))
            scan_own_stack_below(&walk, pointer);
        return;
    }
    /* A program that announces its switches also answers for the stacks that it parks. */
    const char *fiber_end = announced_fiber_end(mutator);
    if (fiber_end > pointer && os_readable_end(pointer, fiber_end) == fiber_end) {
        scan_frames(pointer, fiber_end, &walk);
        return;
    }
    scan_frames(pointer, guess_stack_end(pointer), &walk);
    scan_own_stack_below(&walk, own_end);
}

static void scan_module_tls(size_t module_id, size_t bytes, void *marker)
{
    FOR_EACH_MUTATOR (mutator)
        os_visit_dynamic_tls(&mutator->thread, module_id, bytes, scan, marker);
}

void stacks_scan(struct marker *marker)
{
    FOR_EACH_MUTATOR (mutator) {
        stacks_scan_thread(marker, mutator);
        os_visit_static_tls(&mutator->thread, scan, marker);
    }
    os_visit_tls_modules(scan_module_tls, marker);
}

struct local_walk {
    const struct os_thread *thread;
    range_visitor visit;
    void *context;
};

static void visit_module_tls(size_t module_id, size_t bytes, void *context)
{
    const struct local_walk *walk = context;
    os_visit_dynamic_tls(walk->thread, module_id, bytes, walk->visit, walk->context);
}

void stacks_visit_thread_locals(const struct mutator *mutator, range_visitor visit, void *context)
{
    os_visit_static_tls(&mutator->thread, visit, context);
    os_visit_tls_modules(visit_module_tls, &(struct local_walk){&mutator->thread, visit, context});
}
