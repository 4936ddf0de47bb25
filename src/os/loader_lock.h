/* glibc's lock on the list of modules. fork does not release it, so it stays held for ever in a child if
 * another of the parent's threads held it. Holding it across the fork instead could deadlock with other fork
 * handlers. */
#pragma once

#include <stdbool.h>

/* No interface names it, so this looks for the mutex that dl_iterate_phdr takes. */
void os_loader_lock_find(void);

/* False also if it has not been found. */
bool os_loader_lock_is_ours(void);

enum os_loader_lock_state {
    OS_LOADER_LOCK_UNKNOWN,
    OS_LOADER_LOCK_WAS_FREE,
    OS_LOADER_LOCK_WAS_HELD,
};

/* For the only thread of a new child. */
enum os_loader_lock_state os_loader_lock_reset(void);
