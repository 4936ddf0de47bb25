/* The recorder's files: starting, naming and finishing them. Everything needs the collector lock. */
#pragma once

#include "formats/description.h"
#include "options/options.h"

#include <lucidgc/recording.h>

#define OUTPUT_COUNT (LGC_OUTPUT_DUMP + 1)

/* The options must stay where they are. */
void outputs_init(const struct options *options, void (*describe)(struct description *description));

struct output_orders {
    const char *names[OUTPUT_COUNT]; /* NULL or empty leaves that file as it is */
    size_t limit_bytes;              /* of a JFR file; 0 for the option's */
    /* Asked for while running, so they replace even what an earlier process of the same run has left. */
    bool is_explicit;
};

struct output_fault {
    int error; /* 0 if there is none */
    lgc_output which;
};

/* Finishes the files before. After a fault those go on, and none of the new ones does. */
struct output_fault outputs_start(const struct output_orders *orders);
void outputs_stop(lgc_output which);

/* Files that are started before this hear of no event until then. */
void outputs_introduce(void);

/* Whether the run's command has already found the options good, and has started this process or a forebear.
 */
bool outputs_run_is_under_way(void);

/* In a forked child, which starts files of its own once it has something for them. */
void outputs_leave_to_parent(void);

/* Whether the caller is a signal handler that has interrupted the writing of an event. */
bool outputs_are_busy(void);

/* NULL unless it is being written. */
const char *outputs_path(lgc_output which);

/* These two need no lock, and may then be out of date. */
bool outputs_has(lgc_output which);
bool outputs_has_any(void);
