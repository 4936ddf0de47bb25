/* References that do not keep their target alive, and queues of objects to finalize.
 *
 * A collection first follows fields, the soft references that it keeps, and the values of ephemerons whose
 * keys it has reached. It clears the references to whatever is left, and only then revives and queues the
 * objects that are to be finalized. A reference that only such an object reaches is judged after that.
 * A local collection may take any old object to be reachable. */
#ifndef LUCIDGC_REFERENCES_H
#define LUCIDGC_REFERENCES_H

#include "threads.h"

/* Each of these makes an object, which is kept like any other, or returns NULL if memory has run out.
 * They are safepoints, but keep their own arguments up to date. A target or key is a value; one that is no
 * reference is never cleared. */

LGC_API void *lgc_weak_new(lgc_thread *thread, const void *target);

/* Keeps its target until memory is short, or it has not been read for many global collections.
 * All such targets are let go before an allocation fails. */
LGC_API void *lgc_soft_new(lgc_thread *thread, const void *target);

/* Keeps its value only while its key is reachable in some other way than through that value. */
LGC_API void *lgc_ephemeron_new(lgc_thread *thread, const void *key, const void *value);

/* The target of a weak or soft reference, or an ephemeron's key. NULL once it has been cleared. */
LGC_API void *lgc_reference_get(lgc_thread *thread, void *reference);

/* An ephemeron's value is cleared with its key, and setting it then has no effect. */
LGC_API void *lgc_ephemeron_value(lgc_thread *thread, void *ephemeron);
LGC_API void lgc_ephemeron_set_value(lgc_thread *thread, void *ephemeron, const void *value);

/* The collector runs no finalizer. It puts dead objects in a queue, in no particular order, and the runtime
 * takes them out when and where it likes. Any attached thread may use a queue. */
typedef struct lgc_queue lgc_queue;

/* NULL if memory has run out. */
LGC_API lgc_queue *lgc_queue_new(lgc_thread *thread);

/* Forgets its registrations and its contents. No thread may be waiting for it. */
LGC_API void lgc_queue_free(lgc_thread *thread, lgc_queue *queue);

/* Has the object queued when it becomes unreachable, once for each call. False if memory has run out. */
LGC_API bool lgc_queue_register(lgc_thread *thread, lgc_queue *queue, void *object);

/* The next object, alive again with all that it refers to, or NULL if the queue is empty. */
LGC_API void *lgc_queue_take(lgc_thread *thread, lgc_queue *queue);

/* Waits in a blocking region until the queue holds something, or returns false after `timeout_ns`.
 * UINT64_MAX is for ever. A safepoint. */
LGC_API bool lgc_queue_wait(lgc_thread *thread, lgc_queue *queue, uint64_t timeout_ns);

#endif
