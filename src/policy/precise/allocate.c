#include "policy/precise/allocate.h"

#include "heap/large.h"
#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "heap/precise/off_heap.h"
#include "heap/precise/pretouch.h"
#include "policy/allocate.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/excessive.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "policy/sampler.h"
#include "policy/sampling.h"
#include "policy/sizing.h"
#include "policy/thresholds.h"
#include "trace/precise/snapshot.h"
#include "trace/precise/types.h"

#include <errno.h>

/* Little enough for those who watch, and much more than a buffer. */
#define UNREPORTED_BYTES (256 * KIB)

enum {
    /* Of the cycles that collect-every causes, where there is a nursery. */
    STRESS_CYCLES_PER_GLOBAL = 8
};

/* Of large objects. */
static unsigned pointer_free_kind, scanned_kind;

static bool is_young(const void *object)
{
    return generation_of(object) != BLOCK_TENURED;
}

void precise_allocation_init(void)
{
    sampler.survivor = trace_survivor;
    sampler.is_young = is_young;
    pointer_free_kind = kind_add((struct kind){.cleared = true});
    scanned_kind = kind_add((struct kind){.layout_adds_size = true});
}

static void *make_small(char *object, const struct precise_thread *self, uint64_t age_bits)
{
    if (!object)
        return NULL;
    *header_of(object) = (uint64_t)self->wanted_type << LGC_TYPE_SHIFT | age_bits | self->wanted_bytes;
    memset(object + WORD_BYTES, 0, self->wanted_bytes - WORD_BYTES);
    return object;
}

static void *take_from_buffer(struct mutator *mutator, const struct request *request)
{
    (void)request;
    struct precise_thread *self = (struct precise_thread *)mutator;
    char *object;
    if (!bump_take(&self->bumper.main, self->wanted_bytes, &object)) {
        object = bumper_take_slowly(&self->bumper, birth_source, self->wanted_bytes, self->buffer_bytes);
        self->buffer_bytes = min_size(2 * self->buffer_bytes, MIXED_SPAN_BYTES);
    }
    return make_small(object, self, 0);
}

/* For a heap too full to have a nursery, whose tenured spans may still have gaps. */
static void *take_from_any_space(struct mutator *mutator, const struct request *request)
{
    struct precise_thread *self = (struct precise_thread *)mutator;
    char *object = take_from_buffer(mutator, request);
    if (object)
        return object;
    if (!bump_take(&self->tenured_bumper.main, self->wanted_bytes, &object))
        object =
            bumper_take_slowly(&self->tenured_bumper, &tenured_source, self->wanted_bytes, MIXED_SPAN_BYTES);
    if (object)
        cell_set_mark(span_of(object), object, start_mark(object, self->wanted_bytes));
    return make_small(object, self, HEADER_OLD);
}

static void *take_large(struct mutator *mutator, const struct request *request)
{
    (void)request;
    const struct precise_thread *self = (const struct precise_thread *)mutator;
    size_t bytes = self->wanted_bytes;
    bool has_references = type_has_values(type_find(self->wanted_type));
    char *object = bytes >= precise_options.off_heap_from_bytes ? off_heap_allocate(bytes) : NULL;
    if (object) {
        off_heap_prefix(object)->has_references = has_references;
    } else {
        /* Also where the system will map no more, but the heap has the addresses. */
        object = large_allocate(has_references ? scanned_kind : pointer_free_kind, bytes, BLOCK_BYTES);
        if (!object)
            return NULL;
        span_of(object)->cell_bytes = bytes;
    }
    *header_of(object) = (uint64_t)self->wanted_type << LGC_TYPE_SHIFT | HEADER_OLD;
    if (UNLIKELY(snapshot.is_open))
        snapshot_note_large(object);
    return object;
}

static bool allocate_in_full_nursery(struct precise_thread *self, struct request *request)
{
    request->attempt = take_from_any_space;
    collector_lock();
    self->newborn = take_from_buffer(&self->mutator, request);
    bool met = self->newborn != NULL;
    if (!met && young_can_be_renewed() && collector_can_collect())
        met = allocate_after_cycle(&self->mutator, request,
                                   (struct cycle_order){.cause = CAUSE_ALLOCATION,
                                                        .reason = "nursery full",
                                                        .request_bytes = request->object_bytes,
                                                        .type = CYCLE_SCAVENGE});
    collector_unlock();
    return met || allocate_in_full_heap(&self->mutator, request);
}

/* Leaves the object in self->newborn. */
static bool obtain(struct precise_thread *self)
{
    bool is_small = self->wanted_bytes <= LGC_LARGEST_INLINE_BYTES;
    self->newborn = is_small ? take_from_buffer(&self->mutator, NULL) : take_large(&self->mutator, NULL);
    if (LIKELY(self->newborn))
        return true;
    struct request request = {.bytes = is_small ? MIXED_SPAN_BYTES : off_heap_footprint(self->wanted_bytes),
                              .result = &self->newborn,
                              .attempt = is_small ? take_from_buffer : take_large,
                              .object_bytes = self->wanted_bytes};
    int saved_errno = errno;
    bool met = is_small && collector.policy->scavenge ? allocate_in_full_nursery(self, &request)
                                                      : allocate_in_full_heap(&self->mutator, &request);
    errno = saved_errno;
    return met && !excessive_take_verdict();
}

