/* The verbose GC log, and its rotation. */
#include "formats/verbose_xml.h"
#include "heap/heap.h"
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

static void finish(struct output *output)
{
    struct verbose_gc *log = (struct verbose_gc *)output;
    verbose_xml_close(&log->xml);
    output_write_text(log->current, &log->xml.text);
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
    finish(&log->output);
    log->output.file.has_warned = log->later_file.has_warned = log->current->has_warned;
    int error = begin_next_file(log);
    if (error)
        os_file_warn(log->current, strerrordesc_np(error), "its share of the rotation is lost");
    log->cycles = 0;
    output_describe(&log->output);
    verbose_xml_open(&log->xml, log->output.label);
    verbose_xml_introduce(&log->xml, &log->output.description, now_ns);
}

static void add_cycle(struct verbose_gc *log, const struct cycle_record *cycle)
{
    if (log->cycles_per_file && log->cycles == log->cycles_per_file)
        rotate(log, cycle->start_ns);
    log->cycles++;
    verbose_xml_add_cycle(&log->xml, &log->output.description, cycle, (uint64_t)current_mutator->thread.id);
}

static void notify(struct output *output, const struct event *event)
{
    struct verbose_gc *log = (struct verbose_gc *)output;
    struct verbose_xml *xml = &log->xml;
    if (event->type == EVENT_CYCLE_END)
        add_cycle(log, event->cycle);
    else if (event->type == EVENT_HEAP_RESIZED && output->is_in_cycle)
        xml->resize =
            (struct resize_record){xml->resize.old_bytes ?: event->resize.old_bytes, event->resize.heap};
    else if (event->type == EVENT_HEAP_RESIZED)
        verbose_xml_add_resize(xml, event->resize, event->time_ns);
    else if (event->type == EVENT_OUT_OF_MEMORY)
        verbose_xml_add_out_of_memory(xml, &output->description, event->time_ns);
    else
        return;
    if (!output->is_in_cycle)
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
