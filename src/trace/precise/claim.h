/* What the general and the fast way of reaching an object share. */
#pragma once

#include "trace/precise/tracer.h"

/* Replaces the header, unless another thread has. Then *header becomes what that one left. */
ALWAYS_INLINE bool claim(char *object, uint64_t *header, uint64_t replacement, bool is_parallel)
{
    if (is_parallel)
        return __atomic_compare_exchange_n(header_of(object), header, replacement, false, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    *header_of(object) = replacement;
    return true;
}

/* Where an object is that has been forwarded or kept. */
ALWAYS_INLINE char *claimed_address(char *object, uint64_t header)
{
    return header & HEADER_FORWARDED ? (char *)(header - HEADER_FORWARDED) : object;
}

/* Makes a copy whose body is complete the object, and returns true, or gives its room back. */
ALWAYS_INLINE bool claim_for_copy(struct tracer *tracer, char *object, uint64_t *header, char *copy,
                                  size_t bytes, uint64_t added_bits, bool stays_young, bool is_global,
                                  bool is_parallel)
{
    *header_of(copy) =
        stays_young ? (*header | added_bits) + (1 << AGE_SHIFT) : *header | added_bits | HEADER_OLD;
    if (UNLIKELY(!claim(object, header, (uintptr_t)copy | HEADER_FORWARDED, is_parallel))) {
        bumper_take_back(stays_young ? &tracer->survivor : &tracer->tenured, copy, bytes);
        return false;
    }
    if (stays_young) {
        tracer->moved.copied_bytes[header_age(*header)] += bytes;
        tracer->moved.copied_objects++;
    } else {
        tracer->moved.tenured_bytes += bytes;
        tracer->moved.tenured_objects++;
        *mark_of(copy) = start_mark(copy, bytes) | (is_global ? START_REACHED : 0);
    }
    return true;
}

/* False if it had been marked. Two threads may both get true. Without a census that costs only time, so it
 * takes no atomic operation. */
ALWAYS_INLINE bool claim_by_marking(char *object, uint8_t *mark, bool is_parallel)
{
    unsigned before = *mark;
    if (before & START_REACHED)
        return false;
    if (!before) {
        struct span *span = span_of(object);
        if (!span->has_marks)
            span->has_marks = true;
        before = start_mark(object, header_footprint(*header_of(object)));
    }
    if (is_parallel && UNLIKELY(trace.counts))
        return !(__atomic_exchange_n(mark, (uint8_t)(before | START_REACHED), __ATOMIC_RELAXED) &
                 START_REACHED);
    *mark = (uint8_t)(before | START_REACHED);
    return true;
}
