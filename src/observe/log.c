#include "observe/log.h"

#include "options/file_name.h"
#include "os/clock.h"
#include "os/log_file.h"
#include "os/memory.h"
#include "os/output.h"
#include "os/thread.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Not on the stack, which may be small, nor in static data, which every cycle scans. */
struct named_file {
    struct os_log_file file;
    pid_t process_id; /* that the name has been expanded for; 0 if it is the same for all */
    char name[PATH_MAX];
    char scratch[PATH_MAX];
};

static struct {
    struct listener listener;
    bool is_on;
    bool has_complained;
    struct named_file *file; /* NULL for standard error */
} log_state;

/* Whole numbers only: the program's locale may have a decimal comma. */
#define DECIMAL "%" PRIu64 ".%03" PRIu64
#define IN_UNITS(ns, unit_ns) (ns) / (unit_ns), (ns) % (unit_ns) / ((unit_ns) / 1000)

/* Spaces separate the fields of a line. */
struct word {
    char text[48];
};

static struct word as_word(const char *text)
{
    struct word word = {""};
    for (size_t i = 0; text && text[i] && i < sizeof word.text - 1; i++)
        word.text[i] = text[i] == ' ' ? '-' : text[i];
    return word;
}

enum {
    CONCURRENCY_BYTES = 256
};

static void describe_concurrency(char text[CONCURRENCY_BYTES], const struct cycle_record *cycle)
{
    char *end = text + CONCURRENCY_BYTES;
    text += snprintf(text, CONCURRENCY_BYTES, " concurrent=yes pauses=%u longest=" DECIMAL "ms",
                     cycle->pause_count, IN_UNITS(cycle->longest_pause_ns, NS_PER_MS));
    if (!cycle->halt.reason)
        return;
    text += snprintf(text, (size_t)(end - text), " halted=%s halted-in=%s unfinished=%s",
                     as_word(cycle->halt.reason).text, phase_name(cycle->halt.phase),
                     cycle->halt.unfinished ? "" : "nothing");
    FOR_EACH_UNFINISHED (work, cycle->halt.unfinished)
        text += snprintf(text, (size_t)(end - text), "%s%s", text[-1] == '=' ? "" : ",",
                         as_word(unfinished_work_name(work)).text);
}

int log_write_cycle(int descriptor, const struct cycle_record *cycle)
{
    char phases[PHASE_COUNT * 32 + 96];
    size_t used = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase <= PHASE_RECLAIM || cycle->phase_ns[phase])
            used += (size_t)snprintf(phases + used, sizeof phases - used, " %s=" DECIMAL "ms",
                                     phase_name(phase), IN_UNITS(cycle->phase_ns[phase], NS_PER_MS));
    if (cycle->type == CYCLE_SCAVENGE || cycle->promoted_bytes || cycle->compacted_bytes)
        (void)snprintf(phases + used, sizeof phases - used, " copied=%zuK promoted=%zuK compacted=%zuK",
                       cycle->copied_bytes / KIB, cycle->promoted_bytes / KIB, cycle->compacted_bytes / KIB);
    /* A scavenge does not count its survivors. */
    char objects[32] = "";
    if (cycle->type != CYCLE_SCAVENGE)
        (void)snprintf(objects, sizeof objects, " objects=%zu", cycle->live_objects);
    char concurrency[CONCURRENCY_BYTES] = "";
    if (cycle->is_concurrent)
        describe_concurrency(concurrency, cycle);
    return os_print(descriptor,
                    "[lucidgc %d] id=%" PRIu64 " type=%s cause=%s start=" DECIMAL "s pause=" DECIMAL
                    "ms%s used=%zuK->%zuK heap=%zuK->%zuK%s markers=%u%s%s\n",
                    os_process_id(), cycle->id, as_word(cycle_type_name(cycle->shown_type)).text,
                    cycle_cause_name(cycle->cause), IN_UNITS(cycle->start_ns, NS_PER_S),
                    IN_UNITS(cycle->total_pause_ns, NS_PER_MS), phases, cycle->before.used_bytes / KIB,
                    cycle->after.used_bytes / KIB, cycle->before.capacity_bytes / KIB,
                    cycle->after.capacity_bytes / KIB, objects, cycle->markers, concurrency,
                    cycle->abandoned ? " abandoned=yes" : "");
}