static size_t stress_room_bytes(const struct precise_thread *self)
{
    size_t bytes = self->mutator.allocator.own_bytes - self->bytes_at_last_stress;
    return collector.collect_every_bytes ? excess(collector.collect_every_bytes, bytes) : SIZE_MAX;
}

static void collect_under_stress(struct precise_thread *self)
{
    static atomic_uint count;
    unsigned turn = atomic_fetch_add(&count, 1) + 1;
    bool is_local = collector.policy->scavenge && (turn % STRESS_CYCLES_PER_GLOBAL || overlap.cycle);
    /* Under a nursery, every other global cycle is in one pause. */
    bool overlaps = overlap.cycle || (!is_local && concurrent_is_allowed() &&
                                      (!collector.policy->scavenge || turn / STRESS_CYCLES_PER_GLOBAL % 2));
    self->bytes_at_last_stress = self->mutator.allocator.own_bytes;
    if (is_local || !overlaps)
        collector_collect((struct cycle_order){.cause = CAUSE_STRESS,
                                               .reason = "collect-every",
                                               .type = is_local ? CYCLE_SCAVENGE : CYCLE_GLOBAL});
    if (overlaps)
        overlap_attend(true);
}

static void attend_to_overlap(struct precise_thread *self)
{
    size_t bytes = self->mutator.allocator.own_bytes + self->wanted_bytes;
    if (bytes < self->bytes_at_last_attention + ATTENTION_STEP_BYTES)
        return;
    self->bytes_at_last_attention = bytes;
    overlap_attend(false);
}

static size_t inline_room_bytes(const struct precise_thread *self)
{
    if (collector.verify || precise_options.buffers == SWITCH_OFF)
        return 0;
    size_t bytes = collector.samples_sites ? sampler_precise_room_bytes(&self->mutator) : SIZE_MAX;
    if (LIKELY(!collector.watches_allocation))
        return bytes;
    bytes = min_size(bytes, stress_room_bytes(self));
    return min_size(bytes, sampling_room_bytes(&self->mutator, LGC_LARGEST_INLINE_BYTES));
}

static void *fail(struct precise_thread *self, lgc_type type, size_t bytes)
{
    self->newborn = NULL;
    self->wanted_bytes = 0;
    sampling_note_failure(type, bytes);
    errno = ENOMEM;
    return NULL;
}

static void count_newborn(struct precise_thread *self, size_t bytes)
{
    bool is_large = bytes > LGC_LARGEST_INLINE_BYTES;
    self->mutator.allocator.own_bytes += bytes;
    /* The heap has counted it, in granules. */
    self->reported_bytes += is_large ? round_up(bytes, GRANULE_BYTES) : 0;
    if (UNLIKELY(self->mutator.allocator.own_bytes >= self->reported_bytes + UNREPORTED_BYTES))
        thread_report_allocation(self);
    if (UNLIKELY(LOAD_RELAXED(tally)) && bytes >= LGC_LEAST_PROFILED_BYTES)
        tally_objects_locking(is_large                                        ? TALLY_LARGE
                              : generation_of(self->newborn) == BLOCK_TENURED ? TALLY_SMALL
                                                                              : TALLY_NURSERY,
                              bytes, 1);
}

/* For the plain stores that a new object takes. A concurrent marker leaves it alone, unless it has had a
 * pause since, which only a large one's epoch can rule out. */
static bool needs_dirty_cards(char *object)
{
    if (card_rules.are_kept)
        return *header_of(object) & HEADER_OLD;
    if (!card_rules.are_for_marker || *header_of(object) & HEADER_SIZE)
        return card_rules.are_for_marker;
    return large_object_epoch(object) != space.epoch;
}

void *precise_allocate(struct precise_thread *self, lgc_type type, size_t bytes)
{
    struct mutator *mutator = &self->mutator;
    thread_close_inline_path(self);
    if (UNLIKELY(bytes > space.largest_bytes))
        return fail(self, type, bytes);
    size_t size = max_size(round_up(bytes, LGC_ALIGNMENT), LGC_SMALLEST_BYTES);
    self->wanted_type = type;
    self->wanted_bytes = size;
    mutator_poll(mutator);
    collector_listen_for_doorbell();
    if (UNLIKELY(collector.collect_every_bytes) && stress_room_bytes(self) < size)
        collect_under_stress(self);
    if (UNLIKELY(overlap_wants_attention()))
        attend_to_overlap(self);
    if (UNLIKELY(pretouch_is_due()))
        pretouch_step();
    if (UNLIKELY(!obtain(self)))
        return fail(self, type, bytes);
    self->wanted_bytes = 0;
    count_newborn(self, size);
    if (UNLIKELY(__atomic_load_n(&collector.samples_sites, __ATOMIC_ACQUIRE))) {
        sampler_count_precise(mutator, size);
        if (mutator->owes_sample)
            sampler_hand_over(mutator, &self->newborn, size);
    }
    if (UNLIKELY(collector.watches_allocation)) {
        sampling_note(mutator, &self->newborn, self->wanted_type, size);
        thresholds_watch_usage();
    }
    char *object = self->newborn;
    self->newborn = NULL;
    if (UNLIKELY(needs_dirty_cards(object)) && type_has_values(type_find(lgc_type_of(object))))
        cards_dirty(object, size);
    STORE_RELAXED(mutator->inlined.largest_inline_bytes,
                  LOAD_RELAXED(tally) ? LGC_ALWAYS_INLINE_BYTES : LGC_LARGEST_INLINE_BYTES);
    thread_open_inline_path(self, inline_room_bytes(self));
    return object;
}
