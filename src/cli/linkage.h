/* What an executable's ELF tables say about how it is linked. */
#pragma once

#include "cli/mapped_file.h"

enum linkage_kind {
    LINKAGE_UNKNOWN, /* not an ELF executable, or a damaged one */
    LINKAGE_FOREIGN, /* for another architecture */
    LINKAGE_STATIC,
    LINKAGE_DYNAMIC,
};

struct linkage {
    enum linkage_kind kind;
    const char *rpath; /* the folders searched before LD_LIBRARY_PATH, or NULL; points into the file */
};

struct linkage linkage_read(const struct mapped_file *file);

/* Whether the file itself holds the function, as far as its symbol tables tell. */
bool linkage_defines(const struct mapped_file *file, const char *function);
