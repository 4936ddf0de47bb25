/* The verifier for precise objects. It shares no scanning code with the trace, and aborts on the first fault.
 * It needs dead memory to be poisoned. */
#pragma once

#include "trace/precise/thread.h"

/* With the world stopped and every buffer retired: checks every root, object and card. */
void verify_precise_heap(void);

/* The rest is for a running thread, and names the function that it has called. */

void verify_object(const char *function, const void *object);
void verify_value(const char *function, uintptr_t value);
void verify_store(const char *function, const void *object, const void *slot, uintptr_t value);

/* `caller_stack` is below every frame of the runtime's. */
void verify_frames(const char *function, struct precise_thread *self, const void *caller_stack);

/* At the end of concurrent marking: no marked object refers to one that is not. */
void verify_precise_marks(void);