static int write_alert(int descriptor, const struct event *event)
{
    const lgc_census_entry *entry = event->alert.entry;
    char name[256];
    (void)snprintf(name, sizeof name, "%s", entry->name);
    for (char *next = name; *next; next++)
        *next = (unsigned char)*next < ' ' || *next == '"' || *next == '\x7F' ? '?' : *next;
    return os_print(descriptor,
                    "[lucidgc %d] alert=%s cycle=%" PRIu64 " size=%" PRIu64 "K objects=%" PRIu64
                    " share=%" PRIu64 "%% growing=%u name=\"%s\"\n",
                    os_process_id(), event->alert.kind == LGC_ALERT_SHARE ? "share" : "growth",
                    event->alert.census_id, entry->bytes / KIB, entry->objects,
                    entry->bytes * 100 / max_size(event->alert.heap_bytes, 1), entry->growing_censuses, name);
}

static int open_file(struct named_file *named)
{
    named->process_id = file_name_has_process(named->name) ? os_process_id() : 0;
    os_descriptor_close(&named->file.descriptor);
    return file_name_expand(named->name, (struct file_naming){.process_id = named->process_id},
                            named->scratch)
               ? os_log_file_open(&named->file, named->scratch)
               : ENAMETOOLONG;
}

static int descriptor_of(struct named_file *named)
{
    if (named->process_id && named->process_id != os_process_id())
        open_file(named);
    return os_log_file_descriptor(&named->file);
}

static void on_event(const struct event *event)
{
    /* Standard error has been told already. */
    if (event->type == EVENT_FALLBACK && log_state.file)
        os_print(descriptor_of(log_state.file), "[lucidgc %d] fallback=full-marking reason=\"%s\"\n",
                 os_process_id(), event->reason);
    if ((event->type != EVENT_CYCLE_END && event->type != EVENT_CENSUS_ALERT) || !log_state.is_on)
        return;
    int descriptor = log_state.file ? descriptor_of(log_state.file) : OS_STANDARD_ERROR;
    int error = descriptor < 0                   ? -descriptor
                : event->type == EVENT_CYCLE_END ? log_write_cycle(descriptor, event->cycle)
                                                 : write_alert(descriptor, event);
    if (error && log_state.file && !log_state.has_complained) {
        log_state.has_complained = true;
        os_print(OS_STANDARD_ERROR, "lucidgc: cannot write the log %s: %s; lines are being lost\n",
                 log_state.file->file.path, strerrordesc_np(error));
    }
}

static int name_and_open(struct named_file *named, const char *name)
{
    if (name[0] != '/' && !os_current_folder(named->scratch))
        return ENOENT;
    return file_name_in_folder(named->scratch, name, named->name) ? open_file(named) : ENAMETOOLONG;
}

int log_start(const char *path)
{
    struct named_file *file = NULL;
    if (strcmp(path, "-") != 0) {
        file = os_map(sizeof *file);
        int error = file ? name_and_open(file, path) : ENOMEM;
        if (error && file)
            os_unmap(file, sizeof *file);
        if (error)
            return error;
    }
    log_stop();
    log_state.is_on = true;
    log_state.has_complained = false;
    log_state.file = file;
    if (!log_state.listener.notify) {
        log_state.listener.notify = on_event;
        events_listen(&log_state.listener);
    }
    return 0;
}

void log_stop(void)
{
    if (log_state.file) {
        os_descriptor_close(&log_state.file->file.descriptor);
        os_unmap(log_state.file, sizeof *log_state.file);
    }
    log_state.file = NULL;
    log_state.is_on = false;
}
