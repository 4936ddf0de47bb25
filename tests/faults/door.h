/* What the subjects need from a door. boehm_door.c and precise_door.c each supply it. */
#pragma once

#include <lucidgc/roots.h>
#include <pthread.h>

/* Every object is one. A table has references after the stamp, and a blob has none. */
struct object {
    uint64_t header;
    uint64_t stamp;
    struct object *slots[];
};

enum shape {
    TABLE,
    BLOB
};

extern const bool door_is_precise;

/* Also attaches the calling thread. */
void door_start(void);

/* False if the thread cannot be had. The body is attached, or is not run. */
bool door_start_thread(pthread_t *thread, void (*body)(void));

/* NULL if memory has run out. All of it is zero after the header, but for a blob of Boehm's. */
struct object *door_new(enum shape shape, size_t bytes);
void door_store(struct object *table, size_t index, struct object *value);

/* Makes a root of a local variable. */
void door_hold(lgc_frame *frame, struct object **variable);
void door_let_go(const lgc_frame *frame);

/* Calls something that may wait. Through Boehm's door the thread must then be stopped by a signal. */
void door_block(void *(*body)(void *), void *data);

/* Runs the body to its end on another stack, of which Boehm's door is told nothing. */
void door_run_fiber(void *stack, size_t bytes, void (*body)(void));

/* False if memory has run out. door_run_finalizers calls `finalize` for the objects that have died. */
bool door_add_finalizer(struct object *object);
void door_run_finalizers(void (*finalize)(const struct object *object));

/* How many threads mark, as the door's own interface tells it. */
unsigned door_marker_count(void);
