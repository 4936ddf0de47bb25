/* How full the JVM's heap and metaspace are. All but usage_open may be called in a pause. */
#pragma once

#include "events/events.h"

struct usage {
    struct heap_parts parts;
    struct heap_summary heap;
    struct heap_summary metaspace; /* as of the last collection */
};

/* After collector_open. Returns the name of a structure that the JVM does not export, or NULL if
 * hotspot/spaces.h or hotspot/regions.h, whichever suits its collector, can be used. */
const char *usage_open(void);

struct usage usage_now(void);

/* As the counters have it. At the end of a collection this leaves out the allocation that set it off, which
 * Serial and Parallel make in the same pause. */
struct usage usage_after_collection(void);

/* The most that a set of parts can grow to. */
size_t usage_max_bytes(unsigned parts);

/* Whether a major collection that leaves so much is likely to be followed by another at once. */
bool usage_is_near_exhaustion(const struct usage *usage);
