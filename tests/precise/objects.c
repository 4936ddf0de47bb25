#include "test.h"

static const size_t sizes[] = {8,     9,     16,    17,    24,    100,    512,     4095,
                               15999, 16000, 16001, 16384, 65536, 100001, 1 << 20, 8 << 20};

static size_t aligned_size(size_t bytes)
{
    return bytes < LGC_SMALLEST_BYTES ? LGC_SMALLEST_BYTES : (bytes + 7) / 8 * 8;
}

static void assert_new(struct bytes *object, size_t bytes)
{
    assert_int_equal((uintptr_t)object % LGC_ALIGNMENT, 0);
    assert_int_equal(lgc_type_of(object), bytes_type);
    assert_int_equal(lgc_tag(object), 0);
    assert_int_equal(lgc_object_size(object), aligned_size(bytes));
    assert_filled(object->data, 0, bytes - sizeof *object);
    memset(object->data, 0xff, bytes - sizeof *object);
    lgc_set_tag(object, 0xff);
}

POLICY_TEST(new_objects_are_aligned_and_zero_even_in_used_memory, "poison")
{
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            assert_new(new_bytes(sizes[i]), sizes[i]);
            assert_new(lgc_alloc_slow(thread, bytes_type, sizes[i]), sizes[i]);
        }
        collect_both_ways();
    }
}

COLLECTING_TEST(new_objects_are_zero_without_buffers, "poison,buffers=off")
{
    new_objects_are_aligned_and_zero_even_in_used_memory();
}

POLICY_TEST(contents_tag_and_size_survive_collections, MOVING)
{
    struct vector **objects = keep(new_vector(COUNT_OF(sizes)));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct bytes *object = new_bytes(sizes[i]);
        memset(object->data, (int)i + 1, sizes[i] - sizeof *object);
        lgc_set_tag(object, 255 - i);
        set_item(objects, i, object);
    }
    collect_both_ways();
    collect_both_ways();
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct bytes *object = (*objects)->items[i];
        assert_filled(object->data, (int)i + 1, sizes[i] - sizeof *object);
        assert_int_equal(lgc_tag(object), 255 - i);
        assert_int_equal(lgc_object_size(object), aligned_size(sizes[i]));
    }
}

POLICY_TEST(a_new_object_of_any_size_takes_plain_stores, MOVING ",verify,off-heap-from=1m")
{
    struct pair **young = keep(NULL);
    struct vector **vector = keep(NULL);
    for (size_t length = 1; length < 300000; length *= 8) {
        *young = new_pair(length);
        *vector = new_vector(length);
        (*vector)->items[0] = (*vector)->items[length - 1] = *young;
        *young = NULL;
        lgc_collect_local();
        assert_pair((*vector)->items[0], length);
        assert_ptr_equal((*vector)->items[length - 1], (*vector)->items[0]);
    }
}

enum barrier {
    STORE,
    STORE_SLOW,
    COPY,
    FILL,
    SWAP,
    WILL_CHANGE,
    BARRIER_COUNT
};

static void store_through(enum barrier barrier, struct vector *vector, void **slot, void *value)
{
    switch (barrier) {
    case STORE:
        lgc_store(thread, vector, slot, value);
        break;
    case STORE_SLOW:
        lgc_store_slow(thread, vector, slot, value);
        break;
    case COPY:
        lgc_copy(thread, vector, slot, &value, 1);
        break;
    case FILL:
        lgc_fill(thread, vector, slot, value, 1);
        break;
    case SWAP:
        lgc_compare_and_swap(thread, vector, slot, *slot, value);
        break;
    default:
        lgc_will_change(thread, vector);
        *slot = value;
    }
}

POLICY_TEST(each_barrier_keeps_a_young_object_that_only_an_old_one_holds, "poison,off-heap-from=1m")
{
    struct vector **vector = keep(NULL);
    for (size_t length = 1; length < 300000; length *= 8) {
        *vector = new_vector(length);
        for (enum barrier barrier = 0; barrier < BARRIER_COUNT; barrier++) {
            collect();
            struct pair *young = new_pair(barrier);
            store_through(barrier, *vector, &(*vector)->items[length - 1], young);
            for (int i = 0; i < 3; i++) {
                lgc_collect_local();
                assert_pair((*vector)->items[length - 1], barrier);
            }
        }
    }
}

POLICY_TEST(copying_and_filling_cover_their_range_and_no_more, MOVING)
{
    enum {
        LENGTH = 1000
    };
    struct vector **old = keep(new_vector(LENGTH));
    collect();
    struct vector **young = keep(new_vector(LENGTH));
    for (size_t i = 0; i < LENGTH; i++)
        set_item(young, i, new_pair(i));
    void **items = (*old)->items;
    lgc_copy(thread, *old, &items[100], (*young)->items, 300);
    lgc_copy(thread, *old, &items[200], &items[100], 300);
    lgc_copy(thread, *old, &items[1], &items[200], 300);
    lgc_fill(thread, *old, &items[301], (*young)->items[999], 698);
    lgc_fill(thread, *old, &items[0], (*young)->items[0], 0);
    lgc_copy(thread, *old, &items[LENGTH], (*young)->items, 0);
    *young = NULL;
    collect_both_ways();
    for (size_t i = 1; i < LENGTH - 1; i++)
        assert_pair((*old)->items[i], i <= 300 ? i - 1 : 999);
    assert_null((*old)->items[0]);
    assert_null((*old)->items[LENGTH - 1]);
}

POLICY_TEST(a_swap_stores_only_over_what_it_expects, NULL)
{
    struct pair **holder = keep(new_pair(0)), **one = keep(new_pair(1)), *two = new_pair(2);
    assert_null(lgc_compare_and_swap(thread, *holder, &(*holder)->first, NULL, *one));
    assert_ptr_equal(lgc_compare_and_swap(thread, *holder, &(*holder)->first, NULL, two), *one);
    assert_pair((*holder)->first, 1);
    assert_ptr_equal(lgc_compare_and_swap(thread, *holder, &(*holder)->first, *one, two), *one);
    assert_pair((*holder)->first, 2);
}

enum {
    PUSHERS = 4,
    PUSHES = 50000,
};

static void push_without_lock(void *root)
{
    for (size_t i = 0; i < PUSHES; i++) {
        struct pair *pair = new_pair(0), *stack = *(struct pair **)root;
        do {
            pair->rest = __atomic_load_n(&stack->first, __ATOMIC_ACQUIRE);
            pair->number = pair->rest ? pair->rest->number + 1 : 0;
        } while (lgc_compare_and_swap(thread, stack, &stack->first, pair->rest, pair) != pair->rest);
    }
}

POLICY_TEST(racing_swaps_lose_nothing, "poison")
{
    struct pair **stack = keep(new_pair(0));
    collect();
    pthread_t others[PUSHERS];
    for (size_t i = 0; i < PUSHERS; i++)
        others[i] = spawn(push_without_lock, stack);
    for (size_t i = 0; i < PUSHERS; i++)
        join(others[i]);
    assert_list((*stack)->first, PUSHERS * PUSHES);
}

COLLECTING_TEST(a_list_of_ten_million_needs_no_deep_stack, NULL)
{
    struct pair **list = keep_list(10000000);
    assert_true(lgc_collect(LGC_CAUSE_EXPLICIT));
    assert_list(*list, 10000000);
}
