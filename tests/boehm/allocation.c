/* The plain allocation functions. */
#include "support/test.h"

#include <errno.h>

typedef void *allocator(size_t);

static void *malloc_normal_kind(size_t bytes)
{
    return GC_malloc_kind(bytes, GC_I_NORMAL);
}

static void *malloc_normal_kind_global(size_t bytes)
{
    return GC_malloc_kind_global(bytes, GC_I_NORMAL);
}

static void *malloc_atomic_kind(size_t bytes)
{
    return GC_malloc_kind(bytes, GC_I_PTRFREE);
}

static void *generic_normal(size_t bytes)
{
    return GC_generic_malloc(bytes, GC_I_NORMAL);
}

static void *generic_normal_off_page(size_t bytes)
{
    return GC_generic_malloc_ignore_off_page(bytes, GC_I_NORMAL);
}

static void *generic_atomic(size_t bytes)
{
    return GC_generic_malloc(bytes, GC_I_PTRFREE);
}

static allocator *const scanned[] = {GC_malloc,
                                     GC_malloc_ignore_off_page,
                                     GC_malloc_stubborn,
                                     malloc_normal_kind,
                                     malloc_normal_kind_global,
                                     generic_normal,
                                     generic_normal_off_page};
static allocator *const pointer_free[] = {GC_malloc_atomic, GC_malloc_atomic_ignore_off_page,
                                          malloc_atomic_kind, generic_atomic};
static const size_t holder_sizes[] = {8, 24, 384, 2048, 5000, 40000};

static void *holders[BATCH];

/* Each target is referred to by the last word of a holder of its own. */
static struct batch *targets_held_by(allocator *allocate, size_t bytes)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **holder = memset(allocate(bytes), 0, bytes);
        holder[bytes / sizeof(void *) - 1] = batch_target(batch);
        holders[i] = holder;
    }
    GC_reachable_here(holders);
    return batch;
}

static struct batch *dropped(allocator *allocate, size_t bytes)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        batch_watch(batch, allocate(bytes));
    return batch;
}

static size_t next_size(size_t bytes)
{
    return bytes + 1 + bytes / 8;
}

COLD_TEST(allocation_starts_the_collector)
{
    assert_false(GC_is_init_called());
    assert_filled(GC_malloc(100), 0, 100);
    assert_true(GC_is_init_called());
    assert_reclaimed(batch_dropped());
}

TEST(objects_of_every_size_are_aligned_and_disjoint)
{
    enum {
        LARGEST = 9000
    };
    void **objects = GC_malloc(LARGEST * sizeof(void *));
    for (size_t bytes = 0; bytes < LARGEST; bytes++) {
        objects[bytes] = bytes % 2 ? GC_malloc(bytes) : GC_malloc_atomic(bytes);
        assert_int_equal((uintptr_t)objects[bytes] % 16, 0);
        assert_at_least(GC_size(objects[bytes]), bytes);
        memset(objects[bytes], (int)(bytes % 251), bytes);
    }
    collect();
    for (size_t bytes = 0; bytes < LARGEST; bytes++)
        assert_filled(objects[bytes], (int)(bytes % 251), bytes);
}

TEST(reused_memory_is_cleared)
{
    for (size_t a = 0; a < COUNT_OF(scanned); a++) {
        for (size_t bytes = 1; bytes < MIB; bytes = next_size(bytes)) {
            memset(GC_malloc_atomic(bytes), 0xFF, bytes);
            void *object = scanned[a](bytes);
            assert_filled(object, 0, bytes);
            memset(object, 0xFF, bytes);
        }
        collect();
    }
}

TEST(empty_objects_are_distinct)
{
    void *first = GC_malloc(0);
    assert_non_null(first);
    assert_ptr_not_equal(GC_malloc(0), first);
    assert_non_null(GC_malloc_atomic(0));
    assert_non_null(GC_malloc_uncollectable(0));
}

TEST(a_huge_object_is_usable_to_its_end)
{
    const size_t words = 80 * MIB / sizeof(void *);
    void **object = GC_malloc(words * sizeof(void *));
    assert_filled(object + words - BATCH, 0, BATCH * sizeof(void *));
    assert_kept(batch_in(object + words - BATCH));
    assert_ptr_equal(GC_base(object + words - 1), object);
}

