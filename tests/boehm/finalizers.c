/* Registering finalizers, and when they run. */
#include "support/finalization.h"
#include "support/test.h"

static size_t finalized;
static void *slots[BATCH];

TEST(a_finalizer_runs_once_and_only_when_its_object_is_unreachable)
{
    size_t *runs = unscanned_memory(BATCH * sizeof *runs);
    for (size_t i = 0; i < BATCH; i++)
        slots[i] = counted_object(GC_register_finalizer, &runs[i]);
    collect_and_finalize();
    assert_filled(runs, 0, BATCH * sizeof *runs);
    explicit_bzero(slots, sizeof slots);
    for (int i = 0; i < 3; i++)
        collect_and_finalize();
    for (size_t i = 0; i < BATCH; i++) {
        assert_at_most(runs[i], 1);
        finalized += runs[i];
    }
    assert_at_least(finalized, MOST);
}

TEST(gcollect_runs_the_finalizers_itself)
{
    drop_counted_objects(&finalized);
    collect();
    assert_at_least(finalized, MOST);
}

TEST(allocation_alone_runs_finalizers)
{
    drop_counted_objects(&finalized);
    make_garbage(128 * MIB);
    assert_at_least(finalized, MOST);
}

TEST(pointer_free_and_large_objects_can_be_finalized)
{
    for (size_t i = 0; i < BATCH; i++)
        GC_register_finalizer(i % 2 ? GC_malloc_atomic(1 + i * i) : GC_malloc(40000), count_finalization,
                              &finalized, NULL, NULL);
    collect_and_finalize();
    assert_at_least(finalized, MOST);
}

TEST(registering_again_replaces_the_finalizer_and_reports_the_old_one)
{
    static size_t replaced;
    for (size_t i = 0; i < BATCH; i++) {
        GC_finalization_proc old = NULL;
        void *old_data = NULL;
        GC_register_finalizer(counted_object(GC_register_finalizer, &replaced), count_finalization,
                              &finalized, &old, &old_data);
        assert_ptr_equal(old, count_finalization);
        assert_ptr_equal(old_data, &replaced);
    }
    collect_and_finalize();
    assert_int_equal(replaced, 0);
    assert_at_least(finalized, MOST);
}

TEST(a_null_finalizer_unregisters)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        GC_register_finalizer(batch_watch(batch, counted_object(GC_register_finalizer, &finalized)), NULL,
                              NULL, NULL, NULL);
    assert_reclaimed(batch);
    assert_int_equal(finalized, 0);
}

TEST(a_first_registration_or_one_outside_the_heap_reports_no_old_finalizer)
{
    void *objects[] = {GC_malloc(8), slots, slots};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        GC_finalization_proc old = count_finalization;
        void *old_data = slots;
        GC_register_finalizer(objects[i], count_finalization, &finalized, &old, &old_data);
        assert_null(old);
        assert_null(old_data);
    }
}

static void check_both_lists(void *object, void *data)
{
    assert_list_intact(*(struct list **)object, KIB);
    assert_list_intact(data, KIB);
    finalized++;
}

static void assert_finalizer_sees_everything(finalizer_registrar *register_finalizer)
{
    GC_set_finalize_on_demand(1);
    for (size_t i = 0; i < BATCH; i++) {
        struct list **object = slots[i] = GC_malloc(sizeof(void *));
        *object = list_new(KIB);
        register_finalizer(object, check_both_lists, list_new(KIB), NULL, NULL);
    }
    collect();
    explicit_bzero(slots, sizeof slots);
    for (int i = 0; i < 3; i++) {
        collect();
        make_garbage(2 * MIB);
    }
    GC_invoke_finalizers();
    collect_and_finalize(); /* Every second collection, Boehm takes waiting unreachable finalizers back. */
    assert_at_least(finalized, MOST);
}

TEST(what_an_ordered_finalizer_reaches_survives_until_it_runs)
{
    assert_finalizer_sees_everything(GC_register_finalizer);
}

TEST(what_an_ignore_self_finalizer_reaches_survives_until_it_runs)
{
    assert_finalizer_sees_everything(GC_register_finalizer_ignore_self);
}

