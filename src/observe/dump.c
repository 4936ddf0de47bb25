/* The option "dump": a dump at the end, and one each time that memory runs out. */
#include "heap/heap.h"
#include "observe/dump_graph.h"
#include "observe/output.h"
#include "os/private_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    /* A program that lives at its limit must not fill the disk. */
    MOST_SHORTAGE_DUMPS = 4
};

struct dump_output {
    struct output output;
    unsigned written;
    unsigned shortages;
    bool is_in_shortage;
    size_t shortage_used_bytes;
    char path[PATH_MAX];
};

/* It stays empty until a dump takes its place. */
static int open_file(struct output *output)
{
    os_make_private(&output->file.descriptor);
    return 0;
}

static void introduce(struct output *output)
{
    (void)output;
}

/* Later dumps have a number before the extension, by which DevTools knows the format. */
static bool choose_path(struct dump_output *dump)
{
    const char *path = dump->output.file.path;
    if (!dump->written)
        return snprintf(dump->path, PATH_MAX, "%s", path) < PATH_MAX;
    const char *extension = strrchr(strrchr(path, '/'), '.') ?: strchr(path, '\0');
    return snprintf(dump->path, PATH_MAX, "%.*s-%u%s", (int)(extension - path), path, dump->written + 1,
                    extension) < PATH_MAX;
}

static void write_next(struct dump_output *dump, bool may_be_exiting)
{
    int error = choose_path(dump)
                    ? dump_graph((struct dump_order){dump->path, dump->output.label, may_be_exiting})
                    : ENAMETOOLONG;
    dump->written += !error;
    if (error)
        os_file_warn(&dump->output.file, dump_error_text(error), "this dump is not written");
}

/* A shortage lasts until the heap has lost a quarter. One huge request may fail in a heap that is nearly
 * empty, so it also ends when that has doubled. */
static void review_shortage(struct dump_output *dump)
{
    size_t used_bytes = heap_summary().used_bytes;
    dump->is_in_shortage &=
        used_bytes >= dump->shortage_used_bytes / 4 * 3 && used_bytes <= 2 * dump->shortage_used_bytes;
}

static void notify(struct output *output, const struct event *event)
{
    struct dump_output *dump = (struct dump_output *)output;
    if (dump->is_in_shortage && (event->type == EVENT_CYCLE_END || event->type == EVENT_OUT_OF_MEMORY))
        review_shortage(dump);
    if (event->type != EVENT_OUT_OF_MEMORY || dump->is_in_shortage || dump->shortages == MOST_SHORTAGE_DUMPS)
        return;
    dump->shortages++;
    dump->is_in_shortage = true;
    dump->shortage_used_bytes = heap_summary().used_bytes;
    write_next(dump, false);
}

static void finish(struct output *output)
{
    write_next((struct dump_output *)output, true);
}

static void release(struct output *output, bool is_own)
{
    (void)output;
    (void)is_own;
}

const struct output_format dump_format = {
    sizeof(struct dump_output), OS_FILE_PATCHED, open_file, introduce, notify, finish, release};
