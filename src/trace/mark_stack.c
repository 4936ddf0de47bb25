#include "trace/mark_stack.h"

#include "trace/worklist.h"

#include <string.h>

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

void mark_stack_spill(struct marker *marker, bool must)
{
    size_t count = (size_t)(marker->top - marker->stack) / 2;
    if (!worklist_give(marker->stack, count)) {
        if (!must)
            return;
        atomic_store(&overflowed, true);
        /* A marked object can be found again, but a range of roots cannot. */
        for (const mark_entry *entry = marker->stack; entry < marker->stack + count; entry++)
            if (entry_code(*entry) & ENTRY_RANGE)
                scan_without_pushing(entry_address(*entry), entry_code(*entry) - ENTRY_RANGE);
    }
    marker->top -= count;
    memmove(marker->stack, marker->stack + count, (size_t)(marker->top - marker->stack) * sizeof(mark_entry));
}

bool marker_take_overflow(void)
{
    return atomic_load_explicit(&overflowed, memory_order_relaxed) && atomic_exchange(&overflowed, false);
}
