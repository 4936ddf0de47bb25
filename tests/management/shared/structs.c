/* Programs that were compiled with shorter or longer structs than the library's. */
#include "management/harness/test.h"

enum {
    UNTOUCHED = 0xee,
    EXTRA_BYTES = 64
};

static _Alignas(max_align_t) char buffer[8192];

static void *fresh_buffer(void)
{
    return memset(buffer, UNTOUCHED, sizeof buffer);
}

#define assert_any_size_is_served(type, call)                                                                \
    do {                                                                                                     \
        void *result = fresh_buffer();                                                                       \
        size_t bytes = sizeof(uint64_t);                                                                     \
        call;                                                                                                \
        assert_int_not_equal((uint8_t)buffer[bytes - 1] & (uint8_t)buffer[3], UNTOUCHED);                    \
        assert_filled(buffer + bytes, UNTOUCHED, sizeof(type));                                              \
        bytes = sizeof(type) + EXTRA_BYTES;                                                                  \
        call;                                                                                                \
        assert_filled(buffer + sizeof(type), 0, EXTRA_BYTES);                                                \
        assert_filled(buffer + bytes, UNTOUCHED, sizeof(type));                                              \
    } while (0)

TEST_UNDER(ANY_POLICY, short_structs_are_not_overrun_and_long_ones_are_zeroed)
{
    start("");
    collect();
    assert_any_size_is_served(lgc_heap, lgc_get_heap(result, bytes));
    assert_any_size_is_served(lgc_pool, lgc_get_pools(result, 1, bytes));
    assert_any_size_is_served(lgc_collector, lgc_get_collectors(result, 1, bytes));
    assert_any_size_is_served(lgc_cycle, lgc_get_current_cycle(result, bytes));
    assert_any_size_is_served(lgc_cycle, lgc_get_last_cycle(global_collector(), result, bytes));
    assert_any_size_is_served(lgc_statistics, lgc_get_statistics(result, bytes));
    assert_any_size_is_served(lgc_allocation, lgc_get_own_allocation(result, bytes));
    assert_any_size_is_served(lgc_allocation, lgc_get_allocations(result, 1, bytes));
    assert_any_size_is_served(lgc_config, lgc_get_config(result, bytes));
    assert_any_size_is_served(lgc_jit_info, lgc_get_jit_info(result, bytes));
}

TEST_UNDER(COLLECTING & ~METRONOME, elements_of_a_list_lie_as_far_apart_as_the_caller_says)
{
    start("large-object-area=on");
    const char **names = fresh_buffer();
    size_t count = lgc_get_pools((lgc_pool *)names, MOST_POOLS, sizeof *names);
    assert_at_least(count, 2);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(names[i], pool_at(i).name);
    assert_filled(names + count, UNTOUCHED, sizeof(lgc_pool));
}
