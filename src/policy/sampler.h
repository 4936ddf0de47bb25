/* Choosing objects at random distances, for allocation sites. The inline paths know nothing of it: each bin,
 * and each buffer of precise objects, is made to run out at the chosen object. */
#pragma once

#include "heap/bin.h"
#include "heap/quota.h"
#include "trace/mutator.h"

enum {
    /* With the most samples that are ever followed, 3% of frees find a neighbour's. */
    SAMPLE_BUCKETS = 1 << 20
};

/* Guarded by the collector lock. The first three are also read without it. */
struct sampler {
    size_t mean_bytes; /* the last that was not 0 */
    unsigned epoch;    /* changes with it, and each thread then draws its distances afresh */
    /* Not zero where a followed object may be. Never unmapped. */
    uint16_t *buckets;

    volatile bool is_busy; /* in one of the next two */

    /* Whoever follows the samples. */
    void (*follow)(const struct mutator *self, void *object, size_t bytes, size_t weight_bytes);
    void (*forget)(void *object);

    /* Set by the door whose objects move. The first is for the end of a trace, and gives NULL for the dead.
     */
    char *(*survivor)(char *object);
    bool (*is_young)(const void *object);
};

INTERNAL struct sampler sampler;

/* 0 stops it. Needs the collector lock. */
void sampler_set_mean(size_t mean_bytes);

/* Neighbours have neighbouring buckets, which therefore stay in the cache as they do. */
static inline uint16_t *sampler_bucket(const void *object)
{
    return &sampler.buckets[((uintptr_t)object >> GRANULE_SHIFT) % SAMPLE_BUCKETS];
}

static inline bool sampler_knows(const struct mutator *self)
{
    return self->sampler_epoch == __atomic_load_n(&sampler.epoch, __ATOMIC_RELAXED);
}

/* These take the place of allocator_refill and allocator_take_batch, or follow large_allocate.
 * If they choose the object that they return, or a batch's first, they set self->owes_sample. */
void *sampler_refill(struct mutator *self, unsigned kind, unsigned size_class);
void *sampler_take_batch(struct mutator *self, unsigned kind, unsigned size_class);
void sampler_count_large(struct mutator *self, size_t bytes);

/* For a precise object that has just been added to its thread's count. Sets self->owes_sample likewise. */
void sampler_count_precise(struct mutator *self, size_t bytes);

/* How much the thread may allocate in precise objects before the next call of that. */
static inline size_t sampler_precise_room_bytes(const struct mutator *self)
{
    return excess(self->next_sample_bytes, self->allocator.own_bytes);
}

/* Settles that debt, once the thread can be stopped again. A safepoint, so `root` must be one. */
void sampler_hand_over(struct mutator *self, void *const *root, size_t bytes);

/* Before an object is freed explicitly. */
void sampler_note_free(struct mutator *self, void *object);
