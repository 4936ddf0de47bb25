/* A census as a small recording of its own, so that "lucidgc top" reads a process as it reads a file. */
#include "api/census.h"
#include "api/recorder.h"
#include "formats/jfr_events.h"
#include "observe/census.h"
#include "observe/references.h"
#include "observe/sites.h"
#include "os/memory.h"

/* Beyond any census and sites, and within what a record's size can say. */
#define LIMIT_BYTES (256 * MIB)

struct snapshot {
    struct os_file file;
    struct jfr_writer writer;
    struct description description;
};

static struct {
    struct listener listener;
    struct snapshot *open;
    struct os_descriptor last;
} snapshots;

static void on_event(const struct event *event)
{
    if (snapshots.open && event->type == EVENT_SITES)
        jfr_add_sites(&snapshots.open->writer, event);
}

static void add_census(struct jfr_writer *writer, const struct census_record *census)
{
    if (census->totals.cycle_id)
        jfr_add_census(writer, &(struct event){.type = EVENT_CENSUS, .census = census});
}

static void add_all(struct snapshot *snapshot, unsigned flags)
{
    struct jfr_writer *writer = &snapshot->writer;
    const lgc_census *totals = &census_last()->totals;
    writer->batch_start_ns = census_before_last()->totals.time_ns ?: totals->time_ns;
    recorder_describe(&snapshot->description);
    jfr_add_description(writer, &snapshot->description, writer->batch_start_ns);
    add_census(writer, census_before_last());
    add_census(writer, census_last());
    if (flags & LGC_CENSUS_REFERENCES)
        jfr_add_census(writer, &(struct event){.type = EVENT_TYPE_REFERENCES,
                                               .time_ns = totals->time_ns,
                                               .references = references_last()});
    if (!snapshots.listener.notify) {
        snapshots.listener.notify = on_event;
        events_listen(&snapshots.listener);
    }
    snapshots.open = snapshot;
    sites_report_live();
    snapshots.open = NULL;
}

static bool write_file(struct snapshot *snapshot, unsigned flags)
{
    struct jfr_file *file = &snapshot->writer.file;
    file->file = &snapshot->file;
    file->limit_bytes = LIMIT_BYTES;
    file->origin_unix_ns = events_origin_unix_ns();
    if (os_file_make_in_memory(&snapshot->file, "lucidgc-census") != 0 ||
        jfr_file_open(file, "lucidgc census") != 0)
        return false;
    add_all(snapshot, flags);
    jfr_writer_flush(&snapshot->writer, events_now_ns());
    return file->tail && jfr_file_finish(file, events_now_ns()) == 0;
}

int census_write_snapshot(unsigned flags)
{
    os_descriptor_close(&snapshots.last);
    struct snapshot *snapshot = os_map(sizeof *snapshot);
    if (!snapshot)
        return -1;
    if (write_file(snapshot, flags))
        snapshots.last = snapshot->file.descriptor;
    else
        os_file_close(&snapshot->file);
    jfr_writer_release(&snapshot->writer, true);
    os_unmap(snapshot, sizeof *snapshot);
    return snapshots.last.is_open ? snapshots.last.number : -1;
}
