/* Short and long disappearing links. */
#include "support/finalization.h"
#include "support/test.h"

struct link_functions {
    int (*add)(void **, const void *);
    int (*move)(void **, void **);
    int (*remove)(void **);
};

static const struct link_functions short_links = {GC_general_register_disappearing_link,
                                                  GC_move_disappearing_link, GC_unregister_disappearing_link};
static const struct link_functions long_links = {GC_register_long_link, GC_move_long_link,
                                                 GC_unregister_long_link};

static void *objects[BATCH];

static void allocate_objects(void)
{
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = GC_malloc(TARGET_BYTES);
}

static void drop_objects(void)
{
    explicit_bzero(objects, sizeof objects);
}

static void **link_objects_from(void **links, const struct link_functions *functions)
{
    for (size_t i = 0; i < BATCH; i++) {
        links[i] = objects[i];
        assert_int_equal(functions->add(&links[i], objects[i]), GC_SUCCESS);
    }
    return links;
}

static void **link_objects(const struct link_functions *functions)
{
    return link_objects_from(unscanned_memory(sizeof objects), functions);
}

static size_t cleared(void *const *links)
{
    size_t count = 0;
    for (size_t i = 0; i < BATCH; i++)
        count += links[i] == NULL;
    return count;
}

/* Defines a test of short links and one of long links with the same body. */
#define LINK_TEST(name)                                                                                      \
    static void name(const struct link_functions *functions);                                                \
    TEST(a_short_##name)                                                                                     \
    {                                                                                                        \
        name(&short_links);                                                                                  \
    }                                                                                                        \
    TEST(a_long_##name)                                                                                      \
    {                                                                                                        \
        name(&long_links);                                                                                   \
    }                                                                                                        \
    static void name(const struct link_functions *functions)

LINK_TEST(link_is_cleared_and_forgotten_when_its_object_dies)
{
    allocate_objects();
    void **links = link_objects(functions);
    collect();
    assert_memory_equal(links, objects, sizeof objects);
    drop_objects();
    collect();
    assert_at_least(cleared(links), MOST);
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(functions->remove(&links[i]), links[i] != NULL);
}

LINK_TEST(link_works_inside_a_pointer_free_object)
{
    allocate_objects();
    void **links = link_objects_from(GC_malloc_atomic(sizeof objects), functions);
    drop_objects();
    collect();
    assert_at_least(cleared(links), MOST);
}

LINK_TEST(link_that_was_unregistered_is_left_alone)
{
    allocate_objects();
    void **links = link_objects(functions);
    for (size_t i = 0; i < BATCH; i++) {
        assert_int_equal(functions->remove(&links[i]), 1);
        assert_int_equal(functions->remove(&links[i]), 0);
    }
    drop_objects();
    collect();
    assert_int_equal(cleared(links), 0);
}

LINK_TEST(link_registered_twice_follows_the_second_object)
{
    allocate_objects();
    void **links = link_objects(functions);
    allocate_objects();
    for (size_t i = 0; i < BATCH; i++)
        if (links[i])
            assert_int_equal(functions->add(&links[i], objects[i]), GC_DUPLICATE);
    size_t before = cleared(links);
    collect();
    assert_int_equal(cleared(links), before);
    drop_objects();
    collect();
    assert_at_least(cleared(links), MOST);
}

LINK_TEST(link_that_was_moved_is_cleared_at_its_new_place)
{
    allocate_objects();
    void **old = link_objects(functions);
    void **new = memset(unscanned_memory(sizeof objects), 1, sizeof objects);
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(functions->move(&old[i], &new[i]), GC_SUCCESS);
    assert_filled(new, 1, sizeof objects);
    drop_objects();
    collect();
    assert_int_equal(cleared(old), 0);
    assert_at_least(cleared(new), MOST);
}

LINK_TEST(link_cannot_move_onto_another_or_from_nowhere)
{
    allocate_objects();
    void **links = link_objects(functions);
    void *unregistered = NULL;
    assert_int_equal(functions->move(&links[0], &links[0]), GC_SUCCESS);
    assert_int_equal(functions->move(&links[0], &links[1]), GC_DUPLICATE);
    assert_int_equal(functions->move(&unregistered, &unregistered), GC_NOT_FOUND);
    assert_int_equal(functions->remove(&links[0]), 1);
}

LINK_TEST(link_is_forgotten_when_the_object_that_holds_it_dies)
{
    allocate_objects();
    void ***holders = unscanned_memory(sizeof objects);
    GC_disable();
    for (size_t i = 0; i < BATCH; i++) {
        holders[i] = GC_malloc_atomic(100);
        assert_int_equal(functions->add(&holders[i][3], objects[i]), GC_SUCCESS);
    }
    GC_enable();
    collect();
    size_t registered = 0;
    for (size_t i = 0; i < BATCH; i++)
        registered += (size_t)functions->remove(&holders[i][3]);
    assert_at_most(registered, FEW);
}

TEST(short_and_long_links_are_separate_registrations)
{
    allocate_objects();
    assert_int_equal(GC_unregister_long_link(link_objects(&short_links)), 0);
    assert_int_equal(GC_unregister_disappearing_link(link_objects(&long_links)), 0);
}

TEST(a_short_link_is_cleared_before_finalization_and_a_long_one_after)
{
    static size_t finalized;
    GC_set_finalize_on_demand(1);
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = counted_object(GC_register_finalizer, &finalized);
    void **early = link_objects(&short_links);
    void **late = link_objects(&long_links);
    drop_objects();
    collect_times(2);
    assert_at_least(cleared(early), MOST);
    assert_int_equal(cleared(late), 0);
    assert_at_least(GC_invoke_finalizers(), MOST);
    collect();
    assert_at_least(cleared(late), MOST);
}

TEST(a_link_to_an_uncollectable_object_stays)
{
    for (size_t i = 0; i < BATCH; i++)
        objects[i] = GC_malloc_uncollectable(8);
    void **links = link_objects(&short_links);
    drop_objects();
    collect();
    assert_int_equal(cleared(links), 0);
}
