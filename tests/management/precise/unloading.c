/* Loaders, anonymous types and the counts of what has been unloaded. */
#include "management/precise/runtime.h"

static char loader_data;
static char type_data;

static void assert_unloaded(uint64_t loaders, uint64_t types, uint64_t anonymous_types)
{
    lgc_statistics statistics = statistics_now();
    assert_int_equal(statistics.unloaded_loaders, loaders);
    assert_int_equal(statistics.unloaded_types, types);
    assert_int_equal(statistics.unloaded_anonymous_types, anonymous_types);
}

/* Its owner is the last of the kept objects. */
static lgc_loader *new_kept_loader(void)
{
    size_t owner = keep(new_blob(SMALL_BYTES));
    lgc_loader *loader = lgc_loader_new(lgc_this_thread(), "plugin", kept.objects[owner], &loader_data);
    assert_non_null(loader);
    return loader;
}

static lgc_type define_in(lgc_loader *loader, void *anonymous_owner)
{
    return define_type((lgc_type_info){.name = "widget",
                                       .bytes = sizeof(struct blob),
                                       .loader = loader,
                                       .anonymous_owner = anonymous_owner,
                                       .data = &type_data});
}

static void collect_in_every_way(void)
{
    scavenge();
    collect();
    collect_for(LGC_CAUSE_AGGRESSIVE);
}

TEST_UNDER(COLLECTING, loader_and_its_types_go_with_their_owner)
{
    start("verify,poison,compact=always");
    lgc_loader *loader = new_kept_loader();
    lgc_type first = define_in(loader, NULL);
    lgc_type second = define_in(loader, NULL);
    record(EVENT(TYPE_UNLOADED) | EVENT(LOADER_UNLOADED));
    collect_in_every_way();
    assert_unloaded(0, 0, 0);
    assert_ptr_equal(lgc_type_owner(lgc_this_thread(), first), kept.objects[0]);

    drop_from(0);
    uint64_t id = collect().id;
    assert_unloaded(1, 2, 0);
    assert_int_equal(recording.count, 3);
    const struct record *seen = recording.records;
    assert_int_equal(seen[0].event.type + seen[1].event.type, first + second);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(seen[i].event.kind, i < 2 ? LGC_EVENT_TYPE_UNLOADED : LGC_EVENT_LOADER_UNLOADED);
        assert_string_equal(seen[i].name, i < 2 ? "widget" : "plugin");
        assert_ptr_equal(seen[i].event.data, i < 2 ? &type_data : &loader_data);
        assert_int_equal(seen[i].cycle.id, id);
    }
    collect();
    assert_unloaded(1, 2, 0);
}

static uint64_t keep_only_an_instance(size_t bytes)
{
    lgc_loader *loader = new_kept_loader();
    lgc_type used = define_in(loader, NULL);
    lgc_type unused = define_in(loader, NULL);
    struct blob *instance = new_instance(used, bytes);
    kept.objects[0] = instance;
    collect_in_every_way();
    assert_string_equal(lgc_type_name(unused), "widget");
    assert_intact(lgc_type_owner(lgc_this_thread(), unused));
    uint64_t loaders = statistics_now().unloaded_loaders;
    drop_from(0);
    collect();
    return loaders;
}

TEST_UNDER(COLLECTING, instance_of_any_size_keeps_the_loader_its_owner_and_its_other_types)
{
    start("verify,poison,compact=always,off-heap-from=1m,initial-heap=32m");
    assert_int_equal(keep_only_an_instance(sizeof(struct blob)), 0);
    assert_int_equal(keep_only_an_instance(LARGE_BYTES), 1);
    assert_int_equal(keep_only_an_instance(MIB), 2);
    assert_unloaded(3, 6, 0);
}

TEST_UNDER(COLLECTING, owner_that_refers_to_an_instance_does_not_keep_itself)
{
    start("verify");
    keep(new_node());
    lgc_type type = define_in(lgc_loader_new(lgc_this_thread(), "cyclic", kept.objects[0], NULL), NULL);
    void *instance = new_instance(type, sizeof(struct blob));
    struct node *owner = (struct node *)kept.objects[0];
    lgc_store(lgc_this_thread(), owner, &owner->left, instance);
    drop_from(0);
    collect();
    assert_unloaded(1, 1, 0);
}

TEST_UNDER(COLLECTING, chain_of_loaders_lives_through_instances_that_owners_hold)
{
    enum {
        LOADERS = 20
    };
    start("verify,poison");
    keep(NULL);
    for (int i = 0; i < LOADERS; i++) {
        struct node *owner = new_node();
        owner->left = kept.objects[0];
        keep(owner);
        lgc_type type = define_in(lgc_loader_new(lgc_this_thread(), "link", owner, NULL), NULL);
        struct blob *instance = new_instance(type, sizeof(struct blob));
        kept.objects[0] = instance;
        drop_from(1);
    }
    collect_in_every_way();
    assert_unloaded(0, 0, 0);
    drop_from(0);
    collect();
    assert_unloaded(LOADERS, LOADERS, 0);
}

TEST_UNDER(COLLECTING, anonymous_type_goes_before_its_loader)
{
    start("verify,poison");
    lgc_loader *loader = new_kept_loader();
    define_in(loader, NULL);
    size_t owner = keep(new_blob(SMALL_BYTES));
    lgc_type anonymous = define_in(loader, kept.objects[owner]);
    collect_in_every_way();
    assert_ptr_equal(lgc_type_owner(lgc_this_thread(), anonymous), kept.objects[owner]);
    assert_unloaded(0, 0, 0);
    drop_from(owner);
    collect();
    assert_unloaded(0, 1, 1);
    drop_from(0);
    collect();
    assert_unloaded(1, 2, 1);
}

TEST_UNDER(COLLECTING, instance_of_an_anonymous_type_keeps_its_owner_and_its_loader)
{
    start("verify,poison");
    lgc_loader *loader = new_kept_loader();
    lgc_type named = define_in(loader, NULL);
    size_t owner = keep(new_blob(SMALL_BYTES));
    lgc_type anonymous = define_in(loader, kept.objects[owner]);
    void *instance = new_instance(anonymous, sizeof(struct blob));
    drop_from(0);
    keep(instance);
    collect_in_every_way();
    assert_unloaded(0, 0, 0);
    assert_intact(lgc_type_owner(lgc_this_thread(), anonymous));
    assert_intact(lgc_type_owner(lgc_this_thread(), named));
    drop_from(0);
    collect();
    assert_unloaded(1, 2, 1);
}

TEST_UNDER(COLLECTING, numbers_of_unloaded_types_are_used_again_and_others_never)
{
    start("");
    lgc_type permanent = define_in(NULL, NULL);
    for (uint64_t round = 1; round <= 10; round++) {
        assert_in_range(define_in(NULL, new_node()), permanent + 1, permanent + 2);
        collect();
        assert_unloaded(0, round, round);
    }
    assert_string_equal(lgc_type_name(permanent), "widget");
    assert_null(lgc_type_owner(lgc_this_thread(), permanent));
}

TEST_UNDER(GENCON | NOGC, cycle_that_is_not_global_unloads_nothing)
{
    start("verify,poison");
    lgc_type type = define_in(new_kept_loader(), NULL);
    drop_from(0);
    scavenge();
    scavenge();
    assert_unloaded(0, 0, 0);
    assert_intact(lgc_type_owner(lgc_this_thread(), type));
}
