#include "test.h"

#include <setjmp.h>

/* Collects, and checks that the slot is a root: its pair lives, moves and is followed. */
static void assert_followed(struct pair **slot, size_t number)
{
    /* The first may move a young object twice, and so back to where it was. */
    collect();
    struct pair *before = *slot;
    collect();
    assert_ptr_not_equal(*slot, before);
    assert_pair(*slot, number);
}

static void assert_dies(void **weak)
{
    collect();
    assert_null(watched(weak));
}

COLLECTING_TEST(a_frame_holds_as_many_slots_as_its_count_says, MOVING)
{
    struct pair *live[2] = {NULL, NULL};
    lgc_frame frame;
    lgc_frame_push(thread, &frame, live, 2);
    live[0] = new_pair(0);
    live[1] = new_pair(1);
    void **first = watch(live[0]), **second = watch(live[1]);
    assert_followed(&live[1], 1);
    frame.count = 1;
    assert_dies(second);
    assert_followed(&live[0], 0);
    lgc_frame_pop(thread, &frame);
    assert_dies(first);
}

static jmp_buf escape;
static void **abandoned;

__attribute__((noinline)) static void push_and_escape(void)
{
    void *local = new_pair(2);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &local, 1);
    abandoned = watch(local);
    longjmp(escape, 1);
}

COLLECTING_TEST(popping_a_frame_drops_those_that_a_jump_left, MOVING ",verify")
{
    lgc_frame frame;
    lgc_frame_push(thread, &frame, NULL, 0);
    if (setjmp(escape) == 0)
        push_and_escape();
    lgc_frame_pop(thread, &frame);
    assert_dies(abandoned);
}

COLLECTING_TEST(a_slot_may_be_a_root_several_times_over, MOVING)
{
    struct pair **slot = keep(new_pair(1));
    lgc_frame frame;
    lgc_frame_push(thread, &frame, slot, 1);
    assert_non_null(lgc_roots_add_slots(thread, "again", slot, 1));
    void **weak = watch(*slot);
    for (int i = 0; i < 3; i++) {
        collect_both_ways();
        assert_pair(*slot, 1);
        assert_ptr_equal(*slot, watched(weak));
    }
    lgc_frame_pop(thread, &frame);
}

static void replace_in_handle(void *handle)
{
    assert_pair(lgc_handle_get(thread, handle), 1);
    lgc_handle_set(thread, handle, new_pair(2));
}

COLLECTING_TEST(a_handle_holds_its_value_for_any_thread_until_it_is_freed, MOVING)
{
    lgc_handle *handle = lgc_handle_new(thread, new_pair(1));
    void **first = watch(lgc_handle_get(thread, handle));
    collect_both_ways();
    join(spawn(replace_in_handle, handle));
    collect_both_ways();
    assert_null(watched(first));
    assert_pair(lgc_handle_get(thread, handle), 2);
    void **second = watch(lgc_handle_get(thread, handle));
    lgc_handle_free(thread, handle);
    lgc_handle_free(thread, NULL);
    assert_dies(second);
}

POLICY_TEST(handles_stay_apart_when_many_come_and_go, MOVING)
{
    enum {
        COUNT = 100000
    };
    static lgc_handle *handles[COUNT];
    for (size_t stride = 1; stride < 4; stride++) {
        for (size_t i = 0; i < COUNT; i += stride)
            lgc_handle_free(thread, handles[i]);
        for (size_t i = 0; i < COUNT; i += stride)
            handles[i] = lgc_handle_new(thread, new_pair(i));
    }
    collect_both_ways();
    for (size_t i = 0; i < COUNT; i++)
        assert_pair(lgc_handle_get(thread, handles[i]), i);
}

static struct pair *global;

static void assert_global_is_root_until_removed(lgc_roots *roots)
{
    collect();
    global = new_pair(1);
    lgc_collect_local();
    assert_followed(&global, 1);
    void **weak = watch(global);
    struct pair *last = global;
    lgc_roots_remove(thread, roots);
    assert_dies(weak);
    assert_ptr_equal(global, last);
}

COLLECTING_TEST(slots_are_roots_until_they_are_removed, MOVING)
{
    assert_global_is_root_until_removed(lgc_roots_add_slots(thread, "global", &global, 1));
}

static void visit_one(lgc_visitor *visitor, void *slot)
{
    lgc_visit(visitor, slot, 1);
}

COLLECTING_TEST(a_callback_gives_roots_until_it_is_removed, MOVING)
{
    assert_global_is_root_until_removed(lgc_roots_add_callback(thread, "global", visit_one, &global));
}

