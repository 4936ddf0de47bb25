/* Leaks among ten times as much garbage. Its arguments are steps. */
#define GC_THREADS
#include <gc/gc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LEAKED_COUNT = 100000,
    GARBAGE_PER_LEAK = 10,
    /* The collector adds a byte, which makes it 96. */
    REQUEST_BYTES = 88,
};

void *volatile leaked;

static __attribute__((noinline)) void remember_request(void)
{
    void **request = GC_MALLOC(REQUEST_BYTES); /* the leak */
    if (!request)
        _exit(EXIT_FAILURE);
    *request = __atomic_exchange_n(&leaked, request, __ATOMIC_RELAXED);
}

static __attribute__((noinline)) void make_garbage(void)
{
    char *volatile text = GC_MALLOC_ATOMIC(REQUEST_BYTES);
    (void)text;
}

static void *serve(void *unused)
{
    for (int request = 0; request < LEAKED_COUNT; request++) {
        remember_request();
        for (int i = 0; i < GARBAGE_PER_LEAK; i++)
            make_garbage();
    }
    return unused;
}

static void serve_on_two_threads(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, serve, NULL);
    serve(NULL);
    pthread_join(thread, NULL);
}

/* The child goes on with the steps. */
static void hand_over_to_child(void)
{
    if (fork())
        exit(wait(NULL) < 0);
}

static int take_step(const char *step)
{
    if (strcmp(step, "serve") == 0)
        serve(NULL);
    else if (strcmp(step, "threads") == 0)
        serve_on_two_threads();
    else if (strcmp(step, "disable") == 0)
        GC_disable();
    else if (strcmp(step, "enable") == 0)
        GC_enable();
    else if (strcmp(step, "collect") == 0)
        GC_gcollect();
    else if (strcmp(step, "kill") == 0)
        return raise(SIGKILL);
    else if (strcmp(step, "fork") == 0)
        hand_over_to_child();
    else
        return system(step);
    return 0;
}

int main(int argument_count, char **arguments)
{
    GC_set_handle_fork(1);
    GC_INIT();
    for (int i = 1; i < argument_count; i++)
        if (take_step(arguments[i]) != 0)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
