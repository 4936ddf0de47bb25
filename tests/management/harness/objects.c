#include "management/harness/objects.h"

#include "support/assertions.h"

#include <lucidgc/pools.h>

enum {
    MOST_KEPT = 1 << 21,
    FILLING = 0x5a
};

struct kept kept;

struct blob *new_blob(size_t bytes)
{
    struct blob *blob = door_try_blob(bytes);
    assert_non_null(blob);
    memset(blob + 1, FILLING, bytes - sizeof *blob);
    blob->stamp = bytes;
    return blob;
}

struct node *new_node(void)
{
    struct node *node = door_try_node();
    assert_non_null(node);
    return node;
}

void make_garbage(size_t total_bytes, size_t object_bytes)
{
    for (size_t bytes = 0; bytes < total_bytes; bytes += object_bytes)
        new_blob(object_bytes);
}

size_t keep(void *object)
{
    if (!kept.objects)
        kept.objects = unscanned_memory(MOST_KEPT * sizeof(void *));
    assert_true(kept.count < MOST_KEPT);
    kept.objects[kept.count] = object;
    return kept.count++;
}

void keep_blobs(size_t total_bytes, size_t object_bytes)
{
    for (size_t bytes = 0; bytes < total_bytes; bytes += object_bytes)
        keep(new_blob(object_bytes));
}

size_t keep_until_full(size_t object_bytes)
{
    size_t bytes = 0;
    for (struct blob *blob; (blob = door_try_blob(object_bytes)); bytes += object_bytes)
        keep(blob);
    return bytes;
}

static void keep_subtree(size_t nodes)
{
    if (!nodes) {
        keep(NULL);
        return;
    }
    keep_subtree(nodes / 2);
    keep_subtree(nodes - 1 - nodes / 2);
    struct node *node = new_node();
    node->right = kept.objects[--kept.count];
    node->left = kept.objects[--kept.count];
    keep(node);
}

void keep_tree(size_t total_bytes)
{
    keep_subtree(total_bytes / sizeof(struct node));
}

void drop_from(size_t count)
{
    kept.count = count;
}

void thin_out(size_t stride)
{
    size_t count = 0;
    for (size_t i = 0; i < kept.count; i += stride)
        kept.objects[count++] = kept.objects[i];
    kept.count = count;
}

void assert_intact(const struct blob *blob)
{
    assert_non_null(blob);
    assert_int_equal(blob->stamp, lgc_object_size(blob));
    assert_filled(blob + 1, FILLING, blob->stamp - sizeof *blob);
}

void assert_kept_intact(void)
{
    for (size_t i = 0; i < kept.count; i++)
        assert_intact(kept.objects[i]);
}
