/* Roots that the program pushes itself, and mark bits. */
#include "support/test.h"

extern GC_push_other_roots_proc GC_push_other_roots; /* Exported for ECL, but in no header. */

static GC_push_other_roots_proc previous;
static void (*push)(void *, void *);
static void **range;

static void push_range(void)
{
    push(range, range + BATCH);
    previous();
}

static void push_with(void (*function)(void *, void *))
{
    range = unscanned_memory(BATCH * sizeof(void *));
    push = function;
    previous = GC_get_push_other_roots();
    assert_non_null(previous);
    GC_set_push_other_roots(push_range);
}

static void push_unconditionally(void *start, void *end)
{
    GC_push_conditional(start, end, 1);
}

TEST(push_all_keeps_objects_while_the_callback_is_set)
{
    push_with(GC_push_all);
    struct batch *batch = batch_in(range);
    assert_kept(batch);
    GC_set_push_other_roots(previous);
    assert_reclaimed(batch);
}

TEST(push_conditional_keeps_objects)
{
    push_with(push_unconditionally);
    assert_kept(batch_in(range));
}

TEST(chaining_to_the_previous_callback_keeps_the_stack_a_root)
{
    push_with(GC_push_all);
    void *on_stack[BATCH];
    assert_kept(batch_in(on_stack));
    GC_reachable_here(on_stack);
}

TEST(the_callback_can_be_stored_in_the_variable)
{
    push_with(GC_push_all);
    assert_ptr_equal(GC_push_other_roots, push_range);
    GC_set_push_other_roots(previous);
    GC_push_other_roots = push_range;
    assert_kept(batch_in(range));
}

static void push_copy_eagerly(void *start, void *end)
{
    void *copy[BATCH];
    memcpy(copy, start, (size_t)((char *)end - (char *)start));
    GC_push_all_eager(copy, copy + BATCH);
    explicit_bzero(copy, sizeof copy);
}

TEST(push_all_eager_reads_the_range_before_it_returns)
{
    push_with(push_copy_eagerly);
    assert_kept(batch_in(range));
}

COLD_TEST(without_interior_pointers_only_an_eager_range_may_point_inside)
{
    GC_set_all_interior_pointers(0);
    GC_init();
    push_with(GC_push_all_eager);
    struct batch *batch = batch_displaced_in(range, 24);
    assert_kept(batch);
    push = GC_push_all;
    assert_reclaimed(batch);
}

/* ECL does this with the used part of its stacks. */
static void push_first_words_and_mark(void *start, void *end)
{
    for (void ***holder = start; holder < (void ***)end && *holder; holder++) {
        GC_push_all(*holder, *holder + 1);
        GC_set_mark_bit(*holder);
    }
}

TEST(set_mark_bit_keeps_an_object_without_scanning_it)
{
    push_with(push_first_words_and_mark);
    struct batch *holders = batch_new();
    struct batch *pushed = batch_new();
    struct batch *rest = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **holder = range[i] = batch_watch(holders, GC_malloc(100));
        holder[0] = batch_target(pushed);
        holder[5] = batch_target(rest);
    }
    assert_kept(holders);
    assert_kept(pushed);
    collect();
    assert_at_most(batch_survivors(rest), FEW);
}

TEST(mark_bits_can_be_read_cleared_and_set)
{
    void *objects[] = {GC_malloc(16), GC_malloc(MIB)};
    collect();
    GC_alloc_lock();
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        assert_int_equal(GC_is_marked(objects[i]), 1);
        GC_clear_mark_bit(objects[i]);
        assert_int_equal(GC_is_marked(objects[i]), 0);
        GC_set_mark_bit(objects[i]);
        assert_int_equal(GC_is_marked(objects[i]), 1);
    }
    GC_alloc_unlock();
}

static void count_visit(void *object, size_t bytes, void *addresses)
{
    assert_int_equal(bytes, GC_size(object));
    for (void **address = addresses; address < (void **)addresses + BATCH; address++)
        if (*address == object)
            *address = NULL;
}

static size_t visited_among(void **addresses)
{
    GC_alloc_lock();
    GC_enumerate_reachable_objects_inner(count_visit, addresses);
    GC_alloc_unlock();
    size_t visited = 0;
    for (size_t i = 0; i < BATCH; i++)
        visited += addresses[i] == NULL;
    return visited;
}

TEST(enumeration_visits_reachable_objects_and_no_others)
{
    void *live[BATCH];
    void **dead = unscanned_memory(sizeof live);
    batch_in(live);
    batch_in(dead);
    collect();
    assert_at_most(visited_among(dead), FEW);
    assert_int_equal(visited_among(live), BATCH);
}
