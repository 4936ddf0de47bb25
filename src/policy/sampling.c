#include "policy/sampling.h"

#include "policy/collector.h"

struct sampling sampling = {.interval_bytes = LGC_SAMPLING_OFF, .low_bytes = SIZE_MAX, .high_bytes = 0};

void sampling_alert_threads(void)
{
    FOR_EACH_MUTATOR (mutator)
        mutator->inlined.limit = NULL;
}

void sampling_restart_counts(void)
{
    /* What a thread has bumped so far is added when it next leaves the inline path. */
    FOR_EACH_MUTATOR (mutator)
        mutator->unsampled_bytes = mutator->counted_cursor - mutator->inlined.cursor;
}

size_t sampling_room_bytes(const struct mutator *self, size_t largest_bytes)
{
    if (sampling.low_bytes <= min_size(sampling.high_bytes, largest_bytes))
        return 0;
    return excess(sampling.interval_bytes, (size_t)self->unsampled_bytes + 1);
}

static void report(enum event_type event, void *const *root, lgc_type type, size_t bytes)
{
    if (!collector_lock_unless_stuck())
        return;
    /* Boehm's callbacks may allocate. */
    if (!events_are_being_told())
        events_emit((struct event){.type = event, .allocation = {*root, bytes, type}});
    collector_unlock();
}

void sampling_note(struct mutator *self, void *const *root, lgc_type type, size_t bytes)
{
    self->unsampled_bytes += (ptrdiff_t)bytes;
    if ((size_t)self->unsampled_bytes >= sampling.interval_bytes) {
        self->unsampled_bytes = 0;
        report(EVENT_ALLOCATION_SAMPLED, root, type, bytes);
    }
    if (sampling.low_bytes <= bytes && bytes <= sampling.high_bytes)
        report(EVENT_ALLOCATION_IN_RANGE, root, type, bytes);
}

void sampling_note_failure(lgc_type type, size_t bytes)
{
    report(EVENT_OUT_OF_MEMORY, &(void *){NULL}, type, bytes);
}