TEST(scanned_objects_keep_what_they_point_to)
{
    for (size_t a = 0; a < COUNT_OF(scanned); a++)
        for (size_t s = 0; s < COUNT_OF(holder_sizes); s++)
            assert_kept(targets_held_by(scanned[a], holder_sizes[s]));
}

TEST(pointer_free_objects_keep_nothing)
{
    for (size_t a = 0; a < COUNT_OF(pointer_free); a++)
        for (size_t s = 0; s < COUNT_OF(holder_sizes); s++)
            assert_reclaimed(targets_held_by(pointer_free[a], holder_sizes[s]));
}

TEST(unreachable_objects_of_every_sort_are_reclaimed)
{
    for (size_t s = 0; s < COUNT_OF(holder_sizes); s++) {
        for (size_t a = 0; a < COUNT_OF(scanned); a++)
            assert_reclaimed(dropped(scanned[a], holder_sizes[s]));
        for (size_t a = 0; a < COUNT_OF(pointer_free); a++)
            assert_reclaimed(dropped(pointer_free[a], holder_sizes[s]));
    }
}

TEST(garbage_is_collected_without_being_asked)
{
    make_garbage(256 * MIB);
    assert_at_most(GC_get_heap_size(), 128 * MIB);
}

TEST(uncollectable_objects_are_roots_until_freed)
{
    for (size_t s = 0; s < COUNT_OF(holder_sizes); s++) {
        struct batch *batch = targets_held_by(GC_malloc_uncollectable, holder_sizes[s]);
        void **hidden = memcpy(unscanned_memory(sizeof holders), holders, sizeof holders);
        explicit_bzero(holders, sizeof holders);
        assert_kept(batch);
        for (size_t i = 0; i < BATCH; i++)
            GC_free(hidden[i]);
        assert_reclaimed(batch);
    }
}

TEST(atomic_uncollectable_objects_stay_but_keep_nothing)
{
    assert_kept(dropped(GC_malloc_atomic_uncollectable, 40));
    assert_kept(dropped(GC_malloc_atomic_uncollectable, 40000));
    assert_reclaimed(targets_held_by(GC_malloc_atomic_uncollectable, 40));
}

TEST(strdup_and_strndup_copy_into_the_heap)
{
    char *copy = GC_strdup("collector");
    assert_string_equal(copy, "collector");
    assert_int_equal(GC_get_kind_and_size(copy, NULL), GC_I_PTRFREE);
    assert_null(GC_strdup(NULL));
    assert_string_equal(GC_strndup("collector", 7), "collect");
    assert_string_equal(GC_strndup("gc", 100), "gc");
    assert_string_equal(GC_strndup("gc", 0), "");
}

TEST(memalign_aligns_cleared_objects_that_survive)
{
    for (size_t alignment = 8; alignment <= 4096; alignment *= 2) {
        struct batch *batch = batch_new();
        for (size_t i = 0; i < BATCH; i++) {
            size_t bytes = 1 + i * i / 4;
            holders[i] = batch_watch(batch, GC_memalign(alignment, bytes));
            assert_int_equal((uintptr_t)holders[i] % alignment, 0);
            assert_filled(holders[i], 0, bytes);
            memset(holders[i], 0xFF, bytes);
        }
        assert_kept(batch);
    }
}

COLD_TEST(memalign_objects_survive_without_interior_pointers)
{
    GC_set_all_interior_pointers(0);
    GC_init();
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        holders[i] = batch_watch(batch, GC_memalign((size_t)32 << i % 6, 40 + i));
    assert_kept(batch);
}

TEST(posix_memalign_accepts_only_powers_of_two_from_a_word_up)
{
    void *object = NULL;
    assert_int_equal(GC_posix_memalign(&object, 256, 100), 0);
    assert_non_null(object);
    assert_int_equal((uintptr_t)object % 256, 0);
    assert_int_equal(GC_posix_memalign(&object, 24, 100), EINVAL);
    assert_int_equal(GC_posix_memalign(&object, 4, 100), EINVAL);
}

COLD_TEST(executable_pages_can_run_code)
{
    GC_set_pages_executable(1);
    GC_init();
    assert_true(GC_get_pages_executable());
#ifdef __x86_64__
    static const unsigned char return_42[] = {0xB8, 42, 0, 0, 0, 0xC3};
    int (*function)(void) = memcpy(GC_malloc_atomic(sizeof return_42), return_42, sizeof return_42);
    assert_int_equal(function(), 42);
#endif
}
