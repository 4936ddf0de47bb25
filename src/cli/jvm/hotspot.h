/* What /proc tells of a process that may be a HotSpot JVM. Nothing here disturbs it. */
#pragma once

#include "cli/live/process.h"

bool hotspot_is_loaded(const struct process *process);
/* The launcher, which loads the JVM a moment after its own start. */
bool hotspot_is_expected(const struct process *process);

/* Whether SIGQUIT would reach the JVM's own thread for signals. To any other process it may be fatal. */
bool hotspot_takes_quit(const struct process *process);

/* True if it is known to run with -XX:+DisableAttachMechanism. */
bool hotspot_forbids_attaching(const struct process *process);

/* Opens an absolute path as the process sees it. */
int hotspot_open_path(const struct process *process, const char *path, int flags);
