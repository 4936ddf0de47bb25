/* The write barrier's slow path, and its forms for many fields. */
#include "api/precise/caller.h"
#include "heap/precise/cards.h"
#include "trace/precise/snapshot.h"
#include "trace/precise/types.h"

static bool is_watched(const void *object)
{
    return card_rules.are_kept ? *header_of(object) & HEADER_OLD : card_rules.are_for_marker;
}

/* A marked object will be scanned whoever holds it. A stale word may point to an unmapped off-heap one. */
ALWAYS_INLINE bool needs_card(uintptr_t value)
{
    if (value_is_remembered(value))
        return true;
    const char *object = UNLIKELY(card_rules.are_for_marker) ? value_object(value) : NULL;
    return object && (is_off_heap(object) || !object_is_marked(object));
}

ALWAYS_INLINE void check_store(const char *function, lgc_thread *thread, const void *object, const void *slot,
                               uintptr_t value)
{
    caller_check(function, thread);
    if (UNLIKELY(collector.verify))
        verify_store(function, object, slot, value);
}

ALWAYS_INLINE void note_overwriting(const void *object, const uintptr_t *slots, size_t count)
{
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log_slots(object, slots, count);
}

ALWAYS_INLINE void note_store(lgc_thread *thread, const void *object, const void *slot, uintptr_t value)
{
    if (!is_watched(object) || !needs_card(value))
        return;
    card_dirty(slot);
    thread_of(thread)->dirtied_cards++;
}

void lgc_store_slow(lgc_thread *thread, void *object, void *slot, const void *value)
{
    check_store("lgc_store", thread, object, slot, (uintptr_t)value);
    note_overwriting(object, slot, 1);
    __atomic_store_n((uintptr_t *)slot, (uintptr_t)value, __ATOMIC_RELEASE);
    note_store(thread, object, slot, (uintptr_t)value);
}

void *lgc_compare_and_swap(lgc_thread *thread, void *object, void *slot, const void *expected,
                           const void *value)
{
    check_store(__func__, thread, object, slot, (uintptr_t)value);
    uintptr_t found = (uintptr_t)expected;
    if (__atomic_compare_exchange_n((uintptr_t *)slot, &found, (uintptr_t)value, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST)) {
        note_overwriting(object, &found, 1);
        note_store(thread, object, slot, (uintptr_t)value);
    }
    return (void *)found;
}

static void check_range(const char *function, lgc_thread *thread, const void *object, const uintptr_t *slots,
                        size_t count)
{
    caller_check(function, thread);
    caller_check_object(function, object);
    size_t offset = (uintptr_t)slots - (uintptr_t)object;
    size_t bytes = object_bytes(object);
    REQUIRE_IN(function, !count || (offset && offset < bytes && count <= (bytes - offset) / WORD_BYTES),
               "%zu slots from %p lie outside the fields of the object at %p, which has %zu bytes", count,
               (const void *)slots, object, bytes);
}

void lgc_copy(lgc_thread *thread, void *object, void *destination, const void *source, size_t count)
{
    uintptr_t *slots = destination;
    const uintptr_t *values = source;
    check_range(__func__, thread, object, slots, count);
    for (size_t i = 0; UNLIKELY(collector.verify) && i < count; i++)
        verify_store(__func__, object, &slots[i], values[i]);
    note_overwriting(object, slots, count);
    cpu_move_words(slots, values, count);
    /* By what has arrived, since another thread may be changing the source. */
    for (size_t i = 0; is_watched(object) && i < count; i++)
        if (needs_card(slots[i]))
            card_dirty(&slots[i]);
}

void lgc_fill(lgc_thread *thread, void *object, void *destination, const void *value, size_t count)
{
    uintptr_t *slots = destination;
    check_range(__func__, thread, object, slots, count);
    for (size_t i = 0; UNLIKELY(collector.verify) && i < count; i++)
        verify_store(__func__, object, &slots[i], (uintptr_t)value);
    note_overwriting(object, slots, count);
    for (size_t i = 0; i < count; i++)
        slots[i] = (uintptr_t)value;
    if (count && is_watched(object) && needs_card((uintptr_t)value))
        cards_dirty(destination, count * WORD_BYTES);
}

void lgc_will_change(lgc_thread *thread, void *object)
{
    CALLER(thread);
    REQUIRE_OBJECT(object);
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log_contents(object);
    if (is_watched(object))
        cards_dirty(object, type_find(lgc_type_of(object))->info.trace ? WORD_BYTES : object_bytes(object));
}
