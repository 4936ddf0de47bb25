#include "jvm/walk/reader.h"

#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/regions.h"
#include "jvm/walk/order.h"
#include "os/agent/peek.h"
#include "os/memory.h"

#include <limits.h>
#include <stdlib.h>

/* It stays in the second-level cache, and the system call's own cost is small beside the copy. */
#define WINDOW_BYTES (128 * KIB)
/* After a large object the next is likely to be large too, and copying it would be a waste. */
#define SMALLEST_WINDOW_BYTES (4 * KIB)

enum {
    HEAD_BYTES = sizeof((struct range *)0)->head,
    WORD_BITS = 64,
};

static size_t marks_bytes(size_t heap_bytes)
{
    return round_up(heap_bytes / layout.alignment + 1, WORD_BITS) / CHAR_BIT;
}

bool reader_open(struct reader *reader, struct classes *classes)
{
    *reader =
        (struct reader){.snapshot = classes->snapshot, .classes = classes, .window_bytes = WINDOW_BYTES};
    reader->window.bytes = malloc(WINDOW_BYTES + HEAD_BYTES);
    reader->spare.bytes = malloc(WINDOW_BYTES);
    reader->marks = reader->snapshot->bitmap ? malloc(marks_bytes(regions_bytes_each())) : NULL;
    reader->next_range = reader->order = order_ranges(reader->snapshot);
    return reader->order && reader->window.bytes && reader->spare.bytes &&
           (reader->marks || !reader->snapshot->bitmap);
}

void reader_close(struct reader *reader)
{
    free(reader->window.bytes);
    free(reader->spare.bytes);
    free(reader->marks);
    free(reader->order);
}

void reader_rewind(struct reader *reader)
{
    reader->range = NULL;
    reader->next_range = reader->order;
    reader->next = reader->end = reader->fast_end = 0;
    reader->uses_marks = false;
}

/* What looks like nonsense is most often a collection's doing. */
static bool fail(struct reader *reader, const char *fault)
{
    const char *interruption = reader->classes->tally->lacks_memory
                                   ? "there is no memory for it"
                                   : snapshot_check(reader->snapshot, reader->range);
    reader->failure = interruption ?: fault;
    reader->is_misread = !interruption;
    reader->fast_end = 0;
    return false;
}

static bool copy_checked(struct reader *reader, uintptr_t address, void *out, size_t bytes)
{
    return (os_peek(address, out, bytes) && !snapshot_check(reader->snapshot, reader->range)) ||
           fail(reader, "a part of the heap cannot be read");
}

static bool fill_window(struct reader *reader)
{
    struct window *window = &reader->window;
    bool has_leapt = reader->next >= window->end + WINDOW_BYTES / 4 &&
                     window->start >= reader->range->start && window->start < reader->next;
    reader->window_bytes =
        has_leapt ? SMALLEST_WINDOW_BYTES : min_size(2 * reader->window_bytes, WINDOW_BYTES);
    size_t bytes = min_size(reader->window_bytes, reader->end - reader->next);
    window->start = window->end = reader->next;
    if (!copy_checked(reader, window->start, window->bytes, bytes))
        return false;
    window->end += bytes;
    memset(window->bytes + bytes, 0, HEAD_BYTES);
    reader->fast_end = reader->uses_marks           ? 0
                       : window->end == reader->end ? window->end
                                                    : window->end - HEAD_BYTES;
    return true;
}

/* The first marked address from `address` on, or the range's end. */
static uintptr_t next_mark(const struct reader *reader, uintptr_t address)
{
    unsigned shift = (unsigned)__builtin_ctzl(layout.alignment);
    size_t bit = (address - reader->range->start) >> shift, bit_count = reader->range->bytes >> shift;
    for (; bit < bit_count; bit = round_down(bit, WORD_BITS) + WORD_BITS) {
        uint64_t word = reader->marks[bit / WORD_BITS] >> bit % WORD_BITS;
        if (word)
            return min_size(reader->range->start + ((bit + (size_t)__builtin_ctzl(word)) << shift),
                            reader->end);
    }
    return reader->end;
}

