/* The settings that users choose, and their one parser, shared by the library and the command. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum policy_choice {
    POLICY_DEFAULT,
    POLICY_OPTTHRUPUT,
    POLICY_NOGC,
};

/* Far beyond what marking can use, so a larger number is a slip. */
enum {
    MOST_GC_THREADS = 1024
};

/* All zero means that nothing was chosen. */
struct options {
    enum policy_choice policy;
    size_t max_heap_bytes;
    size_t initial_heap_bytes;
    size_t softmx_bytes;
    size_t collect_every_bytes;
    unsigned gc_threads; /* markers, the collecting thread included */
    bool verify;
    bool poison;
    char log_path[PATH_MAX]; /* "-" is standard error */
};

/* Why a text was refused: one line, without the program's name or a newline. */
struct options_error {
    char message[512];
};

/* Applies a list such as "policy=nogc,max-heap=2g" or "-Xmx2g -Xgcthreads4" on top of `options`. */
bool options_parse(struct options *options, const char *text, struct options_error *error);

/* Refuses values that contradict each other, such as an initial heap above the maximum. */
bool options_check(const struct options *options, struct options_error *error);

/* Reads a size such as "4096", "512m", "2G", "2GiB" or "1.5 GB". */
bool options_parse_size(const char *text, size_t *bytes);
