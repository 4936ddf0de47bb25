/* Many objects that share one fate, watched without being kept.
 *
 * A conservative collector may keep any one dead object, so no test asks that a given object dies. It puts a
 * whole batch in the same position, and asks that all of it survives or that most of it goes. */
#pragma once

#include "support/collector.h"

#include <stdbool.h>

enum {
    BATCH = 200,
    MOST = BATCH * 9 / 10,
    FEW = BATCH - MOST,
    TARGET_BYTES =
        sizeof(struct list), /* The size of make_garbage's objects, so that they reuse a lost target. */
};

struct batch;

struct batch *batch_new(void);

/* Adds a new object of TARGET_BYTES, whose contents assert_kept checks. */
void *batch_target(struct batch *batch);

/* Adds the caller's own object, and returns it. */
void *batch_watch(struct batch *batch, void *object);

/* A batch of targets whose only references are slots[0 .. BATCH), each `offset` bytes into its target. */
struct batch *batch_in(void **slots);
struct batch *batch_displaced_in(void **slots, size_t offset);

/* A batch of targets that nothing refers to. */
struct batch *batch_dropped(void);

/* NULL once the object has been reclaimed. */
void *batch_member(const struct batch *batch, size_t index);
size_t batch_survivors(const struct batch *batch);

/* Both collect first. */
#define assert_kept(batch) check_kept(batch, __FILE__, __LINE__)
#define assert_reclaimed(batch) check_reclaimed(batch, __FILE__, __LINE__)

void check_kept(const struct batch *batch, const char *file, int line);
void check_reclaimed(const struct batch *batch, const char *file, int line);
