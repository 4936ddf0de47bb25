#include "api/engine.h"

#include "observe/log.h"
#include "options/options.h"
#include "os/output.h"
#include "os/tls.h"
#include "policy/collector.h"
#include "policy/sizing.h"
#include "trace/helpers.h"
#include "trace/world.h"

#include <stdlib.h>
#include <unistd.h>

/* What shells use for a wrong command line. */
enum {
    BAD_OPTIONS_STATUS = 2
};

/* Guarded by the collector lock. */
static unsigned fork_depth;
static bool was_busy_before_fork;

/* Exit handlers could call a collector that does not exist. */
#define REFUSE_TO_START(...)                                                                                 \
    do {                                                                                                     \
        os_print(OS_STANDARD_ERROR, "lucidgc: " __VA_ARGS__);                                                \
        _exit(BAD_OPTIONS_STATUS);                                                                           \
    } while (0)

/* Static, because the first call may come on a small stack. */
static const struct options *read_options(void)
{
    static struct options options;
    static struct options_error error;
    const char *text = secure_getenv("LUCIDGC_OPTIONS");
    if (text && !(options_parse(&options, text, &error) && options_check(&options, &error)))
        REFUSE_TO_START("%s\n", error.message);
    return &options;
}

static void apply_options(const struct options *options)
{
    if (options->policy == POLICY_NOGC)
        collector.policy = &nogc_policy;
    if (options->gc_threads)
        collector.markers = options->gc_threads;
    collector.verify = options->verify;
    collector.collect_every_bytes = options->collect_every_bytes;
    if (options->collect_every_bytes)
        heap_settings.window_bytes = min_size(heap_settings.window_bytes, options->collect_every_bytes);
    heap_settings.poison = options->poison;
    sizing_rules.user_max_bytes = options->max_heap_bytes;
    sizing_rules.soft_max_bytes = options->softmx_bytes;
    int error = options->log_path[0] ? log_start(options->log_path) : 0;
    if (error)
        REFUSE_TO_START("cannot open the log \"%s\": %s\n", options->log_path, strerrordesc_np(error));
}

void engine_prepare(void)
{
    os_tls_init();
}

void engine_start(bool executable_heap)
{
    const struct options *options = read_options();
    events_init();
    apply_options(options);
    size_classes_init();
    if (!space_init(executable_heap) || !collector_init())
        os_fatal("cannot start: the system has no addresses left for a heap");
    mutators_init();
    world_init();
    sizing_init();
    if (options->initial_heap_bytes &&
        !sizing_raise_floor(min_size(options->initial_heap_bytes, sizing_max_bytes())))
        REFUSE_TO_START("initial-heap is %zu MB, which the system refuses; try less\n",
                        options->initial_heap_bytes / MIB);
    if (pthread_atfork(engine_before_fork, engine_after_fork_in_parent, engine_after_fork_in_child) != 0)
        os_fatal("cannot start: no memory to prepare for fork");
}

void engine_before_fork(void)
{
    collector_lock();
    if (fork_depth++)
        return;
    /* Other handlers may allocate, but threads that wait for the heap lock cannot be stopped. */
    was_busy_before_fork = collector.busy;
    collector.busy = true;
    mutators_before_fork();
}

static void after_fork(bool in_child)
{
    if (!collector_lock_depth || !fork_depth)
        return;
    if (!--fork_depth) {
        collector.busy = was_busy_before_fork;
        if (in_child)
            helpers_reset_after_fork();
        mutators_after_fork(in_child);
    }
    collector_unlock();
}

void engine_after_fork_in_parent(void)
{
    after_fork(false);
}

void engine_after_fork_in_child(void)
{
    after_fork(true);
}
