/* Usage: leak KEPT_MEGABYTES [wait]
 * Keeps that much in a global among ten times as much garbage. With "wait" it then says so, and pauses. */
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    GARBAGE_BYTES = 2000,
    ROUNDS_PER_MEGABYTE = 5000,
    LEAST_ROUNDS = 20000,
    ROUNDS_PER_COLLECTION = 2000,
};

struct session {
    struct session *next;
    char name[192];
};

struct session *open_sessions;
void *volatile scratch;

__attribute__((noinline)) static void remember_session(void)
{
    struct session *session = GC_MALLOC(sizeof *session);
    session->next = open_sessions;
    open_sessions = session;
}

__attribute__((noinline)) static void parse_request(void)
{
    scratch = GC_MALLOC_ATOMIC(GARBAGE_BYTES);
}

int main(int count, char **arguments)
{
    GC_INIT();
    long kept = count > 1 ? strtol(arguments[1], NULL, 10) * ROUNDS_PER_MEGABYTE : 0;
    for (long round = 0; round < kept || round < LEAST_ROUNDS; round++) {
        parse_request();
        if (round < kept)
            remember_session();
        if (round % ROUNDS_PER_COLLECTION == 0)
            GC_gcollect();
    }
    if (count > 2) {
        puts("waiting");
        fflush(stdout);
        pause();
    }
    return 0;
}
