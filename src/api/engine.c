#include "api/engine.h"

#include "api/calls.h"
#include "api/recorder.h"
#include "heap/pools.h"
#include "observe/log.h"
#include "os/modules.h"
#include "policy/allocate.h"
#include "policy/forerunner.h"
#include "policy/pace.h"
#include "policy/sizing.h"
#include "trace/background.h"
#include "trace/bare_fork.h"
#include "trace/world.h"

#include <stdlib.h>

struct engine engine;

/* Guarded by the collector lock. */
static unsigned fork_depth;
static bool was_busy_before_fork;

bool engine_parse_options(struct options *options, const char *before, const char *after, lgc_error *error)
{
    /* Static, because the first call may come on a small stack. */
    static struct options_error fault;
    const char *texts[] = {before, secure_getenv("LUCIDGC_OPTIONS"), after};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (texts[i] && !options_parse(options, texts[i], &fault))
            return refuse_call(error, "%s", fault.message);
    return options_check(options, &fault) || refuse_call(error, "%s", fault.message);
}

void engine_apply_changeable_options(void)
{
    const struct options *options = &engine.options;
    if (options->gc_threads)
        collector.markers = options->gc_threads;
    collector.fixed_team = options->dynamic_threads == SWITCH_DEFAULT
                               ? collector.markers != 0
                               : options->dynamic_threads == SWITCH_OFF;
    collector.ignores_explicit_cycles = options->explicit_gc == SWITCH_OFF;
    collector.concurrent_threads = options->concurrent_threads;
    pace.wanted_ratio = options->gc_time_ratio;
    sizing_rules.user_max_bytes = options->max_heap_bytes;
    sizing_rules.soft_max_bytes = round_down(options->softmx_bytes, BLOCK_BYTES);
}

bool engine_open_log(const struct options *options, lgc_error *error)
{
    int fault = options->log_path[0] ? log_start(options->log_path) : 0;
    return !fault ||
           refuse_call(error, "cannot open the log \"%s\": %s", options->log_path, strerrordesc_np(fault));
}

static enum pool_layout pool_layout(void)
{
    if (engine.options.policy == POLICY_BALANCED)
        return POOLS_REGIONS;
    if (engine.options.policy == POLICY_METRONOME)
        return POOLS_HEAP;
    return collector.policy->scavenge ? POOLS_GENERATIONS : POOLS_TENURED;
}

static void apply_fixed_options(bool precise)
{
    const struct options *options = &engine.options;
    collector.verify = options->verify;
    collector.collect_every_bytes = options->collect_every_bytes;
    if (options->collect_every_bytes)
        heap_settings.window_bytes = min_size(heap_settings.window_bytes, options->collect_every_bytes);
    allocate_review_chores();
    heap_settings.poison = options->poison;
    large_area.keeps_free_blocks =
        collector.policy->collect &&
        (options->large_object_area == SWITCH_DEFAULT ? precise : options->large_object_area == SWITCH_ON);
    pools_init(pool_layout(), options->single_pool);
}

static bool make_initial_heap(lgc_error *error)
{
    const struct options *options = &engine.options;
    size_t bytes = options->initial_heap_bytes ?: options->min_heap_bytes;
    sizing_init();
    if (bytes && !sizing_raise_floor(min_size(bytes, sizing_max_bytes())))
        return refuse_call(error, "initial-heap is %zu MB, which the system refuses; try less", bytes / MIB);
    sizing_rules.later_floor_bytes = options->min_heap_bytes < bytes ? options->min_heap_bytes : 0;
    engine.initial_heap_bytes = max_size(sizing_rules.floor_bytes, heap_summary().capacity_bytes);
    return true;
}

bool engine_start(const struct policy *policy, struct space_needs needs, lgc_error *error)
{
    events_init();
    engine_apply_changeable_options();
    if (!space.base && !(space_init(needs) && collector_init()))
        os_fatal("cannot start: the system has no addresses left for a heap");
    if (!engine_open_log(&engine.options, error))
        return false;
    heap.ring_at_bytes = SIZE_MAX;
    if (!recorder_open(error) || !make_initial_heap(error)) {
        recorder_close();
        log_stop();
        return false;
    }
    collector.policy = policy;
    if (policy == &optthruput_policy)
        forerunner_open();
    apply_fixed_options(needs.precise);
    size_classes_init();
    mutators_init();
    world_init();
    if (pthread_atfork(engine_before_fork, engine_after_fork_in_parent, engine_after_fork_in_child) != 0)
        os_fatal("cannot start: no memory to prepare for fork");
    return true;
}

void engine_before_fork(void)
{
    collector_lock();
    if (fork_depth++)
        return;
    /* Other handlers may allocate, but threads that wait for the heap lock cannot be stopped. */
    was_busy_before_fork = collector.busy;
    collector.busy = true;
    background_hold();
    background_await_hold();
    mutators_before_fork();
}

static void after_fork(bool in_child)
{
    if (!collector_lock_depth || !fork_depth)
        return;
    if (!--fork_depth) {
        collector.busy = was_busy_before_fork;
        if (in_child) {
            os_modules_after_fork_in_child();
            bare_fork_rule_out();
        }
        mutators_after_fork(in_child);
        background_release();
        if (in_child)
            recorder_after_fork_in_child();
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
