/* A library for tests to open late, with room for a batch in its static and its thread-local data. */
#include "support/batch.h"

void *plugin_static_slots[BATCH];
_Thread_local void *plugin_thread_slots[BATCH];
