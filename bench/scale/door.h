/* What the cases need of a collector. They keep to the precise interface's rules, which suit both. */
#pragma once

#include <lucidgc/lucidgc.h>
#include <pthread.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))

_Noreturn void fail(const char *condition, const char *file, int line);

/* It may be longer, by bytes that hold no pointer. */
struct node {
    lgc_header header;
    struct node *next;
    size_t number;
};

struct vector {
    lgc_header header;
    void *items[];
};

/* The slots are static, and become roots. */
void door_start(void *slots, size_t count);

/* For a new thread, whose stack is then scanned conservatively. */
void door_enter(void);
void door_block(void *(*body)(void *), void *data);

struct node *door_new_node(size_t bytes);
struct vector *door_new_vector(size_t count);
void door_set(struct vector *vector, size_t index, const void *value);

/* A local collection, if the policy has them, and a global one. */
void door_collect(void);
size_t door_heap_bytes(void);

void *door_new_weak(void *target);
void *door_weak_target(void *weak);

/* Has `finalize` called for the node, at the latest by door_run_finalizers after its death. */
void door_finalize_later(struct node *node);
void door_run_finalizers(void);
void finalize(const struct node *node);