static bool read_marks(struct reader *reader)
{
    const struct range *range = reader->range;
    uintptr_t marks =
        reader->snapshot->bitmap + (range->start - jvm_collector.heap_start) / layout.alignment / CHAR_BIT;
    if (!copy_checked(reader, marks, reader->marks, marks_bytes(range->bytes - 1)))
        return false;
    uintptr_t first = next_mark(reader, range->start);
    reader->uses_marks = range->contents == RANGE_MARKED || first < reader->end;
    reader->marked_bytes = 0;
    reader->next = reader->uses_marks ? first : range->start;
    return true;
}

/* G1 has left the region alone because, by its own count, more than this is alive in it. */
static bool marks_agree_with_jvm(const struct reader *reader)
{
    static uint32_t dead_percent = UINT32_MAX;
    if (dead_percent == UINT32_MAX)
        dead_percent = flags_number("MarkSweepDeadRatio");
    size_t words = regions_bytes_each() / sizeof(uintptr_t);
    return reader->range->contents != RANGE_MARKED ||
           reader->marked_bytes / sizeof(uintptr_t) >= words * (100 - dead_percent) / 100;
}

static bool enter_next_range(struct reader *reader)
{
    if (reader->range && reader->next != reader->end)
        return fail(reader, "the last object of a space does not end where the space does");
    if (reader->range && reader->uses_marks && !marks_agree_with_jvm(reader))
        return fail(reader, "G1's mark bitmap does not agree with the JVM's own totals");
    const struct range *range = *reader->next_range;
    if (!range)
        return false;
    reader->next_range++;
    reader->range = range;
    reader->next = range->start;
    reader->end = range->start + range->bytes;
    reader->window.start = reader->window.end = reader->fast_end = 0;
    reader->uses_marks = false;
    if (range->contents == RANGE_SINGLE) {
        memcpy(reader->window.bytes, range->head, HEAD_BYTES);
        reader->window.start = range->start;
        reader->window.end = range->start + HEAD_BYTES;
    }
    return range->contents == RANGE_PACKED || range->contents == RANGE_SINGLE || read_marks(reader);
}

static bool read_size_field(struct reader *reader, uintptr_t address, uint32_t *words)
{
    if (!reader_has_copy(reader, address, sizeof *words))
        return copy_checked(reader, address, words, sizeof *words);
    *words = reader_number_at(reader, address);
    return true;
}

/* 0 after a failure. A chunk's frames are followed by a bit for each place where they could hold a reference.
 */
static size_t size_of(struct reader *reader, const struct walked_class *class, uintptr_t address)
{
    uint32_t words = 0;
    if (class->shape == SHAPE_INSTANCE)
        return class->fixed_bytes;
    if (class->shape <= SHAPE_OBJECT_ARRAY)
        return reader_array_bytes(class, reader_copy_of(reader, address));
    if (!read_size_field(
            reader, address + (class->shape == SHAPE_MIRROR ? layout.mirror_words : layout.chunk_stack_words),
            &words))
        return 0;
    size_t bytes = words * sizeof(uintptr_t);
    if (class->shape == SHAPE_MIRROR)
        return bytes;
    return round_up(class->fixed_bytes + bytes +
                        round_up(bytes / layout.reference_bytes, WORD_BITS) / CHAR_BIT,
                    layout.alignment);
}

static bool step_over(struct reader *reader, const struct object *object)
{
    if (reader->range->contents == RANGE_SINGLE) {
        /* Where marks say what is alive, the filler that follows the object has none. */
        size_t padding_bytes = reader->snapshot->bitmap ? 0 : excess(reader->range->bytes, object->bytes);
        reader->padded_regions += padding_bytes != 0;
        reader->padding_bytes += padding_bytes;
        reader->next = reader->end;
    } else if (reader->uses_marks) {
        reader->marked_bytes += object->bytes;
        reader->next = next_mark(reader, object->address + layout.alignment);
        if (reader->next < object->address + object->bytes)
            return fail(reader, "G1's mark bitmap has a mark inside an object");
    } else {
        reader->next += object->bytes;
    }
    return true;
}

