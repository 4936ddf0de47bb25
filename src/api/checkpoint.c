/* Preparing for the process to be saved, and taking up its new surroundings afterwards. */
#include "api/control.h"
#include "api/management.h"
#include "api/recorder.h"
#include "observe/log.h"
#include "policy/fallback.h"
#include "policy/headroom.h"
#include "policy/overlap.h"
#include "policy/sizing.h"
#include "trace/background.h"
#include "trace/helpers.h"

/* Takes the collector lock, unless the call is refused. */
static bool begin(const char *function, bool needs_checkpoint, lgc_error *error)
{
    management_lock(function);
    const char *obstacle = NULL;
    if (events_are_being_told() || world.stop_depth)
        obstacle = "it cannot be called from a hook, or with the world stopped";
    else if (needs_checkpoint && !collector.markers_at_checkpoint)
        obstacle = "there is no checkpoint to restore from; call lgc_checkpoint first";
    if (!obstacle)
        return true;
    collector_unlock();
    return refuse_call(error, "%s: %s", function, obstacle);
}

bool lgc_checkpoint(lgc_error *error)
{
    if (!begin(__func__, false, error))
        return false;
    management_collect((struct cycle_order){.cause = CAUSE_CHECKPOINT});
    collector.markers_at_checkpoint =
        (unsigned)min_size(engine.options.checkpoint_threads ?: 1, collector_marker_limit());
    helpers_dismiss(collector.markers_at_checkpoint - 1);
    background_dismiss();
    fallback_begin_checkpoint();
    log_stop();
    recorder_stop_files();
    control_dismiss_thread();
    collector_unlock();
    if (!collector_lock_depth)
        control_await_dismissed_thread();
    return true;
}

/* Too large for a fiber's stack. */
struct restore {
    struct options wanted;
    struct options scratch;
};

static const char *fixed_option_that_differs(const struct options *options, struct options *allowed)
{
    *allowed = engine.options;
    allowed->max_heap_bytes = options->max_heap_bytes;
    allowed->softmx_bytes = options->softmx_bytes;
    allowed->gc_threads = options->gc_threads;
    allowed->concurrent_threads = options->concurrent_threads;
    allowed->dynamic_threads = options->dynamic_threads;
    allowed->checkpoint_threads = options->checkpoint_threads;
    allowed->explicit_gc = options->explicit_gc;
    allowed->gc_time_ratio = options->gc_time_ratio;
    memcpy(allowed->log_path, options->log_path, sizeof allowed->log_path);
    options_copy_recording(allowed, options);
    return options_first_difference(allowed, options);
}

static bool read_new_options(struct restore *restore, const char *text, lgc_error *error)
{
    struct options *options = &restore->wanted;
    *options = engine.options;
    if (!engine_parse_options(options, NULL, text, error))
        return false;
    const char *key = fixed_option_that_differs(options, &restore->scratch);
    if (key)
        return refuse_call(error, "%s cannot change at a restore; leave it as it was at the start", key);
    size_t needed_bytes = (block_counts.used - large_area.free_blocks + block_counts.held_back) * BLOCK_BYTES;
    if (options->max_heap_bytes && options->max_heap_bytes < needed_bytes)
        return refuse_call(error, "max-heap is %zu KB, but the heap already needs %zu KB; raise it",
                           options->max_heap_bytes / KIB, needed_bytes / KIB);
    return true;
}

static void take_up_surroundings(void)
{
    engine_apply_changeable_options();
    collector_forget_cpu_count();
    door_review_settings();
    headroom_review_now(heap_summary().capacity_bytes);
    sizing_apply_soft_max();
    /* A program that has run on since the checkpoint has a nursery and garbage to suit the old limits. */
    if (collector.policy->collect && heap_summary().capacity_bytes > sizing_soft_max_bytes())
        management_collect((struct cycle_order){.cause = CAUSE_CHECKPOINT});
    collector.markers_at_checkpoint = 0;
    fallback_end_checkpoint();
    background_resize(overlap_thread_limit());
    helpers_dismiss(collector_marker_limit() - 1);
    if (collector.policy->collect)
        helpers_start(collector_marker_limit() - 1);
}

/* The files describe the collector, and so go by the options in force. */
static bool open_files(struct restore *restore, lgc_error *error)
{
    const struct options *options = &restore->wanted;
    restore->scratch = engine.options;
    engine.options = *options;
    if (engine_open_log(options, error) && recorder_start_files(options, false, error))
        return true;
    log_stop();
    engine.options = restore->scratch;
    return false;
}

bool lgc_restore(const char *text, lgc_error *error)
{
    if (!begin(__func__, true, error))
        return false;
    struct restore *restore = os_map(sizeof *restore);
    bool restored = restore ? read_new_options(restore, text, error) && open_files(restore, error)
                            : refuse_call(error, "%s: out of memory", __func__);
    if (restore)
        os_unmap(restore, sizeof *restore);
    if (restored) {
        take_up_surroundings();
        recorder_review();
        events_emit((struct event){.type = EVENT_REINITIALIZED});
    }
    collector_unlock();
    return restored;
}
