/* The flight recorder's files, and the program's own marks in them. docs/recording.md describes them. */
#ifndef LUCIDGC_RECORDING_H
#define LUCIDGC_RECORDING_H

#include "base.h"

/* With the option that starts each. */
typedef enum lgc_output {
    LGC_OUTPUT_JFR = 0,        /* jfr */
    LGC_OUTPUT_VERBOSE_GC = 1, /* verbose-gc */
    LGC_OUTPUT_TGC = 2,        /* tgc */
    LGC_OUTPUT_PPROF = 3,      /* pprof */
    LGC_OUTPUT_DUMP = 4,       /* dump */
} lgc_output;

/* Writes to the file from now on, in which %p is the process ID, and finishes the one before. What the file
 * held is replaced. If a running process is writing it, this one's ID is inserted in the name.
 * A hook cannot call this or the next two. */
LGC_API bool lgc_start_output(lgc_output output, const char *name, lgc_error *error);

/* Finishes the file, as the program's exit does. It is no error if there is none. */
LGC_API bool lgc_stop_output(lgc_output output, lgc_error *error);

/* Applies a list such as "jfr-max-size=10m,jfr=app.jfr". It takes the options of the recorder,
 * which docs/usage.md lists. A file that it names is started as by lgc_start_output. Limits and rotation hold
 * for files started later.
 */
LGC_API bool lgc_set_recording_options(const char *options, lgc_error *error);

/* The length of the path that is being written, or 0 if there is none. Up to `capacity` bytes of it are
 * stored, as by snprintf. */
LGC_API size_t lgc_output_path(lgc_output output, char *path, size_t capacity);

/* The time since the start of the collector, as in cycles and events. Not a safepoint. */
LGC_API uint64_t lgc_now_ns(void);

enum {
    LGC_LONGEST_MARK_BYTES = 1024
};

/* Each adds an event lucidgc.Mark to the JFR file at once, and costs next to nothing without one. The first
 * marks this instant, and the second the time from `start_ns` on. `text` may be NULL. Both texts are UTF-8,
 * and are cut to LGC_LONGEST_MARK_BYTES. A recording can start at any time, so always treat them as
 * safepoints, and pass no text that lies in a movable object. */
LGC_API void lgc_mark(const char *name, const char *text);
LGC_API void lgc_mark_span(const char *name, const char *text, uint64_t start_ns);

#endif
