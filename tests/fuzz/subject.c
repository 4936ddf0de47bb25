/* Leaves a short recording with most kinds of event, and a small dump under the name that it is given.
 * With a second argument, it first prints a line and waits for the end of its input. */
#include <lucidgc/lucidgc.h>
#include <lucidgc/management.h>
#include <stdio.h>

enum {
    ROUNDS = 6,
    SESSIONS_PER_ROUND = 3,
    REQUESTS_PER_ROUND = 40,
    REQUEST_BYTES = 8000,
    TOO_MANY_BYTES = 1 << 30,
};

struct session {
    uint64_t header;
    void *next;
    char buffer[64 * 1024];
};

static void *sessions;

int main(int count, char **arguments)
{
    static const lgc_field fields[] = {LGC_FIELD(struct session, next)};
    lgc_type_info session_info = {
        .name = "session", .bytes = sizeof(struct session), .fields = fields, .field_count = 1};
    lgc_type_info request_info = {.name = "request", .bytes = REQUEST_BYTES};
    if (count < 2 || !lgc_start(NULL, 0, NULL))
        return 2;
    lgc_thread *thread = lgc_attach(0);
    lgc_type session_type = lgc_type_define(thread, &session_info, sizeof session_info, NULL);
    lgc_type request_type = lgc_type_define(thread, &request_info, sizeof request_info, NULL);
    lgc_roots_add_slots(thread, "sessions", &sessions, 1);
    lgc_set_threshold(0, LGC_THRESHOLD_COLLECTION, 1, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        for (int made = 0; made < SESSIONS_PER_ROUND; made++) {
            struct session *session = lgc_alloc(thread, session_type, sizeof *session);
            lgc_store(thread, session, &session->next, sessions);
            sessions = session;
        }
        for (int made = 0; made < REQUESTS_PER_ROUND; made++)
            lgc_alloc(thread, request_type, REQUEST_BYTES);
        lgc_mark("round", "has ended");
        lgc_collect(LGC_CAUSE_EXPLICIT);
    }
    lgc_alloc(thread, request_type, TOO_MANY_BYTES);
    if (count > 2 && puts("waiting") >= 0 && fflush(stdout) == 0)
        getchar();
    return lgc_write_dump(arguments[1], NULL) ? 0 : 1;
}
