/* Finds another thread's thread-local variables and pthread_setspecific values. */
#pragma once

#include "os/mappings.h"
#include "os/thread.h"

#include <stddef.h>

/* Learns glibc's layout. Takes the loader's lock, so it must run before any collection. */
void os_tls_init(void);

/* The storage that the thread was born with, and its values for all keys. */
void os_visit_static_tls(const struct os_thread *thread, range_visitor visit, void *context);

/* The thread's storage for one module, if it has any beyond what os_visit_static_tls shows. */
void os_visit_dynamic_tls(const struct os_thread *thread, size_t module_id, size_t bytes, range_visitor visit,
                          void *context);
