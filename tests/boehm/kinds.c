/* Kinds of the program's own, their descriptors and mark procedures. */
#include "support/test.h"

enum {
    HOLDER_WORDS = 6,
    HOLDER_BYTES = HOLDER_WORDS * sizeof(void *),
    ENVIRONMENT = 5
};

/* The bitmap descriptor whose only pointer is the given word. */
#define ONLY_WORD(index) (((GC_word)1 << (GC_WORDSZ - 1 - (index))) | GC_DS_BITMAP)

static void **holders[BATCH];

static int kind_with(GC_word descriptor, int add_size)
{
    return (int)GC_new_kind(GC_new_free_list(), descriptor, add_size, 1);
}

static int kind_marked_by(GC_mark_proc procedure)
{
    return kind_with(GC_MAKE_PROC(GC_new_proc(procedure), ENVIRONMENT), 0);
}

static void allocate_holders(int kind, size_t bytes)
{
    for (size_t i = 0; i < BATCH; i++) {
        holders[i] = GC_generic_malloc(bytes, kind);
        assert_filled(holders[i], 0, bytes);
    }
}

static struct batch *targets_in_word(size_t word)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        holders[i][word] = batch_target(batch);
    return batch;
}

static void assert_traces_word_2_but_not_3(void)
{
    assert_kept(targets_in_word(2));
    assert_reclaimed(targets_in_word(3));
}

TEST(new_kinds_start_at_4_and_new_procedures_at_8)
{
    assert_int_equal(kind_with(GC_DS_LENGTH, 1), 4);
    assert_int_equal(GC_new_proc(NULL), GC_RESERVED_MARK_PROCS);
    assert_filled(GC_new_free_list(), 0, GC_TINY_FREELISTS * sizeof(void *));
    GC_alloc_lock();
    void **free_lists = GC_new_free_list_inner();
    assert_filled(free_lists, 0, GC_TINY_FREELISTS * sizeof(void *));
    assert_int_equal(GC_new_kind_inner(free_lists, GC_DS_LENGTH, 1, 1), 5);
    assert_int_equal(GC_new_proc_inner(NULL), GC_RESERVED_MARK_PROCS + 1);
    GC_alloc_unlock();
}

TEST(objects_report_their_kind_and_can_be_copied_by_it)
{
    void *objects[] = {GC_malloc_atomic(8), GC_malloc(8), GC_malloc_uncollectable(8),
                       GC_malloc_atomic_uncollectable(8), GC_generic_malloc(8, kind_with(GC_DS_LENGTH, 1))};
    for (int kind = 0; kind < (int)COUNT_OF(objects); kind++) {
        assert_int_equal(GC_get_kind_and_size(objects[kind], NULL), kind);
        assert_int_equal(GC_get_kind_and_size(GC_generic_or_special_malloc(100, kind), NULL), kind);
        assert_int_equal(GC_get_kind_and_size(GC_realloc(objects[kind], 50000), NULL), kind);
    }
}

TEST(generic_uncollectable_objects_are_never_reclaimed)
{
    int kind = GC_get_kind_and_size(GC_malloc_uncollectable(8), NULL);
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        batch_watch(batch, i % 2 ? GC_generic_malloc_uncollectable(40, kind)
                                 : GC_generic_or_special_malloc(40, kind));
    assert_kept(batch);
}

TEST(a_length_descriptor_limits_the_scan)
{
    allocate_holders(kind_with(3 * sizeof(void *) | GC_DS_LENGTH, 0), HOLDER_BYTES);
    assert_traces_word_2_but_not_3();
}

TEST(a_length_descriptor_can_follow_the_size)
{
    allocate_holders(kind_with(GC_DS_LENGTH, 1), 40000);
    assert_kept(targets_in_word(40000 / sizeof(void *) - 1));
}

TEST(a_bitmap_descriptor_selects_words)
{
    allocate_holders(kind_with(ONLY_WORD(2), 0), HOLDER_BYTES);
    assert_traces_word_2_but_not_3();
}

TEST(a_descriptor_can_lie_in_the_object)
{
    allocate_holders(kind_with(sizeof(void *) | GC_DS_PER_OBJECT, 0), HOLDER_BYTES);
    for (size_t i = 0; i < BATCH; i++)
        holders[i][1] = (void *)ONLY_WORD(2);
    assert_traces_word_2_but_not_3();
}

