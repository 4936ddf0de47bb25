/* The roots of precise objects: threads, what the runtime has registered, and pins. */
#pragma once

#include "os/mappings.h"
#include "trace/precise/thread.h"
#include "trace/precise/tracer.h"

#include <lucidgc/roots.h>

struct lgc_roots {
    lgc_trace trace; /* or NULL for a range */
    void *start;
    size_t bytes;
    bool is_conservative;
    lgc_roots *next;
    lgc_roots **link; /* to this one */
    char *name;
};

/* For running threads. NULL or false if there is no memory. */
lgc_roots *roots_add(const char *name, lgc_roots description);
void roots_remove(lgc_roots *roots);
bool roots_pin(char *object);

/* False if it was not pinned. */
bool roots_unpin(char *object);

/* The rest needs the world stopped. Those that return a size return their work, as bytes to scan. */

/* Finds the objects that the range's words point into and that the trace cares about. */
size_t roots_scan_conservatively(struct tracer *leader, const void *start, const void *end,
                                 void (*found)(struct tracer *leader, char *object));

/* Reaches all that must stay where it is. It comes before anything is copied. */
size_t roots_trace_immovable(struct tracer *leader);

/* Visits the values in frames, running continuations and registered roots. */
void roots_visit_values(lgc_visitor *visitor);

/* Reaches the objects that threads hold outside those. */
void roots_trace_threads(struct tracer *leader);

/* For those who want the roots one by one. */
void roots_visit_thread(struct precise_thread *thread, lgc_visitor *visitor);
const lgc_roots *roots_first_registered(void);

/* For exit, when the program may have freed its roots, or returned from the function that holds them. */
bool roots_are_unmapped(const lgc_roots *roots);
bool roots_are_on_own_stack(const lgc_roots *roots);
bool roots_may_be_lost(void);

void roots_visit_pins(void (*visit)(char *object, void *context), void *context);

/* The pins that there are at the first call, a few in each pause. False if none is left. */
void roots_begin_pin_slices(void);
bool roots_visit_pin_slice(void (*visit)(char *object, void *context), void *context);

void roots_visit_conservative(range_visitor visit, void *context);
/* A part of a stack that the thread is using, and the variables that a sanitizer has moved out of it. */
void roots_visit_stack(const struct precise_thread *thread, const char *start, const char *end,
                       range_visitor visit, void *context);
