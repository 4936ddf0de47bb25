/* Memory that this user's other processes can open through /proc, and that ends with this one. */
#pragma once

#include "os/descriptor.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Maps new, zeroed memory whose size nobody can change, or returns NULL. If `place` is not NULL it replaces
 * what is there. */
void *os_shared_memory_make(struct os_descriptor *descriptor, const char *name, size_t bytes, void *place);

/* Replaces it by zeroed memory that is this process's alone. If that fails, it must not be touched again. */
bool os_shared_memory_withdraw(struct os_descriptor *descriptor, size_t bytes, void *place);

/* As os_wait and os_wake, between processes. */
void os_shared_wait(atomic_uint *word, unsigned expected, uint64_t timeout_ns);
void os_shared_wake(atomic_uint *word);
