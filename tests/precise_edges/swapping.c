/* Hot swaps while another thread waits inside lgc_alloc. */
#include "precise/test.h"

#include <sched.h>

static lgc_type old_type;
static size_t wanted_bytes;
static void **newborn;
static sem_t ready;

/* A new thread has no buffer, so the allocation is the safepoint at which it stops. */
static void allocate_once_asked_to_stop(void *unused)
{
    (void)unused;
    sem_post(&ready);
    while (!__atomic_load_n(&thread->poll, __ATOMIC_ACQUIRE))
        sched_yield();
    *newborn = lgc_alloc(thread, old_type, wanted_bytes);
}

static pthread_t spawn_allocation(size_t bytes)
{
    old_type = define_type((lgc_type_info){"old", .bytes = LGC_SMALLEST_BYTES});
    wanted_bytes = bytes;
    newborn = keep(NULL);
    sem_init(&ready, 0, 0);
    pthread_t other = spawn(allocate_once_asked_to_stop, NULL);
    await(&ready);
    return other;
}

static void assert_newborn(pthread_t other, lgc_type type)
{
    join(other);
    assert_non_null(*newborn);
    assert_int_equal(lgc_type_of(*newborn), type);
    assert_int_equal(lgc_object_size(*newborn), wanted_bytes);
}

POLICY_TEST(a_redefinition_is_refused_if_a_waiting_allocation_is_too_small, NULL)
{
    pthread_t other = spawn_allocation(LGC_SMALLEST_BYTES);
    lgc_type_info info = {"new", .bytes = 64};
    lgc_error error;
    assert_false(lgc_type_redefine(thread, old_type, &info, sizeof info, NULL, NULL, &error));
    assert_contains(error.message, "too small");
    assert_string_equal(lgc_type_name(old_type), "old");
    assert_newborn(other, old_type);
}

POLICY_TEST(a_replacement_is_refused_if_a_waiting_allocation_is_too_small, NULL)
{
    pthread_t other = spawn_allocation(LGC_SMALLEST_BYTES);
    lgc_error error;
    assert_false(lgc_type_replace(thread, old_type, pair_type, NULL, NULL, &error));
    assert_contains(error.message, "too small");
    assert_newborn(other, old_type);
}

static void assert_retargeted(size_t bytes)
{
    pthread_t other = spawn_allocation(bytes);
    assert_true(lgc_type_replace(thread, old_type, vector_type, NULL, NULL, NULL));
    assert_newborn(other, vector_type);
    /* The old type was pointer-free. */
    struct vector **vector = (struct vector **)newborn;
    set_item(vector, 0, new_pair(1));
    collect_both_ways();
    assert_pair((*vector)->items[0], 1);
}

POLICY_TEST(a_waiting_allocation_of_any_size_gets_the_type_that_replaces_its_own, MOVING ",off-heap-from=1m")
{
    assert_retargeted(64);
    assert_retargeted(64 * KIB);
    assert_retargeted(2 * MIB);
}
