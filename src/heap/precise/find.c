#include "heap/precise/find.h"

#include "heap/precise/lazy_sweep.h"
#include "heap/precise/off_heap.h"
#include "os/output.h"

/* Gives a mark byte to every object that starts before this offset. Returns the bytes walked. */
static size_t index_up_to(struct span *span, size_t offset)
{
    char *first = span_start(span) + (size_t)span->indexed_words * WORD_BYTES;
    char *end = span_start(span) + min_size(offset, span->frontier);
    char *object = first;
    while (object < end) {
        uint64_t header = *header_of(object);
        size_t bytes = header_footprint(header);
        if (UNLIKELY(!bytes || object + bytes > span_start(span) + span->frontier))
            os_fatal(
                "the header at %p has been overwritten with %#lx, most likely by a write past the end of "
                "the object before it",
                (void *)object, (unsigned long)header);
        if (header_type(header))
            *mark_of(object) |= start_mark(object, bytes);
        object += bytes;
    }
    span->has_marks |= object != first;
    span->indexed_words = (uint16_t)((size_t)(object - span_start(span)) / WORD_BYTES);
    return (size_t)(object - first);
}

typedef uint64_t __attribute__((may_alias)) mark_word;

char *find_marked_around(const struct span *span, const char *address)
{
    size_t reach_bytes =
        min_size((size_t)(address - span_start(span)), LGC_LARGEST_INLINE_BYTES + WORD_BYTES);
    for (const uint8_t *mark = mark_of(address); mark >= mark_of(address - reach_bytes); mark--) {
        if ((uintptr_t)(mark + 1) % WORD_BYTES == 0 && !*(const mark_word *)(mark + 1 - WORD_BYTES))
            mark -= WORD_BYTES - 1;
        else if (*mark && marked_object(mark) <= address)
            return address < marked_object(mark) + marked_footprint(mark) ? marked_object(mark) : NULL;
    }
    return NULL;
}

static char *find_any_around(const void *address, size_t *walked_bytes)
{
    if (space_offset(address) >= space.bytes)
        return off_heap_object_around(address);
    struct span *span = span_of(address);
    size_t offset = (size_t)((const char *)address - span_start(span));
    if (span->size_class != SIZE_CLASS_MIXED)
        return offset < span->cell_bytes ? span_start(span) : NULL;
    *walked_bytes += index_up_to(span, offset + 1);
    return span->has_marks ? find_marked_around(span, address) : NULL;
}

char *find_object_around(const void *address, size_t *walked_bytes)
{
    char *object = find_any_around(address, walked_bytes);
    return object && !object_awaits_freeing(object) ? object : NULL;
}

void find_marked_objects(void (*visit)(char *object, void *context), void *context)
{
    FOR_EACH_SPAN (span) {
        if (span->size_class != SIZE_CLASS_MIXED)
            visit(span_start(span), context);
        else if (span->has_marks)
            FOR_EACH_MARKED_OBJECT (object, span)
                visit(object, context);
    }
    FOR_EACH_OFF_HEAP_OBJECT (each)
        visit(each->object, context);
}

void find_all_objects(void (*visit)(char *object, void *context), void *context)
{
    FOR_EACH_SPAN (span)
        if (span->size_class == SIZE_CLASS_MIXED)
            index_up_to(span, MIXED_SPAN_BYTES);
    find_marked_objects(visit, context);
}
