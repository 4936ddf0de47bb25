/* Four threads of a precise runtime keep objects in a root, among ten times as much garbage. */
#include <lucidgc/lucidgc.h>
#include <pthread.h>

enum {
    THREADS = 4,
    ROUNDS = 40000,
    GARBAGE_BYTES = 2000,
};

struct session {
    uint64_t header;
    void *next;
    char name[192];
};

static lgc_type session_type, request_type;
static void *open_sessions[THREADS];

__attribute__((noinline)) static void remember_session(lgc_thread *thread, void **list)
{
    struct session *session = lgc_alloc(thread, session_type, sizeof *session);
    lgc_store(thread, session, &session->next, *list);
    *list = session;
}

static void *serve(void *list)
{
    lgc_thread *thread = lgc_attach(0);
    for (int round = 0; round < ROUNDS; round++) {
        lgc_alloc(thread, request_type, GARBAGE_BYTES);
        remember_session(thread, list);
    }
    return NULL;
}

int main(void)
{
    static const lgc_field fields[] = {LGC_FIELD(struct session, next)};
    lgc_type_info session = {
        .name = "session", .bytes = sizeof(struct session), .fields = fields, .field_count = 1};
    lgc_type_info request = {.name = "request", .bytes = GARBAGE_BYTES};
    if (!lgc_start(NULL, 0, NULL))
        return 2;
    lgc_thread *thread = lgc_attach(0);
    session_type = lgc_type_define(thread, &session, sizeof session, NULL);
    request_type = lgc_type_define(thread, &request, sizeof request, NULL);
    lgc_roots_add_slots(thread, "open_sessions", open_sessions, THREADS);
    lgc_detach(thread);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, serve, &open_sessions[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
