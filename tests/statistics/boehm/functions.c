/* Every allocating function counts the size that the program asked for. */
#include "statistics/boehm/interface.h"
#include "statistics/harness/tables.h"

static struct census census;

static void restart(void)
{
    set_options("allocation-statistics=off");
    set_options("allocation-statistics");
    census = (struct census){0};
}

/* On both sides of each limit: of the profile, the table of requests, and small objects. */
static const size_t sizes[] = {496, 504, 511, 512, 513, 1023, 1024, 5001, 24575, 24576, 70001};

#define assert_counts(call)                                                                                  \
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {                                                           \
        size_t bytes = sizes[i];                                                                             \
        restart();                                                                                           \
        for (int repeat = 0; repeat < 3; repeat++)                                                           \
            assert_non_null(call);                                                                           \
        assert_counted_thrice(bytes, #call);                                                                 \
    }

static void assert_counted_thrice(size_t bytes, const char *call)
{
    lgc_top_sizes top = profile_at(LGC_AREA_TENURED, NOW).sizes;
    bool is_profiled = bytes >= LGC_LEAST_PROFILED_BYTES;
    if (top.count != is_profiled || top_row_of(top, bytes).count != (is_profiled ? 3 : 0))
        fail_msg("%s, thrice for %zu bytes, counts as %lu of %zu", call, bytes, top.rows[0].count,
                 top.rows[0].size_bytes);
}

TEST_UNDER(FLAT, plain_functions_count_the_size_asked_for)
{
    start_counting("");
    assert_counts(GC_malloc(bytes));
    assert_counts(GC_malloc_atomic(bytes));
    assert_counts(GC_malloc_stubborn(bytes));
    assert_counts(GC_malloc_ignore_off_page(bytes));
    assert_counts(GC_malloc_atomic_ignore_off_page(bytes));
    assert_counts(GC_malloc_uncollectable(bytes));
    assert_counts(GC_malloc_atomic_uncollectable(bytes));
}

TEST_UNDER(FLAT, functions_for_any_kind_count_the_size_asked_for)
{
    start_counting("");
    int kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1);
    assert_counts(GC_generic_malloc(bytes, kind));
    assert_counts(GC_generic_malloc_ignore_off_page(bytes, kind));
    assert_counts(GC_generic_or_special_malloc(bytes, kind));
    assert_counts(GC_generic_malloc_uncollectable(bytes, kind));
    assert_counts(GC_malloc_kind(bytes, GC_I_NORMAL));
    assert_counts(GC_malloc_kind_global(bytes, GC_I_PTRFREE));
}

static void *aligned(size_t alignment, size_t bytes)
{
    void *object = NULL;
    assert_int_equal(GC_posix_memalign(&object, alignment, bytes), 0);
    return object;
}

static const char *text_of(size_t bytes)
{
    static char text[80000];
    memset(text, 'x', bytes - 1);
    text[bytes - 1] = '\0';
    return text;
}

TEST_UNDER(FLAT, aligning_and_copying_functions_count_the_size_asked_for)
{
    start_counting("");
    assert_counts(GC_memalign(256, bytes));
    assert_counts(aligned(64 * KIB, bytes));
    assert_counts(GC_strdup(text_of(bytes)));
    assert_counts(GC_strndup(text_of(bytes + 9), bytes - 1));
    assert_counts(GC_realloc(NULL, bytes));
    assert_counts(GC_realloc(GC_malloc(16), bytes));
}

static void finalize_nothing(void *object, void *data)
{
    (void)object, (void)data;
}

TEST_UNDER(FLAT, functions_that_add_a_layout_count_the_size_asked_for)
{
    static const struct GC_finalizer_closure closure = {finalize_nothing, NULL};
    static GC_word type[2];
    start_counting("");
    GC_init_gcj_malloc(0, NULL);
    GC_init_finalized_malloc();
    GC_descr layout = GC_make_descriptor((GC_word[]){2}, 2);
    assert_counts(GC_malloc_explicitly_typed(bytes, layout));
    assert_counts(GC_malloc_explicitly_typed_ignore_off_page(bytes, layout));
    assert_counts(GC_calloc_explicitly_typed(bytes % 24 ? 1 : bytes / 24, bytes % 24 ? bytes : 24, layout));
    assert_counts(GC_gcj_malloc(bytes, type));
    assert_counts(GC_gcj_malloc_ignore_off_page(bytes, type));
    assert_counts(GC_finalized_malloc(bytes, &closure));
}

TEST_UNDER(FLAT, debugging_functions_count_the_size_asked_for)
{
    start_counting("");
    assert_counts(GC_debug_malloc(bytes, __FILE__, __LINE__));
    assert_counts(GC_debug_malloc_atomic(bytes, __FILE__, __LINE__));
    assert_counts(GC_debug_malloc_uncollectable(bytes, __FILE__, __LINE__));
}

static void count_list(void *list, size_t bytes)
{
    for (; list; list = GC_NEXT(list))
        census_add(&census, bytes, 1);
}

TEST_UNDER(FLAT, batch_counts_each_of_its_objects)
{
    start_counting("");
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (int repeat = 0; repeat < 5; repeat++)
            count_list(GC_malloc_many(sizes[i]), sizes[i]);
    void *list = NULL;
    GC_generic_malloc_many(640, GC_I_NORMAL, &list);
    count_list(list, 640);
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
}

TEST_UNDER(FLAT, cell_that_is_freed_and_taken_again_counts_each_time)
{
    start_counting("");
    for (int i = 0; i < 1000; i++) {
        GC_free(new_counted(&census, 800));
        GC_free(new_counted(&census, 40000));
    }
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
}

TEST_UNDER(FLAT, resizing_in_place_is_no_allocation)
{
    start_counting("");
    void *object = new_counted(&census, 40000);
    assert_ptr_equal(GC_realloc(object, 41000), object);
    assert_profile(profile_at(LGC_AREA_TENURED, NOW), &census);
}
