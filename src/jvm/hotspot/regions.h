/* G1's regions. They are read in a pause, when they stand still. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum region_role {
    REGION_FREE, /* or not committed */
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_ARCHIVE, /* objects that came with the class data archive, before 21 */
    REGION_HUMONGOUS,
    REGION_HUMONGOUS_REST,
};

struct region {
    enum region_role role;
    uintptr_t bottom;
    size_t used_bytes;
    bool keeps_dead_objects; /* if a full collection has just ended */
};

/* Returns the name of what the JVM does not export, or NULL. */
const char *regions_open(void);

size_t regions_count(void);
size_t regions_bytes_each(void);
struct region regions_read(size_t index);

/* Whether a full collection leaves the dead objects of a nearly full region as they are, and not as fillers.
 */
bool regions_may_keep_dead_objects(void);

/* In all but the region that threads are allocating from. At any time. */
size_t regions_used_bytes(void);
