/* Starting the collector. */
#ifndef LUCIDGC_START_H
#define LUCIDGC_START_H

#include "jit.h"

/* An *object* is the address of an object's header. A *value* is what a root or a reference field holds:
 * an object, with a tag if the runtime uses tags, or any other word, which the collector leaves alone.
 * NULL and addresses outside the heap are always such other words.
 *
 * All zero means untagged objects, so that any word with one of its three low bits set is an immediate. */
typedef struct lgc_tagging {
    /* Bit n says that a value whose three low bits are n may be a reference. 0 is taken as 1. */
    uint8_t low_tags;
    /* For NaN boxing; both lie in the top 17 bits. A reference has the bits `high_tag` there, apart from
     * `ignored_high_bits`, which may be anything. */
    uint64_t high_tag;
    uint64_t ignored_high_bits;
} lgc_tagging;

typedef struct lgc_setup {
    /* The runtime's own defaults, such as "max-heap=2g", or NULL. LUCIDGC_OPTIONS overrides them. */
    const char *options;
    lgc_tagging tagging;
    /* The barriers that the runtime's JIT can emit, joined with |. 0 is taken as LGC_BARRIER_CHECKED.
     * A policy that none of them serves is refused. */
    unsigned barriers;
} lgc_setup;

/* Starts the collector, once for the process. `setup` may be NULL. After a refusal, such as of a wrong
 * option, it may be called again. It starts no thread and installs no signal handler. */
LGC_API bool lgc_start(const lgc_setup *setup, size_t setup_bytes, lgc_error *error);

#endif
