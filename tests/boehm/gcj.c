/* Objects whose first word names a type that holds their descriptor. */
#include "support/test.h"

struct type {
    void *unused;
    GC_word descriptor;
};

struct instance {
    const struct type *type;
    void *weak;
    void *strong;
};

enum {
    DEBUG_ENVIRONMENT = 1
};

static struct type by_bitmap = {NULL, (GC_word)1 << (GC_WORDSZ - 3) | GC_DS_BITMAP};
static struct type by_procedure = {NULL, GC_MAKE_PROC(GC_GCJ_RESERVED_MARK_PROC_INDEX, 0)};
static struct instance *instances[BATCH];

static struct GC_ms_entry *mark_instance(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                         GC_word environment)
{
    struct instance *instance = environment == DEBUG_ENVIRONMENT ? GC_USR_PTR_FROM_BASE(object) : object;
    return GC_MARK_AND_PUSH(instance->strong, top, limit, &instance->strong);
}

static void *debug_gcj_malloc(size_t bytes, void *type)
{
    return GC_debug_gcj_malloc(bytes, type, GC_EXTRAS);
}

/* Returns the batch in the weak fields, having checked the one in the strong fields. */
static struct batch *build_instances(void *(*allocate)(size_t, void *), size_t bytes, struct type *type)
{
    GC_init_gcj_malloc(GC_GCJ_RESERVED_MARK_PROC_INDEX, (void *)mark_instance);
    struct batch *strong = batch_new();
    struct batch *weak = batch_new();
    for (size_t i = 0; i < BATCH; i++) {
        instances[i] = allocate(bytes, type);
        assert_ptr_equal(instances[i]->type, type);
        assert_filled(&instances[i]->weak, 0, bytes - sizeof(void *));
        instances[i]->strong = batch_target(strong);
        instances[i]->weak = batch_target(weak);
    }
    assert_kept(strong);
    return weak;
}

TEST(the_bitmap_in_the_type_is_honoured)
{
    assert_reclaimed(build_instances(GC_gcj_malloc, sizeof(struct instance), &by_bitmap));
    assert_int_equal(GC_get_kind_and_size(instances[0], NULL), GC_gcj_kind);
}

TEST(the_type_can_name_the_mark_procedure)
{
    assert_reclaimed(build_instances(GC_gcj_malloc, sizeof(struct instance), &by_procedure));
}

TEST(large_gcj_objects_have_their_type_too)
{
    assert_reclaimed(build_instances(GC_gcj_malloc, 40000, &by_bitmap));
    assert_reclaimed(build_instances(GC_gcj_malloc_ignore_off_page, 40000, &by_bitmap));
}

TEST(debug_gcj_objects_go_to_the_mark_procedure)
{
    assert_reclaimed(build_instances(debug_gcj_malloc, sizeof(struct instance), &by_bitmap));
    assert_int_equal(GC_get_kind_and_size(GC_base(instances[0]), NULL), GC_gcj_debug_kind);
}

TEST_WITH(ignore_gcj_info_scans_every_word, "GC_IGNORE_GCJ_INFO=1")
{
    assert_kept(build_instances(GC_gcj_malloc, sizeof(struct instance), &by_bitmap));
}
