/* Allocating a precise object beyond the inline path. */
#pragma once

#include "trace/precise/thread.h"

/* At start-up. */
void precise_allocation_init(void);

/* A zeroed object that takes plain stores, or NULL. `bytes` is any size that the type allows. A safepoint. */
void *precise_allocate(struct precise_thread *self, lgc_type type, size_t bytes);
