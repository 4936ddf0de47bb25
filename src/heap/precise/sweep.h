/* After a global trace of precise objects, with the world stopped and the nursery dissolved. */
#pragma once

#include "heap/span.h"
#include "heap/sweep.h"

/* Frees the empty spans and dead large objects, and offers the gaps of the others, all now tenured.
 * Small gaps and nearly full spans are left out unless `thorough`. */
struct survivors precise_sweep(bool thorough);

/* Its parts, which need the heap lock. The first also sweeps the off-heap area, and the second follows
 * mixed_sweep_span. */
struct survivors sweep_begin(bool thorough);
void sweep_settle_mixed(struct span *span, size_t objects, struct survivors *survivors);
void sweep_large(struct span *span, struct survivors *survivors);

/* Mixed spans by how full the last sweep found them. */
struct sparse_spans {
    size_t count;
    size_t live_bytes;
    bool is_cut_short; /* by the room */
    /* They are all those below this level of fullness, and `count_at_level` of those at it. */
    size_t level;
    size_t count_at_level;
};

/* The emptiest spans that have at most `most_live_bytes` each, as far as their objects fit in `room_bytes`.
 */
struct sparse_spans sparse_spans_find(size_t most_live_bytes, size_t room_bytes);

/* Has the next trace move their objects out. */
void sparse_spans_condemn(struct sparse_spans sparse);

/* Instead of a sweep: makes every object unreached, and frees none. */
void sweep_forget_marks(void);
