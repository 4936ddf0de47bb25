#include "observe/outputs.h"

#include "observe/output.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/output.h"
#include "os/run.h"
#include "os/thread.h"

#include <errno.h>

/* The increments of a concurrent cycle may be thousands a second, so they are written together. */
#define INCREMENT_BATCH_NS (200 * NS_PER_MS)

enum output_state {
    OUTPUT_OPEN,
    OUTPUT_INTRODUCED,
    OUTPUT_INHERITED, /* from the parent: it has a name and nothing else */
};

static struct {
    struct listener listener;
    const struct options *options;
    void (*describe)(struct description *description);
    bool may_introduce;
    volatile bool is_busy;
    pid_t process_id;
    uint64_t increments_due_ns;
    struct os_run run;
    struct output *of[OUTPUT_COUNT];
    enum output_state states[OUTPUT_COUNT];
} outputs;

static const struct output_format *format_of(lgc_output which)
{
    static const struct output_format *const formats[OUTPUT_COUNT] = {
        &jfr_format, &verbose_gc_format, &tgc_format, &pprof_format, &dump_format};
    return formats[which];
}

void outputs_init(const struct options *options, void (*describe)(struct description *description))
{
    outputs.options = options;
    outputs.describe = describe;
}

void output_describe(struct output *output)
{
    outputs.describe(&output->description);
}

int output_try_text(struct os_file *file, struct bytes *text)
{
    int error = text->has_failed ? ENOMEM : os_file_append(file, text->memory.data, text->count);
    bytes_clear(text);
    return error;
}

void output_write_text(struct os_file *file, struct bytes *text)
{
    int error = text->count && os_file_review(file) ? output_try_text(file, text) : 0;
    if (error)
        os_file_warn(file, strerrordesc_np(error), "events are lost for as long as that lasts");
    bytes_clear(text);
}

static const struct os_run *this_run(void)
{
    if (!outputs.run.label[0])
        outputs.run = os_run_find("LUCIDGC_OPTIONS");
    return &outputs.run;
}

bool outputs_run_is_under_way(void)
{
    return this_run()->is_under_way;
}

static int claim_a_name(lgc_output which, struct output *output, const char *keep_if)
{
    int error = EBUSY;
    for (unsigned tried = output->naming.alternative; error == EBUSY && tried < MOST_NAMES_TRIED; tried++) {
        output->naming.alternative = tried;
        error = file_name_expand(output->name, output->naming, output->file.path)
                    ? os_file_claim(&output->file, format_of(which)->use, keep_if)
                    : ENAMETOOLONG;
    }
    return error;
}

static void discard(lgc_output which, struct output *output, bool is_own)
{
    format_of(which)->release(output, is_own);
    os_file_close(&output->file);
    os_unmap(output, format_of(which)->bytes);
}

/* NULL if memory has run out. It has not been opened. */
static struct output *make(lgc_output which, size_t limit_bytes)
{
    struct output *output = os_map(format_of(which)->bytes);
    if (!output)
        return NULL;
    output->options = outputs.options;
    output->label = this_run()->label;
    output->limit_bytes = limit_bytes ?: outputs.options->jfr_max_bytes ?: DEFAULT_JFR_LIMIT_BYTES;
    output->naming.process_id = os_process_id();
    return output;
}

static int open_file(lgc_output which, struct output *output, bool is_explicit)
{
    const struct options *options = output->options;
    output->naming.sequence = which == LGC_OUTPUT_VERBOSE_GC &&
                              (options->verbose_gc_files || options->verbose_gc_cycles) &&
                              !os_file_is_stream(output->name);
    return claim_a_name(which, output, is_explicit ? NULL : output->label) ?: format_of(which)->open(output);
}

static void introduce(lgc_output which)
{
    if (!outputs.may_introduce || !outputs.of[which] || outputs.states[which] != OUTPUT_OPEN)
        return;
    outputs.states[which] = OUTPUT_INTRODUCED;
    output_describe(outputs.of[which]);
    format_of(which)->introduce(outputs.of[which]);
}

void outputs_introduce(void)
{
    outputs.may_introduce = true;
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++)
        introduce(which);
}

void outputs_leave_to_parent(void)
{
    outputs.process_id = os_process_id();
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        struct output *parents = outputs.of[which];
        if (!parents || outputs.states[which] == OUTPUT_INHERITED)
            continue;
        struct output *own = outputs.of[which] = make(which, parents->limit_bytes);
        outputs.states[which] = OUTPUT_INHERITED;
        if (own)
            stpcpy(own->name, parents->name);
        discard(which, parents, false);
    }
}

/* Not every way of making a process runs the handlers of fork. */
static void notice_fork(void)
{
    if (outputs.process_id != os_process_id())
        outputs_leave_to_parent();
}

static void start_inherited(lgc_output which)
{
    struct output *output = outputs.of[which];
    /* A name with the process ID in it is its own as it stands. Any other is the parent's. */
    bool is_parents = !file_name_has_process(output->name) && !os_file_is_stream(output->name);
    output->naming = (struct file_naming){os_process_id(), 0, is_parents};
    outputs.states[which] = OUTPUT_OPEN;
    int error = open_file(which, output, false);
    if (error) {
        os_file_warn(&output->file, strerrordesc_np(error), "this process goes on without it");
        outputs_stop(which);
    }
    introduce(which);
}

