/* What each of the recorder's files has, and what its format must provide. */
#pragma once

#include "events/events.h"
#include "formats/bytes.h"
#include "formats/description.h"
#include "options/file_name.h"
#include "options/options.h"
#include "os/file.h"

/* A format's own state follows it. */
struct output {
    const struct options *options;
    const char *label; /* of the run, for the file's head */
    size_t limit_bytes;
    struct description description;
    bool is_in_whole_cycle; /* one that is not concurrent */
    bool is_in_pause;
    bool holds_back; /* the event that it is being told of must not be written yet */
    struct file_naming naming;
    char name[PATH_MAX]; /* absolute, and not expanded */
    struct os_file file;
};

struct output_format {
    size_t bytes;
    enum os_file_use use;
    /* The file is empty. Returns 0 or the error number. */
    int (*open)(struct output *output);
    /* Once the collector can be described, and before any event. */
    void (*introduce)(struct output *output);
    void (*notify)(struct output *output, const struct event *event);
    /* Only a file that has been introduced is finished, and a forked child does not finish its parent's. */
    void (*finish)(struct output *output);
    void (*release)(struct output *output, bool is_own);
};

INTERNAL const struct output_format jfr_format, verbose_gc_format, tgc_format, pprof_format, dump_format;

/* Brings output->description up to date. Not in a pause. */
void output_describe(struct output *output);

/* Appends the text and clears it. The first returns 0 or the error number, and the second warns. */
int output_try_text(struct os_file *file, struct bytes *text);
void output_write_text(struct os_file *file, struct bytes *text);
