#include "trace/precise/snapshot_references.h"

#include "os/memory.h"
#include "trace/mark_stack.h"
#include "trace/precise/snapshot.h"

enum {
    /* Each may cost two misses and a page fault. */
    SLICE_REFERENCES = 32,
    /* The table cannot grow, for that would take one long pause, and more ephemerons may turn up. */
    FEWEST_BUCKETS = 1 << 16,
};

static struct {
    size_t reviewed_count; /* of marking.references */
    bool is_clearing;
    /* Chains of the ephemerons that await their keys. With these, a chain of keys takes linear time. */
    struct reference **buckets;
    size_t bucket_count;
} listed;

static struct reference *listed_at(size_t index)
{
    return (struct reference *)entry_address(((mark_entry *)marking.references.entries.data)[index]);
}

static bool has_marked_key(const struct reference *reference)
{
    return object_is_marked(value_object(reference->key));
}

bool snapshot_reference_is_doomed(const struct reference *reference)
{
    return listed.is_clearing && reference->link && reference->link != REFERENCE_CLEARED &&
           !has_marked_key(reference);
}

static struct reference **bucket_of(const char *key)
{
    return &listed.buckets[((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32) * listed.bucket_count >> 32];
}

static void await_key(struct reference *ephemeron)
{
    if (!listed.buckets) {
        listed.bucket_count = min_size(max_size(marking.references.count, FEWEST_BUCKETS), UINT32_MAX);
        listed.buckets = os_map(listed.bucket_count * sizeof(void *));
    }
    marking.watches_keys = listed.buckets != NULL;
    if (!listed.buckets) {
        marking.has_overflowed = true;
        return;
    }
    struct reference **bucket = bucket_of(value_object(ephemeron->key));
    ephemeron->link = *bucket ?: REFERENCE_LISTED;
    *bucket = ephemeron;
}

bool snapshot_references_review_slice(void)
{
    size_t count = min_size(marking.references.count - listed.reviewed_count, SLICE_REFERENCES);
    for (size_t i = 0; i < count; i++) {
        struct reference *reference = listed_at(listed.reviewed_count++);
        if (header_type(reference->header) != LGC_TYPE_EPHEMERON)
            continue;
        if (has_marked_key(reference))
            snapshot_reach(value_object(reference->value), NULL);
        else
            await_key(reference);
    }
    return count != 0;
}

void snapshot_references_wake(const char *object)
{
    for (struct reference **link = bucket_of(object), *each; (each = *link) && each != REFERENCE_LISTED;) {
        if (value_object(each->key) != object) {
            link = &each->link;
            continue;
        }
        *link = each->link;
        snapshot_reach(value_object(each->value), NULL);
    }
}

static void stop_watching(void)
{
    if (listed.buckets)
        os_unmap(listed.buckets, listed.bucket_count * sizeof(void *));
    listed.buckets = NULL;
    listed.reviewed_count = 0;
    marking.watches_keys = false;
}

void snapshot_references_begin_clearing(void)
{
    stop_watching();
    listed.is_clearing = true;
}

bool snapshot_references_clear_slice(void)
{
    size_t count = min_size(marking.references.count, SLICE_REFERENCES);
    for (size_t i = 0; i < count; i++) {
        struct reference *reference = listed_at(--marking.references.count);
        if (has_marked_key(reference))
            reference->link = NULL;
        else
            reference_clear(reference);
    }
    listed.is_clearing = count != 0;
    return listed.is_clearing;
}

void snapshot_references_abandon(void)
{
    stop_watching();
    while (marking.references.count)
        listed_at(--marking.references.count)->link = NULL;
}
