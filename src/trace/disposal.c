#include "trace/disposal.h"

#include "heap/sticky.h"
#include "os/buffer.h"

static struct {
    struct buffer objects;
    size_t count;
} pending;

static bool any_kind_disposes(void)
{
    for (unsigned kind = 0; kind < kinds.count; kind++)
        if (kinds.entries[kind].dispose)
            return true;
    return false;
}

size_t disposal_gather(void)
{
    size_t bytes = 0;
    if (!any_kind_disposes())
        return 0;
    FOR_EACH_COLLECTED_SPAN(span)
    {
        if (!kinds.entries[span->kind].dispose)
            continue;
        FOR_EACH_CELL (cell, span) {
            if (!cell_is_dead(span, cell))
                continue;
            cell_keep(span, cell);
            /* Without room in the list, it waits for the next cycle. */
            if (buffer_reserve(&pending.objects, (pending.count + 1) * sizeof(char *))) {
                ((char **)pending.objects.data)[pending.count++] = cell;
                bytes += span->cell_bytes;
            }
        }
    }
    return bytes;
}

void disposal_run(struct allocator *allocator)
{
    char **objects = pending.objects.data;
    for (size_t i = 0; sticky.has_ages && i < pending.count; i++)
        sticky_rejuvenate(objects[i]);
    /* One procedure may look at another dead object, so none is freed until all have run. */
    size_t doomed = 0;
    for (size_t i = 0; i < pending.count; i++)
        if (!kinds.entries[span_of(objects[i])->kind].dispose(objects[i]))
            objects[doomed++] = objects[i];
    size_t listed_bytes = 0;
    for (size_t i = 0; i < doomed; i++) {
        const struct span *span = span_of(objects[i]);
        listed_bytes += span->size_class == SIZE_CLASS_LARGE ? 0 : span->cell_bytes;
        *mark_of(objects[i]) = MARK_UNMARKED;
        allocator_free(allocator, objects[i]);
    }
    /* These cells come back through free lists, where nothing else counts their use against the budget. */
    heap_lock();
    heap.taken_bytes += listed_bytes;
    heap_unlock();
    buffer_trim(&pending.objects, pending.count * sizeof *objects);
    pending.count = 0;
}
