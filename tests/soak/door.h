/* What the soak needs of a collector. Its code keeps to the precise interface's rules, which suit both. */
#pragma once

#include <lucidgc/lucidgc.h>
#include <pthread.h>

/* Every object starts with room for a header. */
struct vector {
    lgc_header header;
    void *items[];
};

void door_start(void);

/* `style` chooses among the ways that the door has for threads to come and go. */
pthread_t door_spawn(void *(*body)(void *), void *data, unsigned style);
void door_enter(unsigned style);
void door_leave(unsigned style);
void door_block(void *(*body)(void *), void *data);

struct node *door_new_node(void);
struct vector *door_new_vector(size_t count);
void *door_new_data(size_t bytes);
void door_store(void *object, void *slot, const void *value);
void door_collect(bool is_global);

void door_push(lgc_frame *frame, void *slots, size_t count);
void door_pop(lgc_frame *frame);

/* For static data, which a conservative collector finds by itself. */
void *door_add_roots(void *slots, size_t count);
void door_remove_roots(void *roots);

/* Keeps an object without a root that the collector could find. `bytes` is the holder's size, if it has one.
 */
void *door_hold(void *object, size_t bytes);
void *door_release(void *holder);

void *door_new_weak(void *target);
void *door_weak_target(void *weak);

/* Has table_finalize called for the node, at the latest by door_run_finalizers after its death. */
void door_finalize_later(struct node *node);
void door_run_finalizers(void);

/* A fiber is an object. The body must not return, and `yield` from it goes back to `resume`. */
void *door_new_fiber(void (*body)(void *data), void *data);
void door_resume(void *fiber);
void door_yield(void *fiber);
/* Says that it will not be resumed. A fiber may also just be dropped. */
void door_finish(void *fiber);
