/* Roots: values outside the heap that keep objects alive, and that follow them when they move. */
#ifndef LUCIDGC_ROOTS_H
#define LUCIDGC_ROOTS_H

#include "types.h"

/* Frames make roots of local variables:
 *
 *     struct { void *left, *right; } live = {left, right};
 *     lgc_frame frame;
 *     lgc_frame_push(thread, &frame, &live, 2);
 *     ... allocate, and use live.left and live.right ...
 *     lgc_frame_pop(thread, &frame); */
typedef struct lgc_frame {
    struct lgc_frame *previous;
    void *slots;
    size_t count; /* may be changed while the frame is pushed */
} lgc_frame;

/* The `count` words at `slots` must hold values at every safepoint, and take plain stores,
 * unless they belong to a suspended continuation; see continuations.h. */
LGC_INLINE void lgc_frame_push(lgc_thread *thread, lgc_frame *frame, void *slots, size_t count)
{
    frame->previous = thread->frames;
    frame->slots = slots;
    frame->count = count;
    thread->frames = frame;
    /* Keeps the compiler from taking the slots for unread, or the link to a local for a mistake. */
    __asm__("" : "+m"(thread->frames) : "r"(slots));
}

/* Drops the frame and every later one, so it also cleans up after longjmp or an exception. */
LGC_INLINE void lgc_frame_pop(lgc_thread *thread, const lgc_frame *frame)
{
    thread->frames = frame->previous;
}

/* A handle holds one value for as long as you like, and any attached thread may use it.
 * lgc_handle_new returns NULL if memory has run out. Freeing NULL does nothing. */
typedef struct lgc_handle lgc_handle;

LGC_API lgc_handle *lgc_handle_new(lgc_thread *thread, const void *value);
LGC_API void *lgc_handle_get(lgc_thread *thread, const lgc_handle *handle);
LGC_API void lgc_handle_set(lgc_thread *thread, lgc_handle *handle, const void *value);
LGC_API void lgc_handle_free(lgc_thread *thread, lgc_handle *handle);

/* Roots in the runtime's own memory, which take plain stores. Every collection reads them whole, in one
 * pause, so a large table is better kept in an array in the heap. The name is copied, and appears in
 * messages. Each returns NULL if memory has run out. */
typedef struct lgc_roots lgc_roots;

/* `count` values side by side, such as a table of globals. */
LGC_API lgc_roots *lgc_roots_add_slots(lgc_thread *thread, const char *name, void *slots, size_t count);

/* Whatever the callback visits, such as the used part of an interpreter's stack. */
LGC_API lgc_roots *lgc_roots_add_callback(lgc_thread *thread, const char *name, lgc_trace trace,
                                          void *subject);

/* Memory in which any aligned word that points into an object keeps it alive and in place. */
LGC_API lgc_roots *lgc_roots_add_conservative(lgc_thread *thread, const char *name, const void *start,
                                              size_t bytes);

LGC_API void lgc_roots_remove(lgc_thread *thread, lgc_roots *roots);

/* Keeps an object alive and in place until it has been unpinned as often as pinned, by any thread.
 * False if memory has run out. */
LGC_API bool lgc_pin(lgc_thread *thread, void *object);
LGC_API void lgc_unpin(lgc_thread *thread, void *object);

#endif
