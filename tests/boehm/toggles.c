/* Toggle references, whose strength a callback decides at each collection. */
#include "support/test.h"

static GC_ToggleRefStatus verdict;
static size_t questions;

static GC_ToggleRefStatus decide(void *object)
{
    assert_ptr_equal(GC_base(object), object);
    questions++;
    return verdict;
}

static struct batch *toggled_targets(int is_strong)
{
    GC_set_toggleref_func(decide);
    verdict = GC_TOGGLE_REF_STRONG;
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(GC_toggleref_add(batch_target(batch), is_strong), GC_SUCCESS);
    return batch;
}

static size_t questions_in_one_collection(void)
{
    questions = 0;
    collect();
    return questions;
}

TEST(a_toggle_reference_keeps_its_object_while_it_is_strong)
{
    struct batch *batch = toggled_targets(1);
    assert_kept(batch);
    assert_int_equal(questions_in_one_collection(), BATCH);
    verdict = GC_TOGGLE_REF_WEAK;
    assert_reclaimed(batch);
    assert_at_most(questions_in_one_collection(), FEW);
}

TEST(the_callback_can_make_a_weak_reference_strong)
{
    assert_kept(toggled_targets(0));
}

TEST(a_strong_toggle_reference_keeps_what_its_object_reaches)
{
    GC_set_toggleref_func(decide);
    verdict = GC_TOGGLE_REF_STRONG;
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        void **holder = GC_malloc(sizeof(void *));
        *holder = batch_target(batch);
        assert_int_equal(GC_toggleref_add(holder, 1), GC_SUCCESS);
    }
    assert_kept(batch);
}

TEST(a_dropped_reference_is_not_asked_about_again)
{
    struct batch *batch = toggled_targets(1);
    verdict = GC_TOGGLE_REF_DROP;
    assert_int_equal(questions_in_one_collection(), BATCH);
    assert_int_equal(questions_in_one_collection(), 0);
    assert_reclaimed(batch);
}

TEST(without_a_callback_nothing_is_registered)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(GC_toggleref_add(batch_target(batch), 1), GC_SUCCESS);
    assert_reclaimed(batch);
}
