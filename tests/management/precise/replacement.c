/* Hot swapping. In the new layout a node's one reference is `right` instead of `left`. */
#include "management/precise/runtime.h"

enum {
    INSTANCES = 300
};

static const lgc_field old_fields[] = {LGC_FIELD(struct node, left)};
static const lgc_field new_fields[] = {LGC_FIELD(struct node, right)};
static char new_data;

static const lgc_type_info old_layout = {
    .name = "before", .bytes = sizeof(struct node), .fields = old_fields, .field_count = 1};
static const lgc_type_info new_layout = {
    .name = "after", .bytes = sizeof(struct node), .fields = new_fields, .field_count = 1, .data = &new_data};

static struct node *instance_at(size_t index)
{
    return (struct node *)kept.objects[index];
}

/* Leaves the address in the word that is no longer a field, where the collector must not touch it. */
static void move_left_to_right(void *object, void *count)
{
    struct node *node = object;
    node->right = node->left;
    node->stamp = (uintptr_t)node->left;
    ++*(size_t *)count;
}

/* Old, large and young instances, each of which alone refers to a young blob. */
static void keep_instances(lgc_type type)
{
    for (size_t i = 0; i < INSTANCES; i++) {
        if (i == INSTANCES * 2 / 3)
            collect();
        keep(new_instance(type, i % 50 ? sizeof(struct node) : LARGE_BYTES));
    }
    for (size_t i = 0; i < INSTANCES; i++) {
        struct blob *blob = new_blob(64);
        lgc_store(lgc_this_thread(), instance_at(i), &instance_at(i)->left, blob);
    }
}

static void assert_converted_instances_survive(lgc_type type)
{
    for (int round = 0; round < 4; round++) {
        if (round < 3)
            scavenge();
        else
            collect();
        make_garbage(64 * KIB, 64);
        for (size_t i = 0; i < INSTANCES; i++) {
            assert_int_equal(lgc_type_of(instance_at(i)), type);
            assert_intact(instance_at(i)->right);
            assert_int_equal((uintptr_t)instance_at(i)->left, instance_at(i)->stamp);
        }
    }
}

TEST_UNDER(ANY_POLICY, redefined_type_keeps_its_instances_and_their_references)
{
    start("verify,poison,compact=always");
    lgc_type type = define_type(old_layout);
    keep_instances(type);
    size_t count = 0;
    assert_true(lgc_type_redefine(lgc_this_thread(), type, &new_layout, sizeof new_layout, move_left_to_right,
                                  &count, NULL));
    assert_int_equal(count, INSTANCES);
    assert_string_equal(lgc_type_name(type), "after");
    assert_ptr_equal(lgc_type_data(type), &new_data);
    assert_converted_instances_survive(type);
}

TEST_UNDER(ANY_POLICY, replaced_type_hands_its_instances_and_their_references_on)
{
    start("verify,poison,compact=always");
    lgc_type type = define_type(old_layout);
    lgc_type successor = define_type(new_layout);
    keep_instances(type);
    size_t bystander = keep(new_node());
    size_t count = 0;
    assert_true(lgc_type_replace(lgc_this_thread(), type, successor, move_left_to_right, &count, NULL));
    assert_int_equal(count, INSTANCES);
    assert_int_equal(lgc_type_of(kept.objects[bystander]), node_type);
    assert_converted_instances_survive(successor);
}

static void point_at_last_kept(void *object, void *data)
{
    (void)data;
    ((struct node *)object)->right = kept.objects[kept.count - 1];
}

static void assert_conversion_is_remembered(bool in_place)
{
    start("verify,poison");
    lgc_type type = define_type((lgc_type_info){.name = "plain", .bytes = sizeof(struct node)});
    keep(new_instance(type, sizeof(struct node)));
    keep(new_instance(type, LARGE_BYTES));
    collect();
    keep(new_blob(SMALL_BYTES));
    lgc_thread *thread = lgc_this_thread();
    assert_true(
        in_place
            ? lgc_type_redefine(thread, type, &new_layout, sizeof new_layout, point_at_last_kept, NULL, NULL)
            : lgc_type_replace(thread, type, define_type(new_layout), point_at_last_kept, NULL, NULL));
    drop_from(2);
    for (int i = 0; i < 3; i++) {
        scavenge();
        assert_intact(instance_at(0)->right);
        assert_ptr_equal(instance_at(1)->right, instance_at(0)->right);
    }
    collect();
    assert_intact(instance_at(1)->right);
}