TEST(a_descriptor_can_lie_in_the_type_that_the_first_word_names)
{
    static const GC_word type[] = {0, ONLY_WORD(2)};
    allocate_holders(kind_with((0 - sizeof(GC_word) - GC_INDIR_PER_OBJ_BIAS) | GC_DS_PER_OBJECT, 0),
                     HOLDER_BYTES);
    for (size_t i = 0; i < BATCH; i++)
        holders[i][0] = (void *)type;
    assert_traces_word_2_but_not_3();
}

static struct GC_ms_entry *mark_word_2(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                       GC_word environment)
{
    assert_int_equal(environment, ENVIRONMENT);
    return GC_MARK_AND_PUSH((void *)object[2], top, limit, (void **)&object[2]);
}

TEST(a_mark_procedure_decides_what_is_traced)
{
    int kind = kind_marked_by(mark_word_2);
    allocate_holders(kind, HOLDER_BYTES);
    assert_traces_word_2_but_not_3();
    allocate_holders(kind, 40000);
    assert_traces_word_2_but_not_3();
}

TEST(what_a_mark_procedure_pushes_is_traced_in_turn)
{
    int kind = kind_marked_by(mark_word_2);
    void **chain = NULL;
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **link = i % 2 ? GC_generic_malloc(HOLDER_BYTES, kind) : GC_malloc(HOLDER_BYTES);
        link[2] = chain;
        chain = batch_watch(batch, link);
    }
    assert_kept(batch);
    GC_reachable_here(chain);
}

/* Like Guile's threads: word 1 is a stack outside the heap, word 2 its length. */
static struct GC_ms_entry *mark_outside_stack(GC_word *object, struct GC_ms_entry *top,
                                              struct GC_ms_entry *limit, GC_word environment)
{
    (void)environment;
    void **stack = (void **)object[1];
    for (size_t i = 0; i < object[2]; i++)
        top = GC_mark_and_push(stack[i], top, limit, NULL);
    return top;
}

static void **outside_stack(size_t words)
{
    void **stack = unscanned_memory(words * sizeof(void *));
    holders[0] = GC_generic_malloc(HOLDER_BYTES, kind_marked_by(mark_outside_stack));
    holders[0][1] = stack;
    holders[0][2] = (void *)words;
    return stack;
}

TEST(one_call_of_a_mark_procedure_can_push_any_number_of_objects)
{
    const size_t count = 100000;
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_disable();
    struct list **stack = (struct list **)outside_stack(count);
    for (size_t i = 0; i < count; i++)
        stack[i] = list_new(128);
    GC_enable();
    collect();
    make_garbage(16 * MIB);
    for (size_t i = 0; i < count; i++)
        assert_list_intact(stack[i], 128);
}

TEST(mark_and_push_ignores_words_that_are_not_pointers)
{
    void **stack = outside_stack(BATCH + 5);
    void *noise[] = {NULL, (void *)1, holders, GC_least_plausible_heap_addr, GC_greatest_plausible_heap_addr};
    memcpy(stack + BATCH, noise, sizeof noise);
    assert_kept(batch_in(stack));
}

/* Guile keeps its pointer-free free lists this way: word 1 is the head. */
static struct GC_ms_entry *mark_free_list(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                          GC_word environment)
{
    (void)environment;
    for (void *cell = (void *)object[1]; cell; cell = GC_NEXT(cell))
        top = GC_mark_and_push(cell, top, limit, NULL);
    return top;
}

TEST(a_mark_procedure_can_keep_a_pointer_free_list)
{
    void **owner = GC_generic_malloc(HOLDER_BYTES, kind_marked_by(mark_free_list));
    GC_generic_malloc_many(64, GC_I_PTRFREE, &owner[1]);
    struct batch *batch = batch_new();
    size_t length = 0;
    for (void *cell = owner[1]; cell; cell = GC_NEXT(cell))
        if (length++ < BATCH)
            batch_watch(batch, cell);
    assert_kept(batch);
    for (size_t i = 0; i < 10000; i++)
        memset(GC_malloc_atomic(TARGET_BYTES), 0xFF, TARGET_BYTES);
    for (void *cell = owner[1]; cell; cell = GC_NEXT(cell))
        length--;
    assert_int_equal(length, 0);
}

TEST(a_stale_pointer_to_a_freed_object_does_not_trace_its_old_contents)
{
    allocate_holders(kind_marked_by(mark_word_2), HOLDER_BYTES);
    struct batch *batch = targets_in_word(2);
    for (size_t i = 0; i < BATCH; i++)
        GC_free(holders[i]);
    assert_reclaimed(batch);
}
