/* Disclaim procedures and GC_finalized_malloc. Either may be called as late as the next sweep. */
#include "support/finalization.h"
#include "support/test.h"

/* The procedure may see free cells too. Only the program's objects carry the tag, which is odd because
 * that is how Boehm tells them from cells that begin with a free-list link. */
struct resource {
    uintptr_t tag;
    struct list *list;
};

enum {
    TAG = 0x7A7,
    LIST_BYTES = 256
};

static size_t disclaimed;
static bool refusing;
static bool reads_list;

static int disclaim(void *object)
{
    struct resource *resource = object;
    if (resource->tag != TAG)
        return 0;
    if (reads_list)
        assert_list_intact(resource->list, LIST_BYTES);
    disclaimed++;
    if (!refusing)
        resource->tag = 0;
    return refusing;
}

static struct resource **new_resources(int mark_from_all)
{
    int kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1);
    GC_register_disclaim_proc(kind, disclaim, mark_from_all);
    struct resource **resources = unscanned_memory(BATCH * sizeof(void *));
    GC_disable();
    for (size_t i = 0; i < BATCH; i++) {
        resources[i] = GC_generic_malloc(sizeof(struct resource), kind);
        *resources[i] = (struct resource){TAG, list_new(LIST_BYTES)};
    }
    GC_enable();
    return resources;
}

static void collect_and_sweep(void)
{
    for (int i = 0; i < 3; i++) {
        collect();
        make_garbage(256 * KIB);
    }
}

TEST(the_procedure_is_called_for_dead_objects_only)
{
    struct resource **resources = new_resources(0);
    GC_add_roots(resources, resources + BATCH);
    collect_and_sweep();
    assert_int_equal(disclaimed, 0);
    GC_remove_roots(resources, resources + BATCH);
    collect_and_sweep();
    assert_in_range(disclaimed, MOST, BATCH);
}

TEST(an_object_that_the_procedure_claims_is_offered_again)
{
    refusing = reads_list = true;
    struct resource **resources = new_resources(1);
    collect_and_sweep();
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(resources[i]->tag, TAG);
    refusing = false;
    disclaimed = 0;
    collect_and_sweep();
    assert_in_range(disclaimed, MOST, BATCH);
}

TEST(mark_from_all_keeps_what_a_dead_object_reaches)
{
    reads_list = true;
    new_resources(1);
    collect_and_sweep();
    assert_in_range(disclaimed, MOST, BATCH);
}

TEST(free_does_not_ask_the_procedure)
{
    struct resource **resources = new_resources(0);
    for (size_t i = 0; i < BATCH; i++)
        GC_free(resources[i]);
    collect_and_sweep();
    assert_int_equal(disclaimed, 0);
}

static void check_list_and_count(void *object, void *counter)
{
    assert_list_intact(*(struct list **)object, LIST_BYTES);
    count_finalization(object, counter);
}

static void assert_finalized_once(size_t bytes)
{
    static void *objects[BATCH];
    size_t *runs = unscanned_memory(sizeof *runs);
    GC_init_finalized_malloc();
    for (size_t i = 0; i < BATCH; i++) {
        struct GC_finalizer_closure *closure = GC_malloc(sizeof *closure);
        *closure = (struct GC_finalizer_closure){check_list_and_count, runs};
        objects[i] = GC_finalized_malloc(bytes, closure);
        assert_filled(objects[i], 0, bytes);
        assert_ptr_equal(GC_base(objects[i]), (void **)objects[i] - 1);
        *(struct list **)objects[i] = list_new(LIST_BYTES);
    }
    collect_and_sweep();
    assert_int_equal(*runs, 0);
    explicit_bzero(objects, sizeof objects);
    collect_and_sweep();
    assert_in_range(*runs, MOST, BATCH);
}

TEST(finalized_malloc_runs_the_closure_once_with_everything_intact)
{
    assert_finalized_once(24);
    assert_finalized_once(40000);
}

COLD_TEST(finalized_malloc_works_without_interior_pointers)
{
    GC_set_all_interior_pointers(0);
    GC_init();
    assert_finalized_once(24);
}
