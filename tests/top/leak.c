/* Builds a large table that stays, and then leaks among ten times as much garbage, some of which lingers.
 * It prints the bytes that it leaked. With an argument it lets everything go before it ends. */
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>

/* Each is a size class less the byte that Boehm's interface adds. */
enum {
    ENTRY_BYTES = 127,
    SESSION_BYTES = 95,
    SCRATCH_BYTES = 47,
    TEXT_BYTES = 191,
};

enum {
    ENTRIES = 180000,
    REQUESTS = 160000,
    /* With a text, ten times a session. */
    SCRATCHES_PER_REQUEST = 16,
    MOST_LINGERING = 30000,
};

struct link {
    struct link *next;
};

static struct link *volatile table, *volatile sessions, *volatile lingering;
static void *volatile latest;

__attribute__((noinline)) static void build_table(void)
{
    for (int count = 0; count < ENTRIES; count++) {
        struct link *entry = GC_MALLOC(ENTRY_BYTES);
        entry->next = table;
        table = entry;
    }
}

__attribute__((noinline)) static void remember_session(void)
{
    struct link *session = GC_MALLOC(SESSION_BYTES); /* the leak */
    session->next = sessions;
    sessions = session;
}

/* Link by link, so that a stale pointer keeps only one. */
static void release(struct link *volatile *list)
{
    for (struct link *link; (link = *list); link->next = NULL)
        *list = link->next;
}

__attribute__((noinline)) static void make_garbage(void)
{
    static unsigned remaining, state = 1;
    for (int count = 0; count < SCRATCHES_PER_REQUEST; count++)
        latest = GC_MALLOC(SCRATCH_BYTES);
    if (remaining-- == 0) {
        release(&lingering);
        state = state * 1103515245 + 12345;
        remaining = (state >> 16) % MOST_LINGERING;
    }
    struct link *text = GC_MALLOC(TEXT_BYTES);
    text->next = lingering;
    lingering = text;
}

__attribute__((noinline)) static void serve(void)
{
    for (int request = 0; request < REQUESTS; request++) {
        remember_session();
        make_garbage();
    }
}

int main(int count, char **arguments)
{
    (void)arguments;
    GC_INIT();
    build_table();
    serve();
    if (count > 1) {
        release(&sessions);
        release(&table);
    }
    printf("%d\n", REQUESTS * (SESSION_BYTES + 1));
    return EXIT_SUCCESS;
}
