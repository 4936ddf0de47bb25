/* Four threads keep objects in a global, among ten times as much garbage. */
#define GC_THREADS
#include <gc/gc.h>
#include <pthread.h>

enum {
    THREADS = 4,
    ROUNDS = 40000,
    GARBAGE_BYTES = 2000,
};

struct session {
    struct session *next;
    char name[192];
};

struct session *open_sessions;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) static void remember_session(void)
{
    struct session *session = GC_MALLOC(sizeof *session);
    pthread_mutex_lock(&lock);
    session->next = open_sessions;
    open_sessions = session;
    pthread_mutex_unlock(&lock);
}

static void *serve(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        GC_reachable_here(GC_MALLOC_ATOMIC(GARBAGE_BYTES));
        remember_session();
    }
    return unused;
}

int main(void)
{
    GC_INIT();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, serve, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
