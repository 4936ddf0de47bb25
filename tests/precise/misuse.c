/* Mistakes that are named without the option verify. */
#include "test.h"

static void *allocate_as(void *other)
{
    return lgc_alloc_slow(other, pair_type, sizeof(struct pair));
}

MISUSE(allocating_as_another_thread, NULL, "lgc_alloc", "thread")
{
    pthread_t other;
    pthread_create(&other, NULL, allocate_as, thread);
    pthread_join(other, NULL);
}

static void make_handle_as(void *other)
{
    lgc_handle_new(other, NULL);
}

MISUSE(making_a_handle_as_another_thread, NULL, "lgc_handle_new", "thread")
{
    join(spawn(make_handle_as, thread));
}

MISUSE(attaching_twice, NULL, "lgc_attach", "attached")
{
    lgc_attach(0);
}

MISUSE(attaching_with_an_unknown_flag, NULL, "lgc_attach", "flag")
{
    reattach(1 << 20);
}

MISUSE(detaching_twice, NULL, "lgc_detach", "attached")
{
    lgc_detach(thread);
    lgc_detach(thread);
}

/* The thread has a buffer by then, so the inline path could have served it. */
MISUSE(allocating_in_a_blocking_region, NULL, "lgc_alloc", "blocking region")
{
    new_pair(0);
    lgc_blocking_begin(thread);
    new_pair(1);
}

MISUSE(nesting_blocking_regions, NULL, "lgc_blocking_begin", "blocking region")
{
    lgc_blocking_begin(thread);
    lgc_blocking_begin(thread);
}

MISUSE(ending_no_blocking_region, NULL, "lgc_blocking_end", "blocking region")
{
    lgc_blocking_end(thread);
}

MISUSE(blocking_plainly_with_a_conservative_stack, NULL, "lgc_blocking_begin", "lgc_blocking_call")
{
    reattach(LGC_CONSERVATIVE_STACK);
    lgc_blocking_begin(thread);
}

MISUSE(ending_no_critical_region, NULL, "lgc_critical_end", "critical region")
{
    lgc_critical_end(thread);
}

static void allocate_in_hook(const lgc_event *event, void *data)
{
    (void)event;
    (void)data;
    new_pair(1);
}

MISUSE(allocating_in_a_cycles_hook, NULL, "lgc_alloc", "hook")
{
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_START), allocate_in_hook, NULL);
    new_pair(0);
    collect();
}

MISUSE(allocating_in_the_hook_for_failures, "max-heap=16m", "lgc_alloc", "hook")
{
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_OUT_OF_MEMORY), allocate_in_hook, NULL);
    new_pair(0);
    lgc_alloc(thread, bytes_type, GIB);
}

MISUSE(allocating_an_unknown_type, NULL, "lgc_alloc", "type", "4321")
{
    lgc_alloc_slow(thread, 4321, 32);
}

MISUSE(allocating_one_of_the_librarys_types, NULL, "lgc_alloc", "type")
{
    lgc_alloc_slow(thread, LGC_TYPE_WEAK, 64);
}

MISUSE(allocating_less_than_the_fixed_part, NULL, "lgc_alloc", "pair", "24")
{
    lgc_alloc_slow(thread, pair_type, 24);
}

MISUSE(unpinning_too_often, NULL, "lgc_unpin", "not pinned")
{
    struct pair *pair = new_pair(1);
    lgc_pin(thread, pair);
    lgc_unpin(thread, pair);
    lgc_unpin(thread, pair);
}

MISUSE(pinning_what_is_not_in_the_heap, NULL, "lgc_pin", "object")
{
    static struct pair outside;
    lgc_pin(thread, &outside);
}

MISUSE(freeing_a_handle_twice, NULL, "lgc_handle_free", "freed")
{
    lgc_handle *handle = lgc_handle_new(thread, NULL);
    lgc_handle_free(thread, handle);
    lgc_handle_free(thread, handle);
}

MISUSE(reading_a_freed_handle, NULL, "lgc_handle_get", "freed")
{
    lgc_handle *handle = lgc_handle_new(thread, NULL);
    lgc_handle_free(thread, handle);
    lgc_handle_get(thread, handle);
}

MISUSE(reading_a_pair_as_a_reference, NULL, "lgc_reference_get", "pair")
{
    lgc_reference_get(thread, new_pair(1));
}

MISUSE(reading_a_weak_reference_as_an_ephemeron, NULL, "lgc_ephemeron_value", "ephemeron")
{
    lgc_ephemeron_value(thread, lgc_weak_new(thread, NULL));
}

MISUSE(filling_beyond_an_object, NULL, "lgc_fill", "outside")
{
    struct vector *vector = new_vector(4);
    lgc_fill(thread, vector, vector->items, NULL, 5);
}

/* The second push of one frame makes a ring, in which a collector could go round for ever. */
MISUSE(pushing_a_frame_that_was_never_popped, NULL, "frame", "pop")
{
    lgc_frame frame;
    lgc_frame_push(thread, &frame, NULL, 0);
    lgc_frame_push(thread, &frame, NULL, 0);
    collect();
}
