/* Weak and soft references, and ephemerons. A trace lists those that it reaches, and decides them last. */
#pragma once

#include "trace/precise/tracer.h"

struct reference {
    uint64_t header;
    uintptr_t key;
    struct reference *link; /* NULL unless a trace has it in a list, or it is cleared */
    union {
        uintptr_t value;           /* of an ephemeron */
        uint64_t last_read_cycles; /* of a soft reference: trace.global_cycles then */
    };
};

/* The link of a cleared one, which no trace lists again. */
#define REFERENCE_CLEARED ((struct reference *)2)

/* In a global cycle. */
bool reference_is_held_softly(const struct reference *reference, bool clears_soft);

void references_discover(struct tracer *tracer, struct reference *reference);

void reference_clear(struct reference *reference);

/* The rest is for the collecting thread, while it is alone. */

/* Takes over what a helper has discovered. */
void references_adopt(struct tracer *leader, struct tracer *helper);

/* Follows the values of the ephemerons whose keys have been reached. False if there were none. */
bool references_resolve(struct tracer *leader);

/* An object has just been reached, which ephemerons may be waiting for. `object` is where it was. */
void references_wake(struct tracer *leader, const char *object);

/* Once nothing more can be reached: clears the references to what was not, and updates the others. */
void references_finish(struct tracer *leader);
