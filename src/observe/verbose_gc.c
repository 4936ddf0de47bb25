/* The verbose GC log, and its rotation. */
#include "formats/verbose_xml.h"
#include "heap/pools.h"
#include "observe/output.h"
#include "trace/mutator.h"

enum {
    /* For a rotation of which only the other figure is given. So many cycles take about 25 MB. */
    DEFAULT_CYCLES = 10000,
    DEFAULT_FILES = 2,
};

/* The first file stays open throughout, because its lock stands for them all. */
struct verbose_gc {
    struct output output;
    struct verbose_xml xml;
    unsigned file_count;
    unsigned cycles_per_file; /* 0 without rotation */
    unsigned cycles;
    struct os_file *current;
    struct os_file later_file;
    /* Of the concurrent cycle. Until it has ended, its sums are the cycle's so far. */
    struct verbose_pause pause;
};

static int open_log(struct output *output)
{
    struct verbose_gc *log = (struct verbose_gc *)output;
    if (output->naming.sequence) {
        log->file_count = output->options->verbose_gc_files ?: DEFAULT_FILES;
        log->cycles_per_file = output->options->verbose_gc_cycles ?: DEFAULT_CYCLES;
    }
    /* An earlier run's files would read as a part of this one's. */
    for (struct file_naming later = output->naming; ++later.sequence <= log->file_count;)
        if (file_name_expand(output->name, later, log->later_file.path))
            os_file_remove_stale(&log->later_file);
    log->current = &output->file;
    verbose_xml_open(&log->xml, output->label);
    return output_try_text(log->current, &log->xml.text);
}

static void introduce(struct output *output)
{
    struct verbose_gc *log = (struct verbose_gc *)output;
    log->xml.allocated_bytes = heap.allocated_bytes;
    log->xml.large_allocated_bytes = heap.large_bytes;
    verbose_xml_introduce(&log->xml, &output->description, events_now_ns());
    output_write_text(log->current, &log->xml.text);
}

static void close_file(struct verbose_gc *log, uint64_t now_ns)
{
    verbose_xml_close(&log->xml, now_ns);
    output_write_text(log->current, &log->xml.text);
}

static void finish(struct output *output)
{
    close_file((struct verbose_gc *)output, events_now_ns());
}

static int begin_next_file(struct verbose_gc *log)
{
    struct output *output = &log->output;
    output->naming.sequence = output->naming.sequence % log->file_count + 1;
    os_file_close(&log->later_file);
    log->current = output->naming.sequence == 1 ? &output->file : &log->later_file;
    if (output->naming.sequence == 1)
        return os_file_review(log->current) ? os_file_truncate(log->current, 0) : 0;
    file_name_expand(output->name, output->naming, log->current->path);
    return os_file_claim(log->current, OS_FILE_APPENDED, NULL);
}

/* One warning stands for all the files. */
static void rotate(struct verbose_gc *log, uint64_t now_ns)
{
    close_file(log, now_ns);
    log->output.file.has_warned = log->later_file.has_warned = log->current->has_warned;
    int error = begin_next_file(log);
    if (error)
        os_file_warn(log->current, strerrordesc_np(error), "its share of the rotation is lost");
    log->cycles = 0;
    output_describe(&log->output);
    verbose_xml_open(&log->xml, log->output.label);
    verbose_xml_introduce(&log->xml, &log->output.description, now_ns);
}

static void count_cycle(struct verbose_gc *log, const struct cycle_record *cycle)
{
    if (log->cycles_per_file && log->cycles == log->cycles_per_file)
        rotate(log, cycle->start_ns);
    log->cycles++;
}

static struct verbose_memory measure(void)
{
    heap_lock();
    struct verbose_memory memory = {pools_measure_parts(), heap.allocated_bytes, heap.large_bytes};
    heap_unlock();
    return memory;
}

