#include "support/worker.h"

#include "support/assertions.h"
#include "support/batch.h"
#include "support/process.h"

#include <errno.h>

void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        assert_int_equal(errno, EINTR);
}

static void *run_body(void *argument)
{
    struct worker *worker = argument;
    worker->body(worker);
    return NULL;
}

struct worker *worker_start_with(thread_creator *create, const pthread_attr_t *attributes,
                                 void (*body)(struct worker *))
{
    struct worker *worker = unscanned_memory(sizeof *worker);
    worker->body = body;
    sem_init(&worker->parked, 0, 0);
    sem_init(&worker->released, 0, 0);
    assert_int_equal(create(&worker->thread, attributes, run_body, worker), 0);
    await(&worker->parked);
    return worker;
}

struct worker *worker_start(thread_creator *create, void (*body)(struct worker *))
{
    return worker_start_with(create, NULL, body);
}

void worker_park(struct worker *worker)
{
    sem_post(&worker->parked);
    await(&worker->released);
}

void worker_step(struct worker *worker)
{
    sem_post(&worker->released);
    await(&worker->parked);
}

void worker_finish(struct worker *worker, int (*join)(pthread_t, void **))
{
    sem_post(&worker->released);
    assert_int_equal(join(worker->thread, NULL), 0);
}

NOINLINE void hold_batch_on_stack(struct worker *worker)
{
    void *slots[BATCH];
    worker->batch = batch_in(slots);
    worker_park(worker);
    GC_reachable_here(slots);
}

void run_threads(size_t count, void *(*body)(void *number))
{
    pthread_t threads[count];
    for (size_t i = 0; i < count; i++)
        assert_int_equal(GC_pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(GC_pthread_join(threads[i], NULL), 0);
}
