/* The wrappers that gc.h puts around the POSIX thread functions. */
#pragma once

#include "trace/marker.h"

/* What a finished thread has returned is a root until the thread is joined. */
void pthreads_push_results(struct marker *marker);
