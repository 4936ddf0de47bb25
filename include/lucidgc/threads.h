/* Threads. One that touches objects must be attached, and must reach a safepoint soon whenever another
 * wants to collect: by allocating, by calling lgc_safepoint, or by being in a blocking region. */
#ifndef LUCIDGC_THREADS_H
#define LUCIDGC_THREADS_H

#include "base.h"

/* An attached thread, which only that thread may use. The members are there for the inline functions
 * and for generated code. They keep their places; the library's own follow them. */
typedef struct lgc_thread {
    char *cursor;
    char *limit;
    struct lgc_frame *frames;
    uint64_t barrier_mask;
    uintptr_t biased_cards;
    uint32_t quiet_card;
    uint32_t poll;
    size_t largest_inline_bytes;
} lgc_thread;

enum {
    /* Any word on the thread's stack or in its registers that points into an object is a root, and keeps
     * the object where it is. Frames and handles work as well. */
    LGC_CONSERVATIVE_STACK = 1
};

/* Attaches the calling thread, which must not be attached. NULL if memory has run out. A safepoint. */
LGC_API lgc_thread *lgc_attach(unsigned flags);

/* Detaches it and drops its frames. A safepoint.
 * A thread that ends is detached by itself. If it may reach a safepoint on the way, in a cleanup handler or a
 * destructor, it must have popped its frames and be running no continuation. Ending in one finishes it, and
 * the one whose machine stack it is on. */
LGC_API void lgc_detach(lgc_thread *thread);

/* The calling thread, or NULL if it is not attached. */
LGC_API lgc_thread *lgc_this_thread(void);

/* The part of lgc_safepoint that is not inline. */
LGC_API void lgc_safepoint_slow(lgc_thread *thread);

/* A safepoint, for loops that do not allocate. */
LGC_INLINE void lgc_safepoint(lgc_thread *thread)
{
    if (LGC_UNLIKELY(__atomic_load_n(&thread->poll, __ATOMIC_RELAXED)))
        lgc_safepoint_slow(thread);
}

/* A blocking region is one long safepoint, for system calls, locks and foreign code. Inside it the thread
 * touches neither its roots nor any object, but for the data of objects that cannot move. Regions do not
 * nest; a callback that needs the heap ends the region and begins it again.
 *
 * lgc_blocking_call is a region around `body`, and returns what that does. It is the only way to open one for
 * a thread with a conservative stack, and for a thread that may be cancelled or end inside it. */
LGC_API void lgc_blocking_begin(lgc_thread *thread);
LGC_API void lgc_blocking_end(lgc_thread *thread);
LGC_API void *lgc_blocking_call(lgc_thread *thread, void *(*body)(void *data), void *data);

/* While any thread is in a critical region no object moves, though unreachable ones still die. The thread
 * may allocate and block. Regions nest. Keep them short: meanwhile local collections may become global
 * ones, and the heap fragments. lgc_pin holds one object without that cost. */
LGC_API void lgc_critical_begin(lgc_thread *thread);
LGC_API void lgc_critical_end(lgc_thread *thread);

#endif
