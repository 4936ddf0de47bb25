/* Threads for tests. A worker runs in lockstep with its test, so that no test depends on timing. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>

struct worker {
    pthread_t thread;
    sem_t parked;
    sem_t released;
    void (*body)(struct worker *);
    struct batch *batch; /* For the body to show the test. */
};

/* pthread_create or GC_pthread_create. */
typedef int thread_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* Starts the body and waits until it parks. */
struct worker *worker_start(thread_creator *create, void (*body)(struct worker *));
struct worker *worker_start_with(thread_creator *create, const pthread_attr_t *attributes,
                                 void (*body)(struct worker *));

/* Called by the body: waits until the test lets it go on. */
void worker_park(struct worker *worker);

/* Lets the body run until it parks again. */
void worker_step(struct worker *worker);

/* Lets the body run to its end, and joins it with pthread_join or GC_pthread_join. */
void worker_finish(struct worker *worker, int (*join)(pthread_t, void **));

/* A body that parks once, with a batch that only its stack refers to. */
void hold_batch_on_stack(struct worker *worker);

/* Runs the body on that many registered threads at once, each with its number, and joins them. */
void run_threads(size_t count, void *(*body)(void *number));

/* sem_wait, resumed after the collector's signals. */
void await(sem_t *semaphore);
