/* Serves a process's metrics over HTTP. libevent speaks the protocol: unlike the other servers that systems
 * package, it needs no TLS library, so it can be linked statically and costs "lucidgc run" nothing. */
#pragma once

#include "cli/live/watch.h"

/* Takes over the listening socket, and returns when the process has ended. */
void server_run(struct watch *watch, int listener);
