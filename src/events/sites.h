/* Where sampled objects were allocated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A native frame has only an address, which os/symbols.h can name. A runtime's has only the rest. */
struct site_frame {
    uintptr_t address;
    const char *function;
    const char *file; /* may be NULL */
    unsigned line;    /* may be 0 */
};

/* One stack and one type. The figures are estimates of the totals, scaled up from the samples. */
struct site {
    const struct site_frame *frames; /* innermost first */
    size_t frame_count;
    bool is_truncated;
    const char *type;
    uint64_t allocated_objects;
    uint64_t allocated_bytes;
    uint64_t live_objects; /* as of the last global cycle, or allocated since */
    uint64_t live_bytes;
};