static void begin_pause(struct verbose_pause *pause, const struct cycle_record *cycle)
{
    *pause = (struct verbose_pause){.thread = (uint64_t)current_mutator->thread.id,
                                    .start_ns = cycle->last_pause_start_ns,
                                    .traced_bytes = cycle->concurrent.traced_by_program_bytes,
                                    .cleaned_cards = cycle->concurrent.cleaned_cards,
                                    .before = measure(),
                                    .sweeps = cycle->is_sweeping};
    memcpy(pause->phase_ns, cycle->phase_ns, sizeof pause->phase_ns);
}

static void end_pause(struct verbose_pause *pause, const struct event *event)
{
    const struct cycle_record *cycle = event->cycle;
    pause->duration_ns = event->duration_ns;
    pause->traced_bytes = excess(cycle->concurrent.traced_by_program_bytes, pause->traced_bytes);
    pause->cleaned_cards = excess(cycle->concurrent.cleaned_cards, pause->cleaned_cards);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        pause->phase_ns[phase] = cycle->phase_ns[phase] - pause->phase_ns[phase];
    if (pause->ends_marking)
        pause->before = (struct verbose_memory){cycle->parts_before, cycle->allocated_bytes,
                                                cycle->large_allocated_bytes};
    pause->after = pause->is_last ? (struct verbose_memory){.parts = cycle->parts_after} : measure();
}

/* The last pause waits for the cycle's end, when its CPU time is known. */
static void follow_concurrent_cycle(struct verbose_gc *log, const struct event *event)
{
    const struct description *description = &log->output.description;
    struct verbose_pause *pause = &log->pause;
    switch (event->type) {
    case EVENT_CYCLE_START:
        count_cycle(log, event->cycle);
        verbose_xml_add_kickoff(&log->xml, description, event->cycle);
        break;
    case EVENT_PAUSE_START:
        begin_pause(pause, event->cycle);
        break;
    case EVENT_MEASURED_BEFORE:
        pause->ends_marking = true;
        break;
    case EVENT_MEASURED_AFTER:
        pause->is_last = pause->sweeps = true;
        break;
    case EVENT_PAUSE_END:
        end_pause(pause, event);
        if (!pause->is_last)
            verbose_xml_add_pause(&log->xml, description, event->cycle, pause);
        break;
    case EVENT_CYCLE_END:
        if (pause->is_last)
            verbose_xml_add_pause(&log->xml, description, event->cycle, pause);
        else
            verbose_xml_add_end(&log->xml, description, event->cycle);
        pause->is_last = false;
        break;
    default:
        break;
    }
}

static void notify(struct output *output, const struct event *event)
{
    struct verbose_gc *log = (struct verbose_gc *)output;
    struct verbose_xml *xml = &log->xml;
    if (event->type == EVENT_HEAP_RESIZED && (output->holds_back || log->pause.is_last)) {
        xml->resize =
            (struct resize_record){xml->resize.old_bytes ?: event->resize.old_bytes, event->resize.heap};
    } else if (event->type == EVENT_HEAP_RESIZED) {
        verbose_xml_add_resize(xml, event->resize, event->time_ns);
    } else if (event->type == EVENT_OUT_OF_MEMORY) {
        verbose_xml_add_out_of_memory(xml, &output->description, event->time_ns);
    } else if (event->cycle && event->cycle->is_concurrent) {
        follow_concurrent_cycle(log, event);
    } else if (event->cycle && event->type == EVENT_CYCLE_END) {
        count_cycle(log, event->cycle);
        verbose_xml_add_cycle(xml, &output->description, event->cycle, (uint64_t)current_mutator->thread.id);
    }
    if (!output->holds_back)
        output_write_text(log->current, &xml->text);
}

static void release(struct output *output, bool is_own)
{
    (void)is_own;
    struct verbose_gc *log = (struct verbose_gc *)output;
    os_file_close(&log->later_file);
    bytes_free(&log->xml.text);
}

const struct output_format verbose_gc_format = {
    sizeof(struct verbose_gc), OS_FILE_APPENDED, open_log, introduce, notify, finish, release};
