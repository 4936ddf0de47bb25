/* The four orders of finalization. */
#include "support/finalization.h"
#include "support/test.h"

static size_t parents;
static size_t children;

/* Finalizable parents that point to finalizable children, and are pointed back to if `cyclic`. */
static void drop_pairs(finalizer_registrar *register_parent, finalizer_registrar *register_child, bool cyclic)
{
    GC_set_finalize_on_demand(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_disable();
    for (size_t i = 0; i < BATCH; i++) {
        void **parent = counted_object(register_parent, &parents);
        void **child = counted_object(register_child, &children);
        parent[1] = child;
        child[1] = cyclic ? parent : NULL;
    }
    GC_enable();
}

static void drop_self_referring(finalizer_registrar *register_finalizer)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    for (size_t i = 0; i < BATCH; i++) {
        void **object = counted_object(register_finalizer, &parents);
        object[0] = object;
        object[1] = object + 2;
    }
    collect_and_finalize();
}

static void assert_children_wait_a_cycle(void)
{
    collect_and_finalize();
    assert_at_least(parents, MOST);
    assert_int_equal(children, 0);
    collect_and_finalize();
    assert_at_least(children, MOST);
}

TEST(an_ordered_parent_is_finalized_a_cycle_before_its_child)
{
    drop_pairs(GC_register_finalizer, GC_register_finalizer, false);
    assert_children_wait_a_cycle();
}

TEST(an_ordered_cycle_is_never_finalized)
{
    drop_pairs(GC_register_finalizer, GC_register_finalizer, true);
    collect_and_finalize();
    collect_and_finalize();
    assert_int_equal(parents + children, 0);
}

TEST(an_ordered_object_that_points_to_itself_is_never_finalized)
{
    drop_self_referring(GC_register_finalizer);
    assert_int_equal(parents, 0);
}

TEST(ignore_self_finalizes_an_object_that_points_to_itself)
{
    drop_self_referring(GC_register_finalizer_ignore_self);
    assert_at_least(parents, MOST);
}

TEST(ignore_self_still_orders_different_objects)
{
    drop_pairs(GC_register_finalizer_ignore_self, GC_register_finalizer_ignore_self, false);
    assert_children_wait_a_cycle();
}

TEST(no_order_finalizes_a_whole_cycle_at_once)
{
    drop_pairs(GC_register_finalizer_no_order, GC_register_finalizer_no_order, true);
    collect_and_finalize();
    assert_at_least(parents, MOST);
    assert_int_equal(children, parents);
}

TEST(an_unordered_parent_does_not_delay_an_ordered_child)
{
    drop_pairs(GC_register_finalizer_no_order, GC_register_finalizer, false);
    collect_and_finalize();
    assert_at_least(parents, MOST);
    assert_at_least(children, MOST);
}

TEST(an_ordered_parent_delays_an_unordered_child)
{
    drop_pairs(GC_register_finalizer, GC_register_finalizer_no_order, false);
    assert_children_wait_a_cycle();
}

TEST(an_unreachable_finalizer_waits_even_for_an_unordered_parent)
{
    drop_pairs(GC_register_finalizer_no_order, GC_register_finalizer_unreachable, false);
    assert_children_wait_a_cycle();
}

TEST(a_disappearing_link_breaks_an_ordered_cycle)
{
    for (size_t i = 0; i < BATCH; i++) {
        void **parent = counted_object(GC_register_finalizer, &parents);
        void **child = counted_object(GC_register_finalizer, &children);
        parent[1] = child;
        child[1] = parent;
        assert_int_equal(GC_register_disappearing_link(&child[1]), GC_SUCCESS);
    }
    collect_and_finalize();
    collect_and_finalize();
    assert_at_least(parents, MOST);
    assert_at_least(children, MOST);
}
