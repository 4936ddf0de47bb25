/* The recorder as the program steers it. */
#include "api/management.h"
#include "api/recorder.h"
#include "observe/live.h"

#include <stdio.h>
#include <string.h>

static bool is_output(lgc_output output)
{
    return (unsigned)output < OUTPUT_COUNT;
}

/* Takes the collector lock, unless the call is refused. */
static bool begin(const char *function, lgc_output output, lgc_error *error)
{
    if (!is_output(output))
        return refuse_call(error, "%s: there is no output of kind %d", function, output);
    management_lock(function);
    if (!events_are_being_told() && !collector.busy)
        return true;
    collector_unlock();
    return refuse_call(error, "%s: it cannot be called from a hook, or during a cycle", function);
}

static bool end(bool result)
{
    live_publish();
    collector_unlock();
    return result;
}

bool lgc_start_output(lgc_output output, const char *name, lgc_error *error)
{
    if (!name || !name[0])
        return refuse_call(error, "%s needs a file name", __func__);
    if (!begin(__func__, output, error))
        return false;
    struct output_orders orders = {.is_explicit = true};
    orders.names[output] = name;
    return end(recorder_start(&orders, error));
}

bool lgc_stop_output(lgc_output output, lgc_error *error)
{
    if (!begin(__func__, output, error))
        return false;
    recorder_stop_file(output);
    return end(true);
}

struct change {
    struct options given;
    struct options before;
};

static bool apply_options(struct change *change, const char *text, lgc_error *error)
{
    struct options_error fault;
    if (!options_parse(&change->given, text ?: "", &fault))
        return refuse_call(error, "%s", fault.message);
    options_copy_recording(&change->before, &change->given);
    const char *key = options_first_difference(&change->before, &change->given);
    if (key)
        return refuse_call(error, "%s is not an option of the recorder, and cannot be set here", key);
    change->before = engine.options;
    options_parse(&engine.options, text ?: "", &fault);
    bool is_applied = recorder_start_files(&change->given, true, error);
    if (!is_applied)
        engine.options = change->before;
    recorder_review();
    return is_applied;
}

bool lgc_set_recording_options(const char *text, lgc_error *error)
{
    if (!begin(__func__, LGC_OUTPUT_JFR, error))
        return false;
    /* Too large for a fiber's stack. */
    struct change *change = os_map(sizeof *change);
    if (!change)
        return end(refuse_call(error, "%s: out of memory", __func__));
    bool is_applied = apply_options(change, text, error);
    os_unmap(change, sizeof *change);
    return end(is_applied);
}

size_t lgc_output_path(lgc_output output, char *path, size_t capacity)
{
    MANAGEMENT_LOCK();
    int length = snprintf(path, capacity, "%s", (is_output(output) ? outputs_path(output) : NULL) ?: "");
    collector_unlock();
    return (size_t)length;
}

uint64_t lgc_now_ns(void)
{
    door_require_start(__func__);
    return events_now_ns();
}

static void mark(const char *function, const char *name, const char *text, uint64_t start_ns)
{
    door_require_start(function);
    REQUIRE_IN(function, name, "the name is NULL");
    if (!outputs_has(LGC_OUTPUT_JFR) || !collector_lock_unless_stuck())
        return;
    uint64_t now_ns = events_now_ns();
    events_emit((struct event){.type = EVENT_MARK,
                               .time_ns = now_ns,
                               .duration_ns = excess(now_ns, start_ns),
                               .mark = {name, text}});
    collector_unlock();
}

void lgc_mark(const char *name, const char *text)
{
    mark(__func__, name, text, UINT64_MAX);
}

void lgc_mark_span(const char *name, const char *text, uint64_t start_ns)
{
    mark(__func__, name, text, start_ns);
}
