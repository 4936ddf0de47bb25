/* Counting the runs of finalizers. */
#pragma once

#include "support/batch.h"

typedef void finalizer_registrar(void *, GC_finalization_proc, void *, GC_finalization_proc *, void **);

/* A finalizer that adds one to the size_t that its data points to. */
void count_finalization(void *object, void *counter);

/* A new object of TARGET_BYTES with count_finalization as its finalizer. */
void **counted_object(finalizer_registrar *register_finalizer, size_t *counter);

/* Drops BATCH counted objects. */
void drop_counted_objects(size_t *counter);

/* One collection and the finalizers that it makes ready. */
void collect_and_finalize(void);