static void assert_held_still(struct vector *vector, void **weak)
{
    struct pair *child = new_pair(1);
    lgc_store(thread, vector, &vector->items[0], child);
    for (int i = 0; i < 3; i++) {
        collect_both_ways();
        assert_ptr_equal(watched(weak), vector);
        assert_pair(vector->items[0], 1);
    }
}

COLLECTING_TEST(a_conservative_word_holds_the_object_that_it_points_into, MOVING ",off-heap-from=1m")
{
    static char *word;
    lgc_roots *roots = lgc_roots_add_conservative(thread, "word", &word, sizeof word);
    void **weak = NULL;
    for (size_t length = 1; length < 300000; length *= 8) {
        size_t offsets[] = {0, 11, sizeof(struct vector) + length * sizeof(void *) - 1};
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            struct vector *vector = new_vector(length);
            word = (char *)vector + offsets[i];
            weak = watch(vector);
            assert_held_still(vector, weak);
        }
    }
    lgc_roots_remove(thread, roots);
    assert_dies(weak);
}

COLLECTING_TEST(conservative_words_may_point_anywhere_in_the_heap, MOVING ",verify")
{
    enum {
        COUNT = 4096
    };
    static const char *words[COUNT];
    assert_non_null(lgc_roots_add_conservative(thread, "noise", words, sizeof words));
    struct pair **list = keep(NULL);
    for (size_t i = 0; i < 20000; i++) {
        assert_true(push(list, i));
        struct vector *dead = new_vector(i % 40);
        lgc_fill(thread, dead, dead->items, *list, dead->length);
        if (i % 1000 == 0) {
            lgc_heap heap = heap_now();
            for (size_t j = 0; j < COUNT; j++)
                words[j] = heap.base + (i * 7919 + j * j * 104729) % (size_t)(heap.top - heap.base);
            assert_true(i % 3000 ? lgc_collect_local() : lgc_collect(LGC_CAUSE_EXPLICIT));
        }
    }
    assert_list(*list, 20000);
}

COLLECTING_TEST(a_conservative_word_does_not_revive_a_dead_object, MOVING)
{
    static void *word;
    assert_non_null(lgc_roots_add_conservative(thread, "word", &word, sizeof word));
    struct pair *neighbour = new_pair(0);
    assert_true(lgc_pin(thread, neighbour));
    struct pair **target = keep(new_pair(1)), *dead = new_pair(2);
    dead->first = *target;
    collect();
    word = dead;
    void **weak = watch(*target);
    *target = NULL;
    assert_dies(weak);
}

static void collect_on_other_thread(void *unused)
{
    (void)unused;
    collect_both_ways();
}

COLLECTING_TEST(a_conservative_stack_holds_its_objects_still, MOVING)
{
    reattach(LGC_CONSERVATIVE_STACK);
    struct pair *in_register = new_pair(1);
    struct pair **volatile interior = &new_pair(2)->rest;
    collect_both_ways();
    join(spawn(collect_on_other_thread, NULL));
    assert_pair(in_register, 1);
    assert_pair((struct pair *)((char *)interior - offsetof(struct pair, rest)), 2);
}

COLLECTING_TEST(a_precise_stack_holds_nothing, MOVING)
{
    void **weak = watch(new_pair(1));
    void *volatile local = watched(weak);
    assert_dies(weak);
    assert_non_null(local);
}

static void unpin(void *object)
{
    lgc_unpin(thread, object);
}

COLLECTING_TEST(an_object_is_pinned_until_any_thread_has_undone_each_pin, MOVING)
{
    struct vector *vector = new_vector(1);
    for (int i = 0; i < 1000; i++)
        assert_true(lgc_pin(thread, vector));
    void **weak = watch(vector);
    for (int i = 1; i < 1000; i++)
        lgc_unpin(thread, vector);
    assert_held_still(vector, weak);

    join(spawn(unpin, vector));
    struct vector **root = keep(vector);
    collect();
    assert_ptr_not_equal(*root, vector);
    *root = NULL;
    assert_dies(weak);
}

COLLECTING_TEST(a_pin_keeps_no_neighbour_alive, MOVING)
{
    void **before = watch(new_pair(1));
    assert_true(lgc_pin(thread, new_pair(2)));
    void **after = watch(new_pair(3));
    lgc_collect_local();
    assert_null(watched(before));
    assert_null(watched(after));
}

COLLECTING_TEST(scattered_pins_do_not_use_up_the_heap, "poison,max-heap=16m")
{
    enum {
        COUNT = 2000
    };
    static struct pair *pinned[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        pinned[i] = new_pair(i);
        assert_true(lgc_pin(thread, pinned[i]));
        make_garbage(32 * KIB);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_pair(pinned[i], i);
}
