/* The spaces of Serial and Parallel, each of which is filled from its bottom up. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum space_name {
    SPACE_EDEN,
    SPACE_FROM,
    SPACE_TO,
    SPACE_OLD,
    SPACE_COUNT,
};

struct space {
    uintptr_t bottom;
    size_t used_bytes;
};

/* Returns the name of what the JVM does not export, or NULL. */
const char *spaces_open(void);

struct space spaces_read(enum space_name name);
