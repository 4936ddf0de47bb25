/* Leaks sessions with texts of many sizes behind a global, among ten times as much garbage. A word on the
 * stack points into the middle of the list at exit. Prints the bytes that it leaked. */
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SESSIONS = 10000,
    GARBAGE_PER_SESSION = 10,
    SETTINGS = 500,
};

struct session {
    struct session *next;
    char *text;
};

static struct session *volatile open_sessions;
static void *volatile settings[SETTINGS], *volatile latest;

static struct session *make_session(int number)
{
    struct session *session = GC_MALLOC(sizeof *session);
    session->text = GC_MALLOC_ATOMIC(20 + number % 200);
    return session;
}

int main(void)
{
    GC_INIT();
    for (int index = 0; index < SETTINGS; index++)
        settings[index] = GC_MALLOC(100);
    struct session *volatile middle = NULL;
    size_t leaked_bytes = 0;
    for (int number = 0; number < SESSIONS; number++) {
        for (int count = 0; count < GARBAGE_PER_SESSION; count++)
            latest = make_session(number);
        struct session *session = make_session(number);
        session->next = open_sessions;
        open_sessions = session;
        leaked_bytes += GC_size(session) + GC_size(session->text);
        if (number == SESSIONS / 2)
            middle = session;
    }
    printf("%zu\n", leaked_bytes);
    exit(middle ? EXIT_SUCCESS : EXIT_FAILURE);
}
