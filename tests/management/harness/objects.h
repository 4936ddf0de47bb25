/* Making objects, and keeping a known amount of them alive. */
#pragma once

#include "management/harness/door.h"
#include "support/process.h"

/* Powers of two, which neither door rounds up. */
#define SMALL_BYTES ((size_t)256)
#define LARGE_BYTES (64 * KIB)

/* The tests' roots. Only the main thread changes them. */
struct kept {
    struct blob **objects;
    size_t count;
};

extern struct kept kept;

/* Written all over, so that it is resident. */
struct blob *new_blob(size_t bytes);
struct node *new_node(void);

void make_garbage(size_t total_bytes, size_t object_bytes);

/* Returns its index in kept.objects. */
size_t keep(void *object);
void keep_blobs(size_t total_bytes, size_t object_bytes);

/* Keeps blobs until an allocation fails, and returns their bytes. */
size_t keep_until_full(size_t object_bytes);

/* A binary tree, which takes time to mark and which several threads can share. */
void keep_tree(size_t total_bytes);

/* Lets go of all but the first `count`, or of all but every so manyth. */
void drop_from(size_t count);
void thin_out(size_t stride);

/* Fails unless the blob still holds what new_blob wrote. */
void assert_intact(const struct blob *blob);
void assert_kept_intact(void);
