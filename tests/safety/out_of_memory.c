/* Running out of memory, and going on afterwards. */
#include "support/test.h"
#include "support/warnings.h"
#include "support/worker.h"

#include <errno.h>
#include <execinfo.h>

#define SMALL_HEAP "LUCIDGC_OPTIONS=max-heap=32m"

/* Many short lists, so that a stale word keeps little of the hoard. */
static void *hoard[4096];

static size_t fill_heap(size_t object_bytes)
{
    size_t count = 0;
    for (void **object; (object = GC_malloc(object_bytes)); count++) {
        *object = hoard[count % COUNT_OF(hoard)];
        hoard[count % COUNT_OF(hoard)] = object;
    }
    return count * object_bytes;
}

static void assert_usable_once_released(void)
{
    explicit_bzero(hoard, sizeof hoard);
    wipe_stack();
    assert_list_intact(list_new(4 * MIB), 4 * MIB);
    make_garbage(64 * MIB);
    assert_non_null(GC_malloc(4 * MIB));
}

TEST_WITH(most_of_the_maximum_can_be_filled_with_objects_of_any_size, SMALL_HEAP)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    static const size_t sizes[] = {56, 1000, 60000, MIB - 8};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_in_range(fill_heap(sizes[i]), 20 * MIB, 32 * MIB);
        assert_at_most(GC_get_heap_size(), 32 * MIB);
        assert_usable_once_released();
    }
}

TEST_WITH(each_episode_gets_exactly_one_warning, SMALL_HEAP)
{
    const struct warnings *warnings = record_warnings();
    for (size_t episode = 1; episode <= 2; episode++) {
        fill_heap(1000);
        for (int i = 0; i < 5; i++)
            assert_null(GC_malloc(16 * MIB)); /* More than stale words can have kept and now let go. */
        assert_int_equal(warnings->count, episode);
        assert_non_null(strcasestr(warnings->last, "out of memory"));
        assert_usable_once_released();
        assert_int_equal(warnings->count, episode);
    }
}

TEST_WITH(every_allocator_reports_a_full_heap, SMALL_HEAP)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_descr descriptor = GC_make_descriptor((GC_word[]){2}, 2);
    void *result = NULL;
    fill_heap(1000);
    assert_null(GC_malloc_atomic(MIB));
    assert_null(GC_malloc_uncollectable(MIB));
    assert_null(GC_malloc_explicitly_typed(MIB, descriptor));
    assert_null(GC_calloc_explicitly_typed(MIB / 16, 16, descriptor));
    assert_null(GC_debug_malloc(MIB, GC_EXTRAS));
    assert_null(GC_memalign(4096, MIB));
    assert_null(GC_malloc_many(1000));
    assert_int_equal(GC_posix_memalign(&result, 64, MIB), ENOMEM);
    assert_usable_once_released();
}

static jmp_buf recovery;

static void *jump_out(size_t bytes)
{
    (void)bytes;
    longjmp(recovery, 1);
}

TEST_WITH(the_callback_can_jump_out, SMALL_HEAP)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_oom_fn(jump_out);
    for (volatile int episode = 0; episode < 3; episode++) {
        if (setjmp(recovery) == 0) {
            fill_heap(1000);
            fail_msg("the callback was not called");
        }
        assert_usable_once_released();
    }
}

static void *caller;
static bool unwound_to_caller;

static void *look_for_caller(size_t bytes)
{
    (void)bytes;
    void *frames[64];
    for (int depth = backtrace(frames, COUNT_OF(frames)); depth > 0; depth--)
        unwound_to_caller |= frames[depth - 1] == caller;
    return NULL;
}

static NOINLINE void allocate_too_much(void)
{
    caller = __builtin_return_address(0);
    assert_null(GC_malloc(64 * MIB));
}

/* Nix throws a C++ exception from its callback. */
TEST_WITH(the_stack_can_be_unwound_from_the_callback, SMALL_HEAP)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_oom_fn(look_for_caller);
    allocate_too_much();
    assert_true(unwound_to_caller);
}

static size_t rescues;

static void *release_and_retry(size_t bytes)
{
    rescues++;
    explicit_bzero(hoard, sizeof hoard);
    return GC_malloc(bytes);
}

TEST_WITH(the_callback_can_release_memory_and_allocate_again, SMALL_HEAP)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_oom_fn(release_and_retry);
    for (size_t i = 0; i < 1000; i++) {
        hoard[i] = GC_malloc(100 * KIB);
        assert_non_null(hoard[i]);
    }
    assert_in_range(rescues, 2, 5);
}

static void ignore(void *object, void *data)
{
    (void)object;
    (void)data;
}

