/* GC_realloc and GC_free. */
#include "support/test.h"

TEST(realloc_keeps_contents_and_clears_growth)
{
    make_garbage(MIB);
    collect();
    size_t bytes = 1;
    char *object = memset(GC_malloc(bytes), 0x11, bytes);
    while (bytes < 8 * MIB) {
        size_t grown = bytes + 1 + bytes / 3;
        object = GC_realloc(object, grown);
        assert_filled(object, 0x11, bytes);
        assert_filled(object + bytes, 0, grown - bytes);
        memset(object, 0x11, grown);
        bytes = grown;
    }
    for (; bytes > 0; bytes = bytes * 2 / 3) {
        object = GC_realloc(object, bytes);
        assert_filled(object, 0x11, bytes);
    }
}

TEST(realloc_clears_what_an_earlier_shrink_cut_off)
{
    for (size_t bytes = 64; bytes < MIB; bytes *= 3) {
        size_t kept = bytes * 3 / 4;
        char *object = memset(GC_malloc(bytes), 0x11, bytes);
        object = GC_realloc(GC_realloc(object, kept), bytes);
        assert_filled(object + kept, 0, bytes - kept);
    }
}

TEST(realloc_keeps_the_kind)
{
    void *objects[] = {GC_malloc(16), GC_malloc_atomic(16), GC_malloc_uncollectable(16),
                       GC_malloc_atomic_uncollectable(16)};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        int kind = GC_get_kind_and_size(objects[i], NULL);
        for (size_t bytes = 100; bytes <= MIB; bytes *= 10) {
            objects[i] = GC_realloc(objects[i], bytes);
            assert_int_equal(GC_get_kind_and_size(objects[i], NULL), kind);
        }
    }
}

TEST(a_grown_object_is_scanned_to_its_new_end)
{
    void **object = NULL;
    for (size_t words = BATCH; words < MIB; words += words / 4) {
        object = GC_realloc(object, words * sizeof(void *));
        assert_kept(batch_in(object + words - BATCH));
    }
    GC_reachable_here(object);
}

TEST(realloc_of_null_allocates_and_realloc_to_zero_frees)
{
    assert_non_null(GC_realloc(NULL, 0));
    void *object = GC_realloc(NULL, 100 * KIB);
    assert_filled(object, 0, 100 * KIB);
    assert_null(GC_realloc(object, 0));
    assert_at_least(GC_get_expl_freed_bytes_since_gc(), 100 * KIB);
}

TEST(a_failed_realloc_leaves_the_object_alone)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_max_heap_size(16 * MIB);
    void *object = memset(GC_malloc(TARGET_BYTES), 0x11, TARGET_BYTES);
    assert_null(GC_realloc(object, 64 * MIB));
    make_garbage(MIB);
    assert_filled(object, 0x11, TARGET_BYTES);
}

TEST(realloc_frees_the_object_that_it_leaves)
{
    GC_disable();
    for (size_t i = 0; i < 100000; i++)
        GC_free(GC_realloc(GC_malloc(1000), 5000));
    assert_at_most(GC_get_heap_size(), 16 * MIB);
}

TEST(freed_memory_is_reused_without_a_collection)
{
    GC_disable();
    GC_free(NULL);
    for (size_t bytes = 200; bytes < MIB; bytes *= 4) {
        for (size_t done = 0; done < 24 * MIB; done += bytes) {
            GC_free(GC_malloc(bytes));
            GC_free(GC_malloc_atomic_ignore_off_page(bytes));
            GC_free(GC_malloc_uncollectable(bytes));
        }
    }
    assert_at_most(GC_get_heap_size(), 16 * MIB);
}

TEST(freed_memory_comes_back_cleared)
{
    for (size_t bytes = 8; bytes < MIB; bytes *= 3) {
        for (size_t i = 0; i < BATCH; i++) {
            void *object = i % 2 ? GC_malloc(bytes) : GC_malloc_uncollectable(bytes);
            assert_filled(object, 0, bytes);
            GC_free(memset(object, 0xFF, bytes));
        }
    }
}

TEST(a_cell_freed_before_a_collection_is_handed_out_once)
{
    void *objects[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = GC_malloc(sizeof(struct list));
    collect();
    for (size_t i = 0; i < BATCH; i += 2)
        GC_free(objects[i]);
    collect();
    for (size_t i = 1; i < BATCH; i += 2)
        GC_free(objects[i]);
    assert_list_intact(list_new(MIB), MIB);
}

static void *free_all(void *objects)
{
    for (size_t i = 0; i < BATCH; i++)
        GC_free(((void **)objects)[i]);
    return NULL;
}

TEST(memory_freed_by_another_thread_is_reused)
{
    GC_disable();
    for (size_t round = 0; round < 300; round++) {
        void *objects[BATCH];
        for (size_t i = 0; i < BATCH; i++)
            objects[i] = GC_malloc(1000);
        pthread_t thread;
        assert_int_equal(GC_pthread_create(&thread, NULL, free_all, objects), 0);
        assert_int_equal(GC_pthread_join(thread, NULL), 0);
    }
    assert_at_most(GC_get_heap_size(), 16 * MIB);
}
