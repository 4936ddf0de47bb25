/* HotSpot's attach mechanism: a socket in the JVM's /tmp, which it makes when it gets SIGQUIT and finds a
 * certain file there. Both functions end the process with a message when they fail. */
#pragma once

#include "cli/live/process.h"

enum {
    /* HotSpot hangs up on a longer one. */
    CHANNEL_ARGUMENT_BYTES = 1024,
    CHANNEL_ARGUMENTS = 3,
};

/* A connection for one request. The process must have HotSpot loaded. */
int channel_open(const struct process *process);

/* Returns all of the reply, printable and for the caller to free, and closes the connection. */
char *channel_ask(const struct process *process, int channel, const char *operation,
                  const char *const arguments[CHANNEL_ARGUMENTS]);