TEST_WITH(garbage_that_waits_for_finalizers_does_not_exhaust_the_heap, SMALL_HEAP)
{
    for (size_t i = 0; i < 100; i++) {
        void *object = GC_malloc_atomic(5 * MIB);
        assert_non_null(object);
        GC_register_finalizer(object, ignore, NULL, NULL, NULL);
    }
}

COLD_TEST(an_address_space_limit_bounds_the_heap_and_leaves_it_usable)
{
    limit_address_space(256 * MIB);
    GC_init();
    const struct warnings *warnings = record_warnings();
    assert_in_range(fill_heap(1000), 96 * MIB, 256 * MIB);
    assert_int_equal(warnings->count, 1);
    assert_usable_once_released();
}

COLD_TEST(under_an_address_space_limit_a_small_heap_leaves_room_for_the_program)
{
    limit_address_space(512 * MIB);
    struct list *list = list_new(MIB);
    assert_non_null(unscanned_memory(96 * MIB));
    assert_list_intact(list, MIB);
}

TEST(sizes_that_overflow_are_refused)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_init_finalized_malloc();
    GC_descr descriptor = GC_make_descriptor((GC_word[]){2}, 2);
    static const struct GC_finalizer_closure closure = {ignore, NULL};
    static const size_t sizes[] = {SIZE_MAX,       SIZE_MAX - 1,     SIZE_MAX - 7,
                                   SIZE_MAX - 16,  SIZE_MAX - 40,    SIZE_MAX - 4096,
                                   SIZE_MAX - MIB, SIZE_MAX / 2 + 1, (size_t)1 << 48};
    void *kept = memset(GC_malloc(100), 0x11, 100);
    for (const size_t *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        assert_null(GC_malloc(*size));
        assert_null(GC_malloc_atomic(*size));
        assert_null(GC_malloc_uncollectable(*size));
        assert_null(GC_malloc_ignore_off_page(*size));
        assert_null(GC_generic_malloc(*size, GC_I_NORMAL));
        assert_null(GC_malloc_many(*size));
        assert_null(GC_realloc(kept, *size));
        assert_null(GC_memalign(4096, *size));
        assert_null(GC_malloc_explicitly_typed(*size, descriptor));
        assert_null(GC_calloc_explicitly_typed(*size / 16, 16, descriptor));
        assert_null(GC_finalized_malloc(*size, &closure));
        assert_null(GC_debug_malloc(*size, GC_EXTRAS));
        assert_int_equal(GC_expand_hp(*size), 0);
    }
    assert_null(GC_calloc_explicitly_typed(SIZE_MAX / 16 + 2, 16, descriptor));
    assert_null(GC_memalign(SIZE_MAX / 2 + 1, SIZE_MAX / 2 + 100));
    assert_filled(kept, 0x11, 100);
    assert_list_intact(list_new(MIB), MIB);
}

static void *allocate_and_free_ever_larger(void *number)
{
    for (size_t i = 0; i < 3000; i++) {
        void *object = GC_malloc_atomic(30000 + i * ((i * 2654435761U + (size_t)number * 997) % 4000));
        assert_non_null(object);
        GC_free(object);
    }
    return NULL;
}

SCENARIO(threads_compete_for_new_room)
{
    GC_init();
    GC_disable();
    run_threads(4, allocate_and_free_ever_larger);
}

COLD_TEST(losing_new_room_to_another_thread_is_not_running_out)
{
    for (int run = 0; run < 50; run++)
        assert_int_equal(run_scenario(threads_compete_for_new_room, "").exit_status, 0);
}

TEST(an_object_that_overflows_the_mark_stack_by_itself_is_marked_without_memory)
{
    enum {
        ELEMENTS = 5000,
        POINTERS = 130
    };
    const GC_word bitmap[] = {~(GC_word)0, ~(GC_word)0, ~(GC_word)0};
    void **array = GC_calloc_explicitly_typed(ELEMENTS, (POINTERS + 1) * sizeof *array,
                                              GC_make_descriptor(bitmap, POINTERS));
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        array[i * (POINTERS + 1)] = batch_target(batch);
    limit_address_space(0);
    collect();
    assert_int_equal(batch_survivors(batch), BATCH);
    GC_reachable_here(array);
}

TEST(a_link_that_found_no_memory_leaves_the_table_usable)
{
    static void *link;
    link = GC_malloc(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    limit_address_space(4 * KIB);
    assert_int_equal(GC_general_register_disappearing_link(&link, link), GC_NO_MEMORY);
    collect();
    assert_int_equal(GC_unregister_disappearing_link(&link), 0);
}
