/* Explicitly typed objects, which keep their layout in their cell's last word. */
#include "boehm/typed.h"

#include "boehm/allocation.h"
#include "boehm/kinds.h"
#include "os/buffer.h"

enum {
    WORD_BITS = 64,
    INLINE_BITMAP_WORDS = WORD_BITS - LAYOUT_TAG_BITS,
};

/* The end of an array's cell. */
struct array_trailer {
    size_t count;
    size_t element_bytes;
    GC_descr element_layout;
    GC_descr layout;
};

/* Guarded by the collector lock. */
static struct {
    unsigned kind; /* 0 until first use; also read without the lock */
    unsigned bitmap_procedure;
    unsigned array_procedure;
    /* Bitmaps too long for a layout: each is its length in bits, then its words. */
    struct buffer bitmaps;
    size_t bitmap_words;
} typed;

static void scan_long_bitmap(struct marker *marker, void *object, uintptr_t layout)
{
    const GC_word *bitmap =
        (GC_word *)typed.bitmaps.data + (layout >> (LAYOUT_TAG_BITS + LAYOUT_PROCEDURE_BITS));
    const uintptr_t *words = object;
    for (size_t first = 0; first < bitmap[0]; first += WORD_BITS)
        for (GC_word bits = bitmap[1 + first / WORD_BITS]; bits; bits &= bits - 1)
            marker_mark(marker, words[first + (size_t)__builtin_ctzl(bits)]);
}

static struct array_trailer *trailer_of(void *array)
{
    return (struct array_trailer *)((char *)array + span_of(array)->cell_bytes) - 1;
}

static void scan_array(struct marker *marker, void *array, uintptr_t layout)
{
    (void)layout;
    const struct array_trailer *trailer = trailer_of(array);
    for (size_t i = 0; i < trailer->count; i++)
        marker_scan_layout(marker, (char *)array + i * trailer->element_bytes, trailer->element_bytes,
                           trailer->element_layout);
}

static NOINLINE void set_up(void)
{
    door_start();
    collector_lock();
    if (!typed.kind) {
        typed.bitmap_procedure = procedures_add(scan_long_bitmap);
        typed.array_procedure = procedures_add(scan_array);
        struct kind kind = {.layout = LAYOUT_INDIRECT - sizeof(GC_descr), .layout_adds_size = true};
        __atomic_store_n(&typed.kind, kind_add(kind), __ATOMIC_RELEASE);
    }
    collector_unlock();
}

bool kind_is_typed(unsigned kind)
{
    return kind && kind == typed.kind;
}

static inline unsigned typed_kind(void)
{
    if (UNLIKELY(!__atomic_load_n(&typed.kind, __ATOMIC_ACQUIRE)))
        set_up();
    return typed.kind;
}

static GC_descr store_long_bitmap(const GC_word *bitmap, size_t length)
{
    size_t words = (length + WORD_BITS - 1) / WORD_BITS;
    GC_descr layout = length * sizeof(GC_word);
    collector_lock();
    if (buffer_reserve(&typed.bitmaps, (typed.bitmap_words + 1 + words) * sizeof(GC_word))) {
        GC_word *copy = (GC_word *)typed.bitmaps.data + typed.bitmap_words;
        copy[0] = length;
        memcpy(copy + 1, bitmap, words * sizeof *copy);
        copy[words] &= ~(GC_word)0 >> (words * WORD_BITS - length);
        layout = GC_MAKE_PROC(typed.bitmap_procedure, typed.bitmap_words);
        typed.bitmap_words += 1 + words;
    }
    collector_unlock();
    return layout;
}

GC_descr GC_make_descriptor(const GC_word *bitmap, size_t length)
{
    typed_kind();
    while (length && !GC_get_bit(bitmap, length - 1))
        length--;
    size_t leading_pointers = 0;
    while (leading_pointers < length && GC_get_bit(bitmap, leading_pointers))
        leading_pointers++;
    if (leading_pointers == length)
        return length * sizeof(GC_word);
    if (length > INLINE_BITMAP_WORDS)
        return store_long_bitmap(bitmap, length);
    GC_descr layout = LAYOUT_BITMAP;
    for (size_t i = 0; i < length; i++)
        layout |= GC_get_bit(bitmap, i) << (WORD_BITS - 1 - i);
    return layout;
}

/* The layout's word also serves as the byte past the end. */
void *GC_malloc_explicitly_typed(size_t bytes, GC_descr layout)
{
    char *object = allocation_try(add_sizes(bytes, sizeof layout), typed_kind(), bytes);
    if (UNLIKELY(!object))
        return allocation_failed(bytes);
    ((GC_descr *)(object + span_of(object)->cell_bytes))[-1] = layout;
    return object;
}

void *GC_malloc_explicitly_typed_ignore_off_page(size_t bytes, GC_descr layout)
{
    return GC_malloc_explicitly_typed(bytes, layout);
}

void *GC_calloc_explicitly_typed(size_t count, size_t element_bytes, GC_descr layout)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, element_bytes, &bytes))
        bytes = SIZE_MAX;
    if (count <= 1 || !layout)
        return GC_malloc_explicitly_typed(bytes, count ? layout : 0);
    if (layout == element_bytes || element_bytes % sizeof(GC_word))
        return GC_malloc_explicitly_typed(bytes, round_down(bytes, sizeof(GC_word)));
    void *array = allocation_try(add_sizes(bytes, sizeof(struct array_trailer)), typed_kind(), bytes);
    if (!array)
        return allocation_failed(bytes);
    struct array_trailer *trailer = trailer_of(array);
    *trailer = (struct array_trailer){count, element_bytes, layout, 0};
    SIGNAL_FENCE();
    trailer->layout = GC_MAKE_PROC(typed.array_procedure, 0);
    return array;
}
