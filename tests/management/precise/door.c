#include "management/precise/runtime.h"

const bool door_is_precise = true;

lgc_type blob_type;
lgc_type node_type;
lgc_type vector_type;
unsigned offered_barriers;

static void visit_kept(lgc_visitor *visitor, void *subject)
{
    (void)subject;
    lgc_visit(visitor, kept.objects, kept.count);
}

void door_start(const char *options)
{
    static const lgc_field node_fields[] = {LGC_FIELD(struct node, left), LGC_FIELD(struct node, right)};
    lgc_setup setup = {.options = options, .barriers = offered_barriers};
    assert_true(lgc_start(&setup, sizeof setup, NULL));
    door_attach();
    assert_non_null(lgc_roots_add_callback(lgc_this_thread(), "kept", visit_kept, NULL));
    blob_type = define_type((lgc_type_info){.name = "blob", .bytes = sizeof(struct blob)});
    node_type = define_type((lgc_type_info){.name = "node",
                                            .bytes = sizeof(struct node),
                                            .fields = node_fields,
                                            .field_count = COUNT_OF(node_fields)});
    vector_type = define_type((lgc_type_info){.name = "vector",
                                              .bytes = sizeof(struct vector),
                                              .element_bytes = sizeof(void *),
                                              .element_fields = lgc_value_element,
                                              .element_field_count = 1});
}

void door_attach(void)
{
    assert_non_null(lgc_attach(0));
}

void door_detach(void)
{
    lgc_detach(lgc_this_thread());
}

void door_poll(void)
{
    lgc_safepoint(lgc_this_thread());
}

struct blob *door_try_blob(size_t bytes)
{
    return lgc_alloc(lgc_this_thread(), blob_type, bytes);
}

struct node *door_try_node(void)
{
    return lgc_alloc(lgc_this_thread(), node_type, sizeof(struct node));
}

lgc_type door_blob_type(void)
{
    return blob_type;
}
