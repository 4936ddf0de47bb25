#include "test.h"

#define BOX (UINT64_C(0x7ffc) << 48)
#define SIGN (UINT64_C(1) << 63)

static void *with_bits(const void *object, uintptr_t bits)
{
    return (void *)((uintptr_t)object | bits);
}

static uintptr_t reference_bits;

static void *untagged(const void *reference)
{
    return (void *)((uintptr_t)reference ^ reference_bits);
}

/* The word lies in a root, a handle and an old object, and nothing else keeps its object. */
static void assert_meaning(uintptr_t bits, bool is_reference)
{
    struct vector **holder = keep(with_bits(new_vector(1), reference_bits));
    collect();
    void **weak =
        keep(with_bits(lgc_weak_new(thread, with_bits(new_pair(7), reference_bits)), reference_bits));
    void *word = with_bits(untagged(lgc_reference_get(thread, untagged(*weak))), bits);
    void **root = keep(word);
    lgc_handle *handle = lgc_handle_new(thread, word);
    struct vector *vector = untagged(*holder);
    lgc_store(thread, vector, &vector->items[0], word);

    collect_both_ways();
    void *target = lgc_reference_get(thread, untagged(*weak));
    if (is_reference) {
        struct pair *pair = untagged(target);
        assert_pair(pair, 7);
        word = with_bits(pair, bits);
    } else {
        assert_null(target);
    }
    vector = untagged(*holder);
    assert_ptr_equal(*root, word);
    assert_ptr_equal(lgc_handle_get(thread, handle), word);
    assert_ptr_equal(vector->items[0], word);
    lgc_handle_free(thread, handle);
    *root = *holder = NULL;
}

COLLECTING_TEST(without_tags_a_word_with_a_low_bit_is_an_immediate, MOVING)
{
    for (uintptr_t tag = 0; tag < 8; tag++)
        assert_meaning(tag, tag == 0);
    assert_meaning(SIGN, false);
}

COLD_TEST(only_the_chosen_low_tags_are_references)
{
    start_runtime_with((lgc_setup){MOVING, .tagging.low_tags = 1 << 1 | 1 << 6});
    reference_bits = 1;
    for (uintptr_t tag = 0; tag < 8; tag++)
        assert_meaning(tag, tag == 1 || tag == 6);
}

COLD_TEST(only_boxed_addresses_are_references_under_nan_boxing)
{
    start_runtime_with((lgc_setup){MOVING, .tagging = {.high_tag = BOX, .ignored_high_bits = SIGN}});
    reference_bits = BOX;
    assert_meaning(BOX, true);
    assert_meaning(BOX | SIGN, true);
    assert_meaning(0, false);
    assert_meaning(BOX | 1, false);
    for (int bit = 47; bit < 63; bit++)
        assert_meaning(BOX ^ UINT64_C(1) << bit, false);
}

POLICY_TEST(addresses_outside_the_heap_are_left_alone, MOVING ",verify")
{
    static uint64_t constant;
    uint64_t local;
    void *words[] = {&constant, &local, (void *)8, (void *)(UINTPTR_MAX - 7)};
    struct vector **vector = keep(new_vector(COUNT_OF(words)));
    lgc_copy(thread, *vector, (*vector)->items, words, COUNT_OF(words));
    collect_both_ways();
    assert_memory_equal((*vector)->items, words, sizeof words);
}
