/* The collector points to its marker. The marker holds two bitmaps, then pointers to that of the last marking
 * and to that of the next, and then the heap's range. A bitmap holds that range too and, further on, its bits
 * and their number. */
#include "jvm/hotspot/bitmap.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/layout.h"
#include "jvm/hotspot/tables.h"
#include "os/agent/peek.h"

enum {
    /* Several times what lies before the second pointer, and what a bitmap takes. */
    MARKER_WORDS = 64,
    BITMAP_WORDS = 8,
};

static struct {
    uintptr_t pointer; /* the marker's field */
    size_t bits_offset;
} bitmap;

static bool is_heap_range(const uintptr_t *words)
{
    return words[0] == jvm_collector.heap_start && words[1] == jvm_collector.reserved_bytes / sizeof *words;
}

/* Where the address of its bits is, or 0 if it is no bitmap of the heap. */
static size_t bits_offset_in(const uintptr_t *words)
{
    bool has_range = false;
    for (size_t index = 0; index + 1 < BITMAP_WORDS; index++) {
        if (!has_range && is_heap_range(words + index)) {
            has_range = true;
            index++;
        } else if (has_range && words[index] && words[index] % sizeof *words == 0 &&
                   words[index + 1] == jvm_collector.reserved_bytes / layout.alignment) {
            return index * sizeof *words;
        }
    }
    return 0;
}

static size_t bits_offset_at(uintptr_t marker, const uintptr_t *words, size_t field)
{
    size_t index = (words[field] - marker) / sizeof *words;
    return words[field] > marker && index < field ? bits_offset_in(words + index) : 0;
}

static unsigned search_marker(uintptr_t marker)
{
    uintptr_t words[MARKER_WORDS + BITMAP_WORDS];
    unsigned found = 0;
    if (marker % sizeof *words || !os_peek(marker, words, sizeof words))
        return 0;
    for (size_t field = 0; field + 1 < MARKER_WORDS; field++) {
        size_t offset = bits_offset_at(marker, words, field);
        uintptr_t pointer = marker + field * sizeof *words;
        if (offset && is_heap_range(words + field + 2) && words[field] != words[field + 1] &&
            offset == bits_offset_at(marker, words, field + 1) && pointer != bitmap.pointer) {
            bitmap.pointer = pointer;
            bitmap.bits_offset = offset;
            found++;
        }
    }
    return found;
}

bool bitmap_open(void)
{
    unsigned found = 0;
    size_t bytes = tables_size("G1CollectedHeap", NULL);
    for (size_t offset = 0; offset < bytes; offset += sizeof(uintptr_t))
        found += search_marker(FIELD_AT(uintptr_t, jvm_collector.heap, offset));
    return found == 1;
}

uintptr_t bitmap_of_last_marking(void)
{
    return FIELD_AT(uintptr_t, FIELD_AT(uintptr_t, bitmap.pointer, 0), bitmap.bits_offset);
}
