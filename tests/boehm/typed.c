/* Objects whose layout is a bitmap. */
#include "support/test.h"

static void **holders[BATCH];

/* A layout in which every third word, from word 0, is a pointer. */
static GC_descr every_third_word(size_t words)
{
    GC_word *bitmap = unscanned_memory(words);
    for (size_t i = 0; i < words; i += 3)
        GC_set_bit(bitmap, i);
    return GC_make_descriptor(bitmap, words);
}

static struct batch *targets_in_word(size_t word)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        holders[i][word] = batch_target(batch);
    return batch;
}

static void assert_layout_honoured(void *(*allocate)(size_t, GC_descr), size_t words)
{
    GC_descr descriptor = every_third_word(words);
    for (size_t i = 0; i < BATCH; i++) {
        holders[i] = allocate(words * sizeof(void *), descriptor);
        assert_filled(holders[i], 0, words * sizeof(void *));
    }
    size_t last_pointer = (words - 1) / 3 * 3;
    assert_kept(targets_in_word(0));
    assert_kept(targets_in_word(last_pointer));
    assert_reclaimed(targets_in_word(1));
    assert_reclaimed(targets_in_word(last_pointer - 1));
}

TEST(a_short_bitmap_is_honoured)
{
    assert_layout_honoured(GC_malloc_explicitly_typed, 4);
    assert_layout_honoured(GC_malloc_explicitly_typed, 31);
}

TEST(bitmaps_around_the_width_of_a_descriptor_are_honoured)
{
    for (size_t words = 61; words <= 67; words++)
        assert_layout_honoured(GC_malloc_explicitly_typed, words);
}

TEST(a_long_bitmap_is_honoured)
{
    assert_layout_honoured(GC_malloc_explicitly_typed, 200);
    assert_layout_honoured(GC_malloc_explicitly_typed, 5000);
    assert_layout_honoured(GC_malloc_explicitly_typed_ignore_off_page, 5000);
}

TEST(words_past_the_bitmap_are_not_pointers)
{
    GC_descr descriptor = GC_make_descriptor((GC_word[]){3}, 2);
    for (size_t i = 0; i < BATCH; i++)
        holders[i] = GC_malloc_explicitly_typed(8 * sizeof(void *), descriptor);
    assert_kept(targets_in_word(1));
    assert_reclaimed(targets_in_word(2));
    assert_reclaimed(targets_in_word(7));
}

TEST(an_empty_bitmap_keeps_nothing)
{
    GC_descr descriptor = GC_make_descriptor((GC_word[]){0}, 2);
    for (size_t i = 0; i < BATCH; i++)
        holders[i] = GC_malloc_explicitly_typed(2 * sizeof(void *), descriptor);
    assert_reclaimed(targets_in_word(0));
}

TEST(filling_a_typed_object_does_not_damage_its_layout)
{
    GC_descr descriptor = every_third_word(4);
    for (size_t i = 0; i < BATCH; i++) {
        size_t bytes = 4 * sizeof(void *) + i;
        holders[i] = memset(GC_malloc_explicitly_typed(bytes, descriptor), 0xFF, bytes);
    }
    assert_kept(targets_in_word(3));
    assert_reclaimed(targets_in_word(2));
}

static void assert_array_layout_honoured(size_t elements, size_t words)
{
    GC_descr descriptor = every_third_word(words);
    for (size_t i = 0; i < BATCH; i++) {
        holders[i] = GC_calloc_explicitly_typed(elements, words * sizeof(void *), descriptor);
        assert_filled(holders[i], 0, elements * words * sizeof(void *));
    }
    size_t last_element = (elements - 1) * words;
    assert_kept(targets_in_word(elements / 2 * words));
    assert_kept(targets_in_word(last_element + (words - 1) / 3 * 3));
    assert_reclaimed(targets_in_word(last_element + 1));
}

TEST(every_element_of_a_typed_array_has_the_layout)
{
    static const size_t counts[] = {1, 2, 7, 100, 1001};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_array_layout_honoured(counts[i], 2);
        assert_array_layout_honoured(counts[i], 5);
    }
}

TEST(elements_of_a_typed_array_can_have_a_long_bitmap)
{
    assert_array_layout_honoured(3, 100);
    assert_array_layout_honoured(60, 100);
}

TEST(unreachable_typed_objects_and_arrays_are_reclaimed)
{
    GC_descr descriptor = every_third_word(4);
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        batch_watch(batch, i % 2 ? GC_malloc_explicitly_typed(32, descriptor)
                                 : GC_calloc_explicitly_typed(i + 1, 32, descriptor));
    assert_reclaimed(batch);
}
