/* One heap dump. It needs the collector lock, outside any cycle. */
#pragma once

#include <stdbool.h>

struct dump_order {
    const char *path; /* absolute */
    const char *title;
    bool may_be_exiting;
};

/* Stops the world while it walks the heap, and collects nothing. Returns 0 or the error number. */
int dump_graph(struct dump_order order);

const char *dump_error_text(int error);
