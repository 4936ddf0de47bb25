/* The static data of the program and its libraries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Runs `body` while no library can be loaded or unloaded, and no other thread holds the loader's list. */
void os_with_modules_frozen(void (*body)(void *context), void *context);

/* Unlocks the list, which another of the parent's threads may have held; see loader_lock.h. Without
 * os_loader_lock_find it may be stuck, which is in doubt until it has been frozen once. */
void os_modules_after_fork_in_child(void);
bool os_modules_may_be_stuck(void);

/* Visits each writable segment, less the part that is read-only after relocation.
 * The program's own name is empty. */
void os_visit_static_data(void (*visit)(const char *name, const char *start, const char *end, void *context),
                          void *context);

/* Visits what is read-only once it has been relocated, and, in a program at a fixed address, all that is
 * read-only. */
void os_visit_relocated_constants(void (*visit)(const char *name, const char *start, const char *end,
                                                void *context),
                                  void *context);

/* Rises whenever a module is loaded or unloaded. It is never 0. */
uint64_t os_module_changes(void);

/* Visits each module that has thread-local variables. */
void os_visit_tls_modules(void (*visit)(size_t id, size_t bytes, void *context), void *context);