static bool is_time_to_write(const struct event *event)
{
    const struct cycle_record *cycle = event->cycle;
    if (!cycle)
        return event->type != EVENT_THREAD_STOPPED && event->type != EVENT_THREAD_RESUMED;
    if (event->type != EVENT_PAUSE_END || !cycle->is_concurrent)
        return event->type == EVENT_CYCLE_END;
    /* The cycle's end follows at once. */
    if (cycle->pause_kind >= PAUSE_FINAL && !cycle->is_sweeping)
        return false;
    if (cycle->pause_kind == PAUSE_INCREMENT && event->time_ns < outputs.increments_due_ns)
        return false;
    outputs.increments_due_ns = event->time_ns + INCREMENT_BATCH_NS;
    return true;
}

static void tell(lgc_output which, const struct event *event, bool is_time)
{
    struct output *output = outputs.of[which];
    if ((event->type == EVENT_CYCLE_START || event->type == EVENT_CYCLE_END) && !event->cycle->is_concurrent)
        output->is_in_whole_cycle = event->type == EVENT_CYCLE_START;
    else if (event->type == EVENT_PAUSE_START || event->type == EVENT_PAUSE_END)
        output->is_in_pause = event->type == EVENT_PAUSE_START;
    output->holds_back = !is_time || output->is_in_whole_cycle || output->is_in_pause;
    outputs.is_busy = true;
    format_of(which)->notify(output, event);
    outputs.is_busy = false;
}

static void on_event(const struct event *event)
{
    if (!outputs_has_any())
        return;
    bool is_start = event->type == EVENT_CYCLE_START;
    bool is_time = is_time_to_write(event);
    /* The program may have forked since the start of a concurrent cycle. */
    bool is_later_part = is_time && event->cycle && event->cycle->is_concurrent;
    if (is_start || is_later_part || (is_time && !event->cycle))
        notice_fork();
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        if (outputs.of[which] && outputs.states[which] == OUTPUT_INHERITED &&
            (is_start || (is_later_part && event->type == EVENT_CYCLE_END) ||
             (event->type == EVENT_MARK && which == LGC_OUTPUT_JFR)))
            start_inherited(which);
        if (outputs.of[which] && outputs.states[which] == OUTPUT_INTRODUCED)
            tell(which, event, is_time);
    }
}

static int make_named(lgc_output which, const struct output_orders *orders, struct output **result)
{
    const char *name = orders->names[which];
    if (!name || !name[0])
        return 0;
    struct output *output = *result = make(which, orders->limit_bytes);
    if (!output)
        return ENOMEM;
    char *folder = output->file.path;
    if (name[0] != '/' && strcmp(name, "-") != 0 && !os_current_folder(folder))
        return ENOENT;
    return file_name_in_folder(folder, name, output->name) ? 0 : ENAMETOOLONG;
}

static bool is_being_written(lgc_output which, const struct output *output)
{
    return outputs.of[which] && strcmp(outputs.of[which]->name, output->name) == 0;
}

/* A file that is being written starts afresh. That cannot be undone, so it waits until the others are open.
 */
static struct output_fault open_all(const struct output_orders *orders, struct output *made[OUTPUT_COUNT])
{
    bool waits[OUTPUT_COUNT] = {0};
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        int error = make_named(which, orders, &made[which]);
        waits[which] = !error && made[which] && is_being_written(which, made[which]);
        if (!error && made[which] && !waits[which])
            error = open_file(which, made[which], orders->is_explicit);
        if (error)
            return (struct output_fault){error, which};
    }
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        if (!waits[which])
            continue;
        outputs_stop(which);
        int error = open_file(which, made[which], orders->is_explicit);
        if (error)
            return (struct output_fault){error, which};
    }
    return (struct output_fault){0};
}

static void install(lgc_output which, struct output *output)
{
    outputs_stop(which);
    if (!outputs.listener.notify) {
        outputs.listener.notify = on_event;
        events_listen(&outputs.listener);
    }
    outputs.states[which] = OUTPUT_OPEN;
    __atomic_store_n(&outputs.of[which], output, __ATOMIC_RELAXED);
    introduce(which);
}

struct output_fault outputs_start(const struct output_orders *orders)
{
    struct output *made[OUTPUT_COUNT] = {0};
    notice_fork();
    struct output_fault fault = open_all(orders, made);
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        if (made[which] && fault.error)
            discard(which, made[which], true);
        else if (made[which])
            install(which, made[which]);
    }
    return fault;
}

void outputs_stop(lgc_output which)
{
    notice_fork();
    struct output *output = outputs.of[which];
    if (!output)
        return;
    if (outputs.states[which] == OUTPUT_INTRODUCED)
        format_of(which)->finish(output);
    __atomic_store_n(&outputs.of[which], NULL, __ATOMIC_RELAXED);
    discard(which, output, true);
}

const char *outputs_path(lgc_output which)
{
    const struct output *output = outputs.of[which];
    bool is_written = output && outputs.states[which] != OUTPUT_INHERITED &&
                      (output->file.descriptor.is_open || output->file.is_stream);
    return is_written ? output->file.path : NULL;
}

bool outputs_are_busy(void)
{
    return outputs.is_busy;
}

bool outputs_has(lgc_output which)
{
    return __atomic_load_n(&outputs.of[which], __ATOMIC_RELAXED) != NULL;
}

bool outputs_has_any(void)
{
    bool has_any = false;
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++)
        has_any |= outputs_has(which);
    return has_any;
}
