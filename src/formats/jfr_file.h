/* A JFR file that is valid at every instant, so that the process may be killed at any. Times are ticks:
 * nanoseconds since the origin. Functions that return a number return 0 or the error's. */
#pragma once

#include "formats/bytes.h"
#include "os/file.h"

struct jfr_chunk {
    uint64_t start; /* in the file; the next three count from here */
    uint64_t bytes;
    uint64_t metadata;
    uint64_t checkpoint; /* the newest; 0 if there is none */
    uint64_t start_ns;
    uint64_t end_ns;
    bool is_final;
};

struct jfr_file {
    struct os_file *file;
    uint64_t limit_bytes;
    uint64_t origin_unix_ns;

    struct jfr_chunk chunk;
    uint64_t tail;    /* where its last record, a filler, begins; 0 before the first chunk */
    bool needs_chunk; /* the next records begin one */
    struct bytes metadata;
    struct bytes stub_records;
    struct bytes scratch;
    struct os_successor successor;
};

/* The first three members are set, the rest is zero, and the file is empty. `label` goes into its head. */
int jfr_file_open(struct jfr_file *jfr, const char *label);

/* Adds whole records. If `pool_count` is not 0, `pools` are the body of a checkpoint that goes with them. */
struct jfr_batch {
    const struct bytes *events;
    const struct bytes *pools;
    size_t pool_count;
    uint64_t start_ns;
    uint64_t end_ns;
};

int jfr_file_add(struct jfr_file *jfr, const struct jfr_batch *batch);

/* Cuts off the unused end. */
int jfr_file_finish(struct jfr_file *jfr, uint64_t now_ns);

/* Frees its memory. A forked child's file is not its own. */
void jfr_file_release(struct jfr_file *jfr, bool is_own);
