#include "trace/mark_stack.h"

#include "trace/worklist.h"

static atomic_bool overflowed;

/* Marks what the words refer to and leaves the scanning of that to marker_take_overflow's caller. */
static void scan_without_pushing(const uintptr_t *word, size_t count)
{
    for (mark_entry unused; count; count--) {
        size_t offset = space_offset((const void *)*word++);
        if (offset < space.bytes)
            mark_through_span(&unused, offset);
    }
}

static void drop_entries(const mark_entry *entries, size_t count)
{
    atomic_store(&overflowed, true);
    /* A marked object can be found again, but a range of roots cannot. */
    for (const mark_entry *entry = entries; entry < entries + count; entry++)
        if (entry_code(*entry) & ENTRY_RANGE)
            scan_without_pushing(entry_address(*entry), entry_code(*entry) - ENTRY_RANGE);
}

void mark_stack_spill(struct marker *marker)
{
    worklist_spill(marker, drop_entries);
}

void mark_stack_give_all(struct marker *marker)
{
    if (!worklist_give_all(marker))
        drop_entries(marker->stack, (size_t)(marker->top - marker->stack));
    marker->top = marker->stack;
}

bool marker_take_overflow(void)
{
    return atomic_load_explicit(&overflowed, memory_order_relaxed) && atomic_exchange(&overflowed, false);
}
