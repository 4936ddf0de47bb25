/* Quotas: a bin takes in only so many cells, so that its thread leaves the inline path at a chosen object.
 * These run where the thread cannot be stopped. */
#pragma once

#include "heap/allocator.h"

/* Either keeps an explicit free off the inline path. Written under the collector lock, read without it. */
union free_detours {
    struct {
        bool checks; /* of the pointer, or poison */
        bool has_quotas;
    };
    uint16_t any;
};

INTERNAL union free_detours free_detours;

/* How much more may enter the bin: whole cells, and one byte to tell it from a bin without a quota.
 * A cell that leaves the bin unused adds to it again. */
static inline size_t *quota_of(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    return &allocator->quota_bytes[kind][size_class];
}

static inline bool bin_has_quota(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    return UNLIKELY(free_detours.has_quotas) && *quota_of(allocator, kind, size_class);
}

/* After a refill of an empty bin: gives back all but `kept_bytes` of what it holds. */
void bin_cut(struct allocator *allocator, unsigned kind, unsigned size_class, size_t kept_bytes);

/* Gives back all but the first `kept_bytes` of a new batch, which is at least one cell.
 * Returns the size of what is left. */
size_t batch_cut(struct allocator *allocator, void *batch, size_t kept_bytes);
