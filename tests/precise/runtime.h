/* A small runtime for the tests: three types, lasting roots and threads. */
#pragma once

#include <lucidgc/lucidgc.h>

#include <pthread.h>
#include <semaphore.h>

struct pair {
    lgc_header header;
    size_t number;
    struct pair *first;
    struct pair *rest;
};

struct vector {
    lgc_header header;
    size_t length;
    void *items[];
};

struct bytes {
    lgc_header header;
    unsigned char data[];
};

extern lgc_type pair_type, vector_type, bytes_type;
extern _Thread_local lgc_thread *thread;

/* Starts the collector, attaches this thread and defines the types. */
void start_runtime(const char *options);
void start_runtime_with(lgc_setup setup);

lgc_type define_type(lgc_type_info info);

/* Attaches this thread again, with other flags. */
void reattach(unsigned flags);

/* These fail the test if memory runs out. */
struct pair *new_pair(size_t number);
struct vector *new_vector(size_t length);
struct bytes *new_bytes(size_t object_bytes);

/* A new root that holds the value: a pointer to a pointer. For the first thread. */
void *keep(const void *value);

/* A root that holds a new weak reference to the value, and what it refers to now. */
void **watch(const void *value);
void *watched(void **root);

/* Puts a new pair at the head of the list in the root. False if memory has run out. */
bool push(struct pair **list, size_t number);

/* A root that holds the pairs count - 1 down to 0. */
struct pair **keep_list(size_t count);
void assert_list(const struct pair *list, size_t count);

/* The root's vector takes the value, which may come from a call that moves the vector. */
void set_item(struct vector **root, size_t index, const void *value);

void assert_pair(const struct pair *pair, size_t number);

void make_garbage(size_t bytes);
void collect(void);

/* A local collection and then a global one. */
void collect_both_ways(void);

lgc_heap heap_now(void);
lgc_statistics statistics_now(void);
lgc_cycle last_global_cycle(void);
lgc_cycle last_scavenge(void);

/* Runs the body on a new thread, which is attached meanwhile. */
pthread_t spawn(void (*body)(void *data), void *data);

/* Both wait in a blocking region. */
void join(pthread_t other);
void await(sem_t *semaphore);

void assert_aborts(void (*scenario)(void), const char *const *texts);