TEST_UNDER(COLLECTING, redefinition_can_give_a_pointer_free_old_object_a_young_reference)
{
    assert_conversion_is_remembered(true);
}

TEST_UNDER(COLLECTING, replacement_can_give_a_pointer_free_old_object_a_young_reference)
{
    assert_conversion_is_remembered(false);
}

TEST_UNDER(COLLECTING, field_that_a_redefinition_removes_keeps_nothing_alive)
{
    start("verify");
    lgc_type type = define_type(old_layout);
    keep(new_instance(type, sizeof(struct node)));
    size_t target = watch(new_node());
    lgc_store(lgc_this_thread(), instance_at(0), &instance_at(0)->left, watched(target));
    collect();
    assert_non_null(watched(target));
    assert_true(lgc_type_redefine(lgc_this_thread(), type, &new_layout, sizeof new_layout, NULL, NULL, NULL));
    collect();
    assert_null(watched(target));
}

TEST_UNDER(ANY_POLICY, layout_that_an_instance_is_too_small_for_is_refused)
{
    start("");
    lgc_type type = define_type(old_layout);
    keep(new_instance(type, 128));
    keep(new_instance(type, sizeof(struct node)));
    lgc_type_info larger = new_layout;
    larger.bytes = 64;
    size_t count = 0;
    lgc_error error;
    lgc_thread *thread = lgc_this_thread();
    assert_refused(
        lgc_type_redefine(thread, type, &larger, sizeof larger, move_left_to_right, &count, &error), error,
        "before");
    assert_refused(lgc_type_replace(thread, type, define_type(larger), move_left_to_right, &count, &error),
                   error, "before");
    assert_int_equal(count, 0);
    assert_string_equal(lgc_type_name(type), "before");
    assert_int_equal(lgc_type_of(kept.objects[0]), type);
}

TEST_UNDER(COLLECTING, replaced_type_can_be_unloaded_and_its_successor_cannot)
{
    start("verify");
    lgc_type types[2];
    for (size_t i = 0; i < 2; i++) {
        lgc_type_info info = i ? new_layout : old_layout;
        size_t owner = keep(new_node());
        info.anonymous_owner = kept.objects[owner];
        types[i] = define_type(info);
    }
    size_t instance = keep(new_instance(types[0], sizeof(struct node)));
    collect();
    assert_true(lgc_type_replace(lgc_this_thread(), types[0], types[1], NULL, NULL, NULL));
    kept.objects[0] = kept.objects[instance];
    drop_from(1);
    record(EVENT(TYPE_UNLOADED));
    collect();
    assert_int_equal(recording.count, 1);
    assert_int_equal(last_record()->event.type, types[0]);
}

static lgc_type peers_type;
static atomic_size_t steps;

static void allocate_an_instance(void)
{
    new_instance(peers_type, sizeof(struct node));
}

static void step(void)
{
    steps++;
}

static void check_that_nobody_steps(void *object, void *count)
{
    (void)object;
    size_t seen = steps;
    sleep_ns(3 * MILLISECOND_NS);
    assert_int_equal(steps, seen);
    ++*(size_t *)count;
}

TEST_UNDER(ANY_POLICY, swap_stops_the_world_and_finds_instances_in_other_threads_buffers)
{
    start("");
    peers_type = define_type(old_layout);
    struct peer *allocator = peer_start();
    struct peer *stepper = peer_start_repeating(step);
    peer_run(allocator, allocate_an_instance);
    size_t count = 0;
    assert_true(lgc_type_replace(lgc_this_thread(), peers_type, define_type(new_layout),
                                 check_that_nobody_steps, &count, NULL));
    assert_int_equal(count, 1);
    peer_end(allocator);
    peer_end(stepper);
}
