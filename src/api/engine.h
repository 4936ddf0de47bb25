/* Starting the engine, for whichever door the library has. */
#pragma once

#include "options/options.h"
#include "policy/collector.h"

#include <lucidgc/start.h>

/* Guarded by the collector lock. */
struct engine {
    struct options options; /* as they were chosen, without defaults */
    /* The values in force of the options for precise objects; NULL in a library without those. */
    const struct options *precise;
    lgc_barrier barrier;
    size_t initial_heap_bytes;
};

INTERNAL struct engine engine;

/* These need the collector lock. */

/* Applies `before`, LUCIDGC_OPTIONS and `after`, any of which may be missing, and checks the result. */
bool engine_parse_options(struct options *options, const char *before, const char *after, lgc_error *error);

/* Sets up an empty heap, by engine.options. After a refusal it may be called again. */
bool engine_start(const struct policy *policy, struct space_needs needs, lgc_error *error);

/* Puts those options into force that can change later. */
void engine_apply_changeable_options(void);

/* Opens the log, if the options name one. */
bool engine_open_log(const struct options *options, lgc_error *error);

/* Around fork. They are installed as its handlers, and nest inside a program's own calls. */
void engine_before_fork(void);
void engine_after_fork_in_parent(void);
void engine_after_fork_in_child(void);
