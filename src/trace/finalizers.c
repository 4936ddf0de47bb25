#include "trace/finalizers.h"

#include "events/events.h"
#include "trace/closure.h"

#include <string.h>

struct finalizers finalizers = {.registered = {.entry_bytes = sizeof(struct finalizer)}};

static struct finalizer *registered(void)
{
    return finalizers.registered.entries.data;
}

static struct finalizer *ready(void)
{
    return finalizers.ready.data;
}

bool finalizers_set(struct finalizer finalizer, struct finalizer *previous)
{
    struct finalizer *slot = address_map_find(&finalizers.registered, finalizer.entry.key);
    *previous = slot ? *slot : (struct finalizer){0};
    if (!finalizer.run) {
        address_map_remove(&finalizers.registered, finalizer.entry.key);
        return true;
    }
    if (!slot) {
        slot = address_map_add(&finalizers.registered, finalizer.entry.key);
        if (!slot)
            return false;
        finalizers.added++;
    }
    finalizer.entry.next = slot->entry.next;
    *slot = finalizer;
    return true;
}

bool finalizers_take_ready(struct finalizer *finalizer)
{
    if (!finalizers_are_ready())
        return false;
    *finalizer = ready()[finalizers.ready_first++];
    return true;
}

static void pack_ready(void)
{
    size_t count = finalizers.ready_end - finalizers.ready_first;
    if (count)
        memmove(ready(), ready() + finalizers.ready_first, count * sizeof(struct finalizer));
    buffer_trim(&finalizers.ready, finalizers.ready_end * sizeof(struct finalizer));
    finalizers.ready_first = 0;
    finalizers.ready_end = count;
}

/* Moves the chosen finalizers to the queue. Any that does not fit stays registered.
 * The table is left to be reindexed. */
static void make_ready(bool (*chosen)(const struct finalizer *finalizer))
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < finalizers.registered.count; i++) {
        struct finalizer finalizer = registered()[i];
        if (chosen(&finalizer) &&
            buffer_reserve(&finalizers.ready, (finalizers.ready_end + 1) * sizeof finalizer))
            ready()[finalizers.ready_end++] = finalizer;
        else
            registered()[kept++] = finalizer;
    }
    address_map_truncate(&finalizers.registered, kept);
}

static bool is_any(const struct finalizer *finalizer)
{
    return finalizer != NULL;
}

void finalizers_make_all_ready(void)
{
    make_ready(is_any);
    address_map_reindex(&finalizers.registered);
}

void finalizers_restart_counts(void)
{
    pack_ready();
    finalizers.added = 0;
    finalizers.newly_ready = 0;
}

void finalizers_push_roots(struct marker *marker)
{
    finalizers_restart_counts();
    finalizers_push_held(marker);
}

void finalizers_push_held(struct marker *marker)
{
    for (uint32_t i = 0; i < finalizers.registered.count; i++)
        marker_mark(marker, (uintptr_t)registered()[i].data);
    for (size_t i = finalizers.ready_first; i < finalizers.ready_end; i++) {
        marker_mark(marker, (uintptr_t)ready()[i].entry.key);
        marker_mark(marker, (uintptr_t)ready()[i].data);
    }
}

static bool is_dead(const struct finalizer *finalizer)
{
    return is_unreached(finalizer->entry.key);
}

static bool is_dead_and_not_last(const struct finalizer *finalizer)
{
    return finalizer->entry.tag != ORDER_LAST && is_dead(finalizer);
}

bool finalizers_have_dead(void)
{
    for (uint32_t i = 0; i < finalizers.registered.count; i++)
        if (is_dead(&registered()[i]))
            return true;
    return false;
}

/* An object that the program freed with its finalizer still registered has nothing left to finalize. */
static void drop_freed(void)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < finalizers.registered.count; i++) {
        const char *object = registered()[i].entry.key;
        if (!is_unreached(object) ||
            (cell_around(object) == object && cell_is_allocated(span_of(object), object)))
            registered()[kept++] = registered()[i];
    }
    address_map_truncate(&finalizers.registered, kept);
}

static void scan_ignoring_self(struct marker *marker, const char *object)
{
    const struct span *span = span_of(object);
    if (span->shape == SHAPE_POINTER_FREE)
        return;
    for (const uintptr_t *word = (const uintptr_t *)object; (const char *)word < object + span->cell_bytes;
         word++)
        if (*word - (uintptr_t)object >= span->cell_bytes)
            marker_mark(marker, *word);
}

/* Whatever this reaches is not finalized in this cycle. */
static void mark_from_ordered(struct marker *marker)
{
    bool reported = false;
    for (uint32_t i = 0; i < finalizers.registered.count; i++) {
        const struct finalizer *finalizer = &registered()[i];
        if (finalizer->entry.tag == ORDER_NONE || !is_dead(finalizer))
            continue;
        if (finalizer->entry.tag == ORDER_IGNORE_SELF)
            scan_ignoring_self(marker, finalizer->entry.key);
        else
            marker_scan_object(marker, finalizer->entry.key);
        closure_complete(marker, false);
        if (!reported && !is_dead(finalizer)) {
            events_emit((struct event){.type = EVENT_FINALIZATION_CYCLE, .object = finalizer->entry.key});
            reported = true;
        }
    }
}

static void make_ready_and_mark(struct marker *marker, bool (*chosen)(const struct finalizer *finalizer))
{
    size_t first = finalizers.ready_end;
    make_ready(chosen);
    for (size_t i = first; i < finalizers.ready_end; i++)
        marker_mark(marker, (uintptr_t)ready()[i].entry.key);
    for (uint32_t i = 0; i < finalizers.registered.count; i++)
        if (chosen(&registered()[i]))
            marker_mark(marker, (uintptr_t)registered()[i].entry.key);
    closure_complete(marker, false);
    finalizers.newly_ready += finalizers.ready_end - first;
}

void finalizers_process(struct marker *marker)
{
    drop_freed();
    mark_from_ordered(marker);
    make_ready_and_mark(marker, is_dead_and_not_last);
    if (finalizers_have_dead())
        make_ready_and_mark(marker, is_dead);
    address_map_reindex(&finalizers.registered);
}
