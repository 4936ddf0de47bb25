/* Steps that run on a thread of their own, while the first thread waits. */
#include "door.h"
#include "steps.h"

#include <lucidgc/management.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t is_done;

static void *wait_until_done(void *data)
{
    while (sem_wait(&is_done) != 0)
        continue;
    return data;
}

static void *wait_for_ever(void *data)
{
    sem_post(&is_done);
    for (;;)
        pause();
    return data;
}

static void *join(void *thread)
{
    pthread_join(*(pthread_t *)thread, NULL);
    return NULL;
}

static void take_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
    say("thread\tid=%d", gettid());
}

static void allocate_on_thread(char **arguments)
{
    take_name(arguments[0]);
    door_attach();
    for (size_t left = number(arguments[1]); left; left--)
        door_allocate(number(arguments[2]));
}

static void *allocate_and_detach(void *arguments)
{
    allocate_on_thread(arguments);
    door_detach();
    return NULL;
}

static void *allocate_and_stay(void *arguments)
{
    allocate_on_thread(arguments);
    door_block(wait_for_ever, NULL);
    return NULL;
}

static void *mark_unattached(void *data)
{
    char **arguments = data;
    take_name(arguments[0]);
    lgc_mark(arguments[1], NULL);
    return NULL;
}

static pthread_t start(void *(*body)(void *data), char **arguments)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, arguments) != 0)
        fail("no thread");
    return thread;
}

/* NAME COUNT BYTES */
static void run_brief_thread(char **arguments)
{
    door_block(join, &(pthread_t){start(allocate_and_detach, arguments)});
}

/* NAME COUNT BYTES */
static void run_lasting_thread(char **arguments)
{
    sem_init(&is_done, 0, 0);
    start(allocate_and_stay, arguments);
    door_block(wait_until_done, NULL);
}

/* NAME MARK */
static void run_marking_thread(char **arguments)
{
    door_block(join, &(pthread_t){start(mark_unattached, arguments)});
}

const struct step thread_steps[] = {
    {"brief-thread", 3, run_brief_thread},
    {"lasting-thread", 3, run_lasting_thread},
    {"marking-thread", 2, run_marking_thread},
    {0},
};
