/* The agent's JFR file, which is in memory unless the options name one. Everything needs the agent's lock. */
#pragma once

#include "formats/jfr_events.h"
#include "options/agent/options.h"

/* Finishes the one before, unless it fails. `name` is absolute, or empty for one in memory. */
bool recording_start(const char *name, size_t limit_bytes, struct options_error *error);
void recording_finish(void);
/* A file that is over it shrinks when it next begins a chunk. */
void recording_set_limit(size_t limit_bytes);

/* Once the JVM can be described, and whenever the method of the census changes. `why_not_walk` may be NULL.
 */
void recording_introduce(const char *jvm_name, const char *jvm_version, const char *command);
void recording_note_method(const char *why_not_walk);

const struct description *recording_description(void);

/* NULL if there is no recording. What is added is written by the next flush, at the latest after each tick.
 */
struct jfr_writer *recording_writer(void);
/* Whether something has just been written. */
bool recording_flush(void);

/* After a flush, the whole of the file is a valid recording. NULL if there is none. Its path is empty if it
 * is in memory. */
const struct os_file *recording_file(void);
size_t recording_limit_bytes(void);

/* A small recording of its own, for "lucidgc top". The second returns its descriptor, which stays open until
 * the next, or -1. */
struct jfr_writer *recording_begin_excerpt(uint64_t start_ns);
int recording_end_excerpt(struct jfr_writer *writer);
