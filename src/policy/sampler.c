#include "policy/sampler.h"

#include "events/chance.h"
#include "policy/collector.h"

#include <errno.h>

/* No sum of distances or weights then overflows. */
#define LARGEST_MEAN_BYTES ((size_t)1 << 40)

struct sampler sampler;

void sampler_set_mean(size_t mean_bytes)
{
    if (mean_bytes) {
        __atomic_store_n(&sampler.mean_bytes, min_size(mean_bytes, LARGEST_MEAN_BYTES), __ATOMIC_RELAXED);
        __atomic_store_n(&sampler.epoch, sampler.epoch + 1, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&free_detours.has_quotas, mean_bytes && !sampler.survivor, __ATOMIC_RELEASE);
    __atomic_store_n(&collector.samples_sites, mean_bytes != 0, __ATOMIC_RELEASE);
}

static size_t draw_bytes(struct mutator *self)
{
    return chance_distance_bytes(&self->random_state, self->sampler_mean_bytes);
}

static NOINLINE void begin_epoch(struct mutator *self, size_t counted_bytes)
{
    self->sampler_epoch = __atomic_load_n(&sampler.epoch, __ATOMIC_ACQUIRE);
    self->sampler_mean_bytes = __atomic_load_n(&sampler.mean_bytes, __ATOMIC_RELAXED);
    self->random_state ^= os_now_ns() ^ self->serial << 40;
    self->next_sample_bytes = counted_bytes + draw_bytes(self);
    if (!sampler.survivor)
        memset(self->allocator.quota_bytes, 0, kinds.count * sizeof *self->allocator.quota_bytes);
}

static size_t draw_quota(struct mutator *self, size_t cell_bytes)
{
    return draw_bytes(self) / cell_bytes * cell_bytes + 1;
}

/* Distances have no memory, so one for each bin is as good as one for the thread. */
static size_t *open_quota(struct mutator *self, unsigned kind, unsigned size_class)
{
    if (!sampler_knows(self))
        begin_epoch(self, 0);
    size_t *quota = quota_of(&self->allocator, kind, size_class);
    if (!*quota)
        *quota = draw_quota(self, size_classes[size_class].cell_bytes);
    return quota;
}

/* Counts the object that the program is about to get. */
static void count_first(struct mutator *self, size_t *quota, size_t cell_bytes)
{
    bool is_chosen = *quota <= cell_bytes;
    self->owes_sample |= is_chosen;
    *quota = is_chosen ? draw_quota(self, cell_bytes) : *quota - cell_bytes;
}

static NOINLINE void fit_bin(struct mutator *self, unsigned kind, unsigned size_class, size_t held_bytes)
{
    size_t *quota = open_quota(self, kind, size_class);
    count_first(self, quota, size_classes[size_class].cell_bytes);
    if (*quota <= held_bytes)
        bin_cut(&self->allocator, kind, size_class, *quota - 1);
    *quota -= min_size(held_bytes, *quota - 1);
}

void *sampler_refill(struct mutator *self, unsigned kind, unsigned size_class)
{
    struct bin *bin = &self->allocator.bins[kind][size_class];
    bool is_empty = bin->cursor == bin->limit && !bin->list;
    void *object = allocator_refill(&self->allocator, kind, size_class);
    if (UNLIKELY(!object || !is_empty))
        return object;
    size_t held_bytes = (size_t)(bin->limit - bin->cursor) + bin_listed_bytes(bin);
    size_t *quota = quota_of(&self->allocator, kind, size_class);
    if (LIKELY(sampler_knows(self) && *quota > held_bytes + bin->cell_bytes))
        *quota -= held_bytes + bin->cell_bytes;
    else
        fit_bin(self, kind, size_class, held_bytes);
    return object;
}

/* A batch ends before the chosen object, because only a batch's first is allocated by the caller's stack. */
static NOINLINE void fit_batch(struct mutator *self, void *batch, size_t counted_bytes)
{
    const struct span *span = span_of(batch);
    size_t *quota = open_quota(self, span->kind, span->size_class);
    *quota += counted_bytes;
    count_first(self, quota, span->cell_bytes);
    *quota -= batch_cut(&self->allocator, batch, span->cell_bytes + *quota - 1) - span->cell_bytes;
}

/* Rises by what a thread takes from the heap, whether or not that is reported meanwhile. */
static size_t taken_bytes(const struct allocator *allocator)
{
    return allocator->own_bytes + (size_t)allocator->unreported_bytes - allocator->reported_freed_bytes;
}

void *sampler_take_batch(struct mutator *self, unsigned kind, unsigned size_class)
{
    struct allocator *allocator = &self->allocator;
    const struct bin *bin = &allocator->bins[kind][size_class];
    size_t listed_bytes = UNLIKELY(bin->list) ? bin_listed_bytes(bin) : 0;
    size_t bytes_before = taken_bytes(allocator);
    void *batch = allocator_take_batch(allocator, kind, size_class);
    size_t bytes = taken_bytes(allocator) - bytes_before;
    size_t *quota = quota_of(allocator, kind, size_class);
    if (LIKELY(sampler_knows(self) && *quota > bytes))
        *quota -= bytes;
    else if (batch)
        fit_batch(self, batch, bin->list ? 0 : listed_bytes);
    return batch;
}

void sampler_count_large(struct mutator *self, size_t bytes)
{
    if (!sampler_knows(self))
        begin_epoch(self, 0);
    self->owes_sample |= draw_bytes(self) < bytes;
}

void sampler_count_precise(struct mutator *self, size_t bytes)
{
    size_t total_bytes = self->allocator.own_bytes;
    if (UNLIKELY(!sampler_knows(self)))
        begin_epoch(self, total_bytes - bytes);
    if (total_bytes > self->next_sample_bytes) {
        self->owes_sample = true;
        self->next_sample_bytes = total_bytes + draw_bytes(self);
    }
}

void sampler_hand_over(struct mutator *self, void *const *root, size_t bytes)
{
    int saved_errno = errno;
    self->owes_sample = false;
    if (collector_lock_unless_stuck()) {
        /* Boehm's callbacks may allocate. */
        bool was_busy = sampler.is_busy;
        sampler.is_busy = true;
        if (collector.samples_sites && !events_are_being_told())
            sampler.follow(self, *root, bytes, chance_weight_bytes(bytes, self->sampler_mean_bytes));
        sampler.is_busy = was_busy;
        collector_unlock();
    }
    errno = saved_errno;
}

void sampler_note_free(struct mutator *self, void *object)
{
    const struct span *span = span_of(object);
    if (span->size_class != SIZE_CLASS_LARGE)
        open_quota(self, span->kind, span->size_class);
    if (!__atomic_load_n(sampler_bucket(object), __ATOMIC_RELAXED))
        return;
    int saved_errno = errno;
    if (collector_lock_unless_stuck()) {
        bool was_busy = sampler.is_busy;
        sampler.is_busy = true;
        sampler.forget(object);
        sampler.is_busy = was_busy;
        collector_unlock();
    }
    errno = saved_errno;
}