TEST(what_an_unordered_finalizer_reaches_survives_until_it_runs)
{
    assert_finalizer_sees_everything(GC_register_finalizer_no_order);
}

TEST(what_an_unreachable_finalizer_reaches_survives_until_it_runs)
{
    assert_finalizer_sees_everything(GC_register_finalizer_unreachable);
}

TEST(data_that_points_to_the_object_keeps_it_from_finalization)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        size_t *object = batch_watch(batch, GC_malloc(sizeof *object));
        GC_register_finalizer_no_order(object, count_finalization, object, NULL, NULL);
    }
    assert_kept(batch);
}

static void resurrect(void *object, void *data)
{
    (void)data;
    slots[finalized++] = object;
}

TEST(a_finalizer_can_resurrect_its_object)
{
    for (size_t i = 0; i < BATCH; i++)
        GC_register_finalizer_no_order(list_new(KIB), resurrect, NULL, NULL, NULL);
    collect_and_finalize();
    collect_and_finalize();
    make_garbage(2 * MIB);
    assert_at_least(finalized, MOST);
    for (size_t i = 0; i < finalized; i++)
        assert_list_intact(slots[i], KIB);
}

static void allocate_and_register_again(void *object, void *data)
{
    make_garbage(64 * KIB);
    GC_gcollect();
    GC_register_finalizer(object, count_finalization, data, NULL, NULL);
}

TEST(a_finalizer_can_allocate_collect_and_register_again)
{
    for (size_t i = 0; i < BATCH; i++)
        GC_register_finalizer(GC_malloc(8), allocate_and_register_again, &finalized, NULL, NULL);
    for (int i = 0; i < 3; i++)
        collect_and_finalize();
    assert_in_range(finalized, MOST, BATCH);
}

TEST(on_demand_finalizers_wait_for_invoke_finalizers)
{
    GC_set_finalize_on_demand(1);
    assert_false(GC_should_invoke_finalizers());
    drop_counted_objects(&finalized);
    collect();
    make_garbage(8 * MIB);
    assert_int_equal(finalized, 0);
    assert_true(GC_should_invoke_finalizers());
    int count = GC_invoke_finalizers();
    assert_in_range(count, MOST, BATCH);
    assert_int_equal(finalized, count);
    assert_false(GC_should_invoke_finalizers());
    assert_int_equal(GC_invoke_finalizers(), 0);
}

static size_t notifications;

static void notify(void)
{
    notifications++;
    assert_true(GC_should_invoke_finalizers());
    assert_non_null(GC_malloc(MIB / 8)); /* The lock is not held. */
}

TEST(the_notifier_is_called_once_for_a_cycle_that_has_work)
{
    GC_set_finalize_on_demand(1);
    GC_set_finalizer_notifier(notify);
    assert_true(GC_expand_hp(8 * MIB));
    collect();
    assert_int_equal(notifications, 0);
    drop_counted_objects(&finalized);
    GC_word before = GC_get_gc_no();
    collect();
    make_garbage(64 * KIB);
    assert_in_range(notifications, 1, GC_get_gc_no() - before);
}

TEST(the_notifier_is_silent_unless_finalization_is_on_demand)
{
    GC_set_finalizer_notifier(notify);
    drop_counted_objects(&finalized);
    collect();
    assert_at_least(finalized, MOST);
    assert_int_equal(notifications, 0);
}

static void note_enqueued(void *object)
{
    assert_ptr_equal(GC_base(object), object);
    notifications++;
}

TEST(the_await_procedure_sees_each_object_as_it_is_enqueued)
{
    GC_set_finalize_on_demand(1);
    GC_set_await_finalize_proc(note_enqueued);
    drop_counted_objects(&finalized);
    collect_times(2);
    assert_at_least(notifications, MOST);
    assert_int_equal(GC_invoke_finalizers(), notifications);
}

TEST(finalize_all_finalizes_even_reachable_objects)
{
    for (size_t i = 0; i < BATCH; i++)
        slots[i] = counted_object(GC_register_finalizer, &finalized);
    GC_finalize_all();
    assert_int_equal(finalized, BATCH);
    explicit_bzero(slots, sizeof slots);
    collect_and_finalize();
    assert_int_equal(finalized, BATCH);
}
