/* The roots other than threads: static data, registered ranges and uncollectable objects. */
#pragma once

#include "trace/marker.h"
#include "trace/range_set.h"

/* Guarded by the collector lock. */
struct roots {
    struct range_set registered;
    struct range_set excluded; /* from both the registered ranges and static data */
    bool scan_static_data;
    /* Each may be NULL. The first can veto a segment of static data. */
    int (*wants_segment)(const char *module, void *start, size_t bytes);
    /* Runs before any stack is scanned, so it may still change where stacks end. */
    void (*push_client_roots)(struct marker *marker);
};

INTERNAL struct roots roots;

/* Asks wants_segment, which may take any lock: with the modules frozen, before the world stops. */
void roots_choose_segments(void);

/* Each needs the modules frozen or the world running, and leaves out what is excluded. */
void roots_visit_static_data(range_visitor visit, void *context);
void roots_visit_registered(range_visitor visit, void *context);

/* The furthest end of any registered range around the address, or NULL. */
const char *roots_registered_end(const char *address);

bool roots_static_data_contains(const char *address);

void roots_push(struct marker *marker);
