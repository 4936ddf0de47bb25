#include "observe/reachable.h"

#include "os/cpu.h"
#include "os/modules.h"
#include "policy/collector.h"
#include "trace/roots.h"
#include "trace/world.h"

#include <errno.h>

/* A program does not expect its exit to wait for threads that stop only of their own accord. */
#define EXIT_STOP_PATIENCE_NS (2 * NS_PER_S)

struct inspection {
    struct survey *survey;
    bool may_be_exiting;
    void (*body)(struct survey *survey);
    int error;
};

static void inspect_and_resume(struct inspection *inspection)
{
    if (survey_take(inspection->survey, inspection->may_be_exiting))
        inspection->body(inspection->survey);
    else
        inspection->error = ENOMEM;
    survey_end(inspection->survey);
    world_resume();
}

static void inspect_frozen(void *inspection)
{
    atomic_store(&collector.awaits_loader, false);
    roots_choose_segments();
    world_stop();
    inspect_and_resume(inspection);
}

/* Frames from here down are not roots. */
static void *inspect(void *context, char *stack_pointer)
{
    struct inspection *inspection = context;
    if (current_mutator && !mutator_is_blocked(current_mutator))
        mutator_set_position(current_mutator, stack_pointer);
    if (!world.cooperative) {
        atomic_store(&collector.awaits_loader, true);
        os_with_modules_frozen(inspect_frozen, inspection);
    } else if (inspection->may_be_exiting && !world_stops_within(EXIT_STOP_PATIENCE_NS)) {
        inspection->error = ETIMEDOUT;
    } else {
        world_stop();
        inspect_and_resume(inspection);
    }
    return NULL;
}

int reachable_inspect(struct survey *survey, bool may_be_exiting, void (*body)(struct survey *survey))
{
    if (collector.busy || world.stop_depth)
        return EBUSY;
    /* A signal handler may have interrupted a change to the tables of roots or finalizers. */
    if (world.is_exiting && collector_lock_depth > 1 && !events_are_being_told())
        return EDEADLK;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    collector_refresh();
    collector.busy = true;
    struct inspection inspection = {survey, may_be_exiting, body, 0};
    cpu_with_registers_on_stack(inspect, &inspection);
    collector.busy = false;
    pthread_setcancelstate(cancel_state, NULL);
    return inspection.error;
}
