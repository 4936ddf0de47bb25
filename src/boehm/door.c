#include "boehm/door.h"

#include "api/calls.h"
#include "api/engine.h"
#include "api/recorder.h"
#include "boehm/allocation.h"
#include "boehm/classes.h"
#include "boehm/environment.h"
#include "boehm/finalization.h"
#include "boehm/free.h"
#include "boehm/leaks.h"
#include "boehm/messages.h"
#include "boehm/notifications.h"
#include "boehm/pthreads.h"
#include "heap/quota.h"
#include "observe/live.h"
#include "os/loader_lock.h"
#include "os/output.h"
#include "os/tls.h"
#include "policy/optavgpause.h"
#include "policy/sizing.h"
#include "policy/sticky.h"
#include "trace/roots.h"

#include <errno.h>
#include <unistd.h>

/* What shells use for a wrong command line. */
enum {
    BAD_OPTIONS_STATUS = 2
};

struct door door;

void door_refresh(void)
{
    collector.disabled = GC_dont_gc != 0;
    collector.extra_attempts = GC_max_retries;
    sizing_rules.space_divisor = GC_free_space_divisor;
    sizing_rules.frugal = GC_dont_expand != 0;
    roots.scan_static_data = !GC_no_dls;
    mark_rules.interior_pointers = GC_all_interior_pointers != 0;
    /* Boehm runs mark procedures on one thread until the program says that it has several. */
    mark_rules.single_marker = door.has_procedures && !door.threads_enabled;
    if (heap_settings.padding_bytes != mark_rules.interior_pointers)
        allocation_set_padding(mark_rules.interior_pointers);
    leaks_refresh();
}

static void push_client_roots(struct marker *marker)
{
    pthreads_push_results(marker);
    if (GC_push_other_roots)
        GC_push_other_roots();
}

static void after_cycle(void)
{
    free_postponed();
    finalization_after_cycle();
}

static void add_standard_kinds(void)
{
    kind_add((struct kind){0});
    kind_add((struct kind){.layout_adds_size = true});
    kind_add((struct kind){.layout_adds_size = true, .uncollectable = true});
    kind_add((struct kind){.uncollectable = true});
}

static void attach_first_thread(void)
{
    struct mutator *self = mutator_attach();
    if (!self)
        os_fatal("cannot start: out of memory");
    self->registered = true;
    if (!GC_stackbottom)
        GC_stackbottom = self->stack_end;
    self->announced_stack_end = &GC_stackbottom;
}

static const struct policy *refuse_policy(lgc_error *error, const char *name, const char *need)
{
    refuse_call(error,
                "policy \"%s\" is not available to a program that uses Boehm's interface, which has no write "
                "barrier: it must %s; try optavgpause or gencon",
                name, need);
    return NULL;
}

static const struct policy *choose_policy(lgc_error *error)
{
    switch (engine.options.policy) {
    case POLICY_DEFAULT:
        return incremental_is_wanted() ? &optavgpause_policy : &optthruput_policy;
    case POLICY_NOGC:
        return &nogc_policy;
    case POLICY_OPTAVGPAUSE:
        return &optavgpause_policy;
    case POLICY_GENCON:
        return &sticky_policy;
    case POLICY_BALANCED:
        return refuse_policy(error, "balanced", "know every reference into a region, and move its objects");
    case POLICY_METRONOME:
        return refuse_policy(error, "metronome", "see each reference before it is overwritten");
    default:
        return &optthruput_policy;
    }
}

/* Exit handlers could call a collector that does not exist, so a refusal does not run them. */
static void start_engine(void)
{
    /* Static, because the first call may come on a small stack. */
    static lgc_error error;
    if (engine_parse_options(&engine.options, NULL, NULL, &error)) {
        const struct policy *policy = choose_policy(&error);
        struct space_needs needs = {.executable = door.executable_heap, .ages = policy == &sticky_policy};
        if (policy && engine_start(policy, needs, &error))
            return;
    }
    os_print(OS_STANDARD_ERROR, "lucidgc: %s\n", error.message);
    os_exit_now(BAD_OPTIONS_STATUS);
}

static void start_policy(void)
{
    const struct options *options = &engine.options;
    if (collector.policy == &optavgpause_policy)
        optavgpause_start();
    else if (collector.policy == &sticky_policy)
        sticky_start((struct sticky_rules){options->min_nursery_bytes ?: options->nursery_bytes,
                                           options->max_nursery_bytes ?: options->nursery_bytes,
                                           options->concurrent_mark != SWITCH_OFF});
}

static void start(void)
{
    os_set_fatal_reporter(messages_report_fatal);
    environment_read();
    add_standard_kinds();
    notifications_start();
    classes_start();
    os_loader_lock_find();
    start_engine();
    GC_least_plausible_heap_addr = space.base;
    GC_greatest_plausible_heap_addr = space.base + space.largest_bytes;
    free_detours.checks = collector.verify || heap_settings.poison;
    collector.refresh = door_refresh;
    collector.run_finalizers = after_cycle;
    roots.push_client_roots = push_client_roots;
    range_set_add(&roots.excluded, GC_arrays, GC_arrays + sizeof GC_arrays);
    range_set_add(&roots.excluded, (char *)&engine, (char *)(&engine + 1));
    range_set_add(&roots.excluded, (char *)&live_figures, (char *)(&live_figures + 1));
    allocation_set_padding(GC_all_interior_pointers != 0);
    door_refresh();
    /* Boehm collects its empty heap here, and programs count on the number. */
    GC_gc_no += !GC_dont_precollect && !GC_dont_gc;
    attach_first_thread();
    start_policy();
    __atomic_store_n(&door.started, true, __ATOMIC_RELEASE);
    environment_apply();
    recorder_begin("boehm");
}

void GC_init(void)
{
    if (__atomic_load_n(&door.started, __ATOMIC_ACQUIRE))
        return;
    int saved_errno = errno;
    /* Without the collector lock, because it takes the loader's. */
    os_tls_init();
    collector_lock();
    /* A callback may come back here while the start is under way. */
    if (!kinds.count)
        start();
    collector_unlock();
    errno = saved_errno;
}

int GC_is_init_called(void)
{
    return __atomic_load_n(&door.started, __ATOMIC_ACQUIRE) && !door.shut_down;
}

/* Threads may still use the heap, and the process's end gives everything back. */
void GC_deinit(void)
{
    door.shut_down = door.started;
}

struct mutator *door_attach(void)
{
    door_start();
    return current_mutator ? current_mutator : mutator_attach();
}

struct mutator *door_attach_or_abort(void)
{
    struct mutator *self = door_attach();
    if (!self)
        os_fatal("out of memory while attaching a thread");
    return self;
}

void GC_atfork_prepare(void)
{
    engine_before_fork();
}

void GC_atfork_parent(void)
{
    engine_after_fork_in_parent();
}

void GC_atfork_child(void)
{
    engine_after_fork_in_child();
}
