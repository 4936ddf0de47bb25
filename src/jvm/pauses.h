/* All that the agent does in the JVM's pauses: it notes each collection, and tells the walker of it. */
#pragma once

#include "jvm/agent.h"
#include "jvm/collection.h"

INTERNAL const struct duty pauses_duty;

/* The oldest that has not been taken. With the agent's lock. */
bool pauses_take(struct collection *collection);

/* Since the agent was loaded, while it was on. */
struct pause_totals {
    uint64_t collections;
    uint64_t pause_ns;
};

struct pause_totals pauses_totals(void);

/* The last that has ended; its ID is 0 if there was none. */
struct collection pauses_last(void);
/* For a census that follows no collection. */
uint64_t pauses_take_id(void);