/* G1 clears the head of a humongous object that it has allocated in the pause, and that is not an object yet.
 */
static bool is_unborn(const struct reader *reader)
{
    return reader->range->contents == RANGE_SINGLE &&
           !(reader->range->head[layout.klass_word / sizeof(uintptr_t)] >> layout.klass_bit &
             layout.klass_mask);
}

bool reader_next_slowly(struct reader *reader, struct object *object)
{
    while (!reader->failure && (reader->next >= reader->end || is_unborn(reader))) {
        reader->next = max_size(reader->next, reader->end);
        if (!enter_next_range(reader))
            return false;
    }
    if (reader->failure ||
        (!reader_has_copy(reader, reader->next, min_size(HEAD_BYTES, reader->end - reader->next)) &&
         !fill_window(reader)))
        return false;
    uintptr_t word = *(const uintptr_t *)reader_copy_of(reader, reader->next + layout.klass_word);
    struct walked_class *class = classes_find(reader->classes, layout_klass_of(word));
    if (!class)
        return fail(reader, "an object has no class");
    *object = (struct object){reader->next, size_of(reader, class, reader->next), class};
    if (object->bytes < class->fixed_bytes || object->bytes % layout.alignment)
        return !reader->failure && fail(reader, "an object has an impossible size");
    return step_over(reader, object);
}

static void read_anywhere(const struct reader *reader, uintptr_t address, void *out, size_t bytes)
{
    if (reader_has_copy(reader, address, bytes))
        memcpy(out, reader_copy_of(reader, address), bytes);
    else if (!os_peek(address, out, bytes))
        memset(out, 0, bytes);
}

uint32_t reader_number_at(const struct reader *reader, uintptr_t address)
{
    uint32_t number;
    read_anywhere(reader, address, &number, sizeof number);
    return number;
}

uintptr_t reader_word_at(const struct reader *reader, uintptr_t address)
{
    uintptr_t word;
    read_anywhere(reader, address, &word, sizeof word);
    return word;
}

uintptr_t reader_referent_at(const struct reader *reader, uintptr_t address)
{
    uintptr_t slot = 0;
    read_anywhere(reader, address, &slot, layout.reference_bytes);
    return layout_referent(&slot);
}

struct slots reader_trailing_slots(const struct reader *reader, const struct object *object)
{
    const struct walked_class *class = object->class;
    if (class->shape != SHAPE_OBJECT_ARRAY && class->shape != SHAPE_MIRROR)
        return (struct slots){0};
    size_t count = reader_number_at(reader, object->address + (class->shape == SHAPE_MIRROR
                                                                   ? layout.mirror_reference_count
                                                                   : layout.array_length));
    return (struct slots){object->address + class->fixed_bytes,
                          min_size(count, (object->bytes - class->fixed_bytes) / layout.reference_bytes)};
}

struct walked_class *reader_mirrored_class(struct reader *reader, const struct object *mirror)
{
    uintptr_t klass = reader_word_at(reader, mirror->address + layout.mirror_klass);
    return klass ? classes_find(reader->classes, klass) : NULL;
}

const char *reader_take_slots(struct reader *reader, struct slots *slots, size_t *count)
{
    uintptr_t start = slots->start;
    *count = min_size(slots->count, WINDOW_BYTES / layout.reference_bytes);
    size_t bytes = *count * layout.reference_bytes;
    *slots = (struct slots){start + bytes, slots->count - *count};
    if (!bytes)
        return NULL;
    if (reader_has_copy(reader, start, bytes))
        return reader_copy_of(reader, start);
    return os_peek(start, reader->spare.bytes, bytes) ? reader->spare.bytes : NULL;
}

struct walked_class *reader_class_at(const struct reader *reader, uintptr_t address)
{
    return classes_slot(reader->classes, layout_klass_of(reader_word_at(reader, address + layout.klass_word)))
        ->class;
}
