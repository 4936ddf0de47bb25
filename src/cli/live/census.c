#include "cli/live/census.h"

#include "cli/command.h"

#include <lucidgc/census.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Another client's census replaces the file, perhaps before we have opened ours. */
    MOST_ATTEMPTS = 3,
    /* Far above any real one. A file of holes costs its maker nothing, and would keep us reading for hours.
     */
    MOST_FILE_BYTES = 1024 * 1024 * 1024,
};

static char *request_census(struct watch *watch, bool counts_references, uint64_t patience_ns)
{
    struct request request = {.code = LIVE_TAKE_CENSUS,
                              .number = counts_references ? LGC_CENSUS_REFERENCES : 0};
    struct delivery delivery = deliver(watch, &request, patience_ns);
    if (delivery.outcome == DELIVERY_WITHDRAWN)
        fail(STATUS_FAILED, "no census was taken: process %d %s", watch->process.id,
             (const char *[]){
                 [DELAY_STOPPED] = "is stopped",
                 [DELAY_BUSY] = "is busy; try --wait 60",
                 [DELAY_IDLE] = "is not allocating; try --wait 60, or start it with control=thread, which "
                                "would serve it at once",
             }[delivery_delay(watch)]);
    if (delivery.outcome != DELIVERY_DONE)
        fail(STATUS_FAILED, "process %d refuses: %s", watch->process.id, delivery.reply);
    return delivery.reply;
}

/* -1 unless the reply names a file in memory of a credible size. */
static int open_offered(const struct watch *watch, char *reply)
{
    size_t digits = strspn(reply, "0123456789");
    if (!digits || reply[digits] != ' ')
        return -1;
    reply[digits] = '\0';
    int descriptor = page_open_sibling(&watch->process, reply);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_size <= MOST_FILE_BYTES))
        return descriptor;
    close(descriptor);
    return -1;
}

struct recording *census_take(struct watch *watch, bool counts_references, uint64_t patience_ns)
{
    static char name[sizeof "the census of process 2147483647"];
    snprintf(name, sizeof name, "the census of process %d", watch->process.id);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char *reply = request_census(watch, counts_references, patience_ns);
        int descriptor = open_offered(watch, reply);
        free(reply);
        if (descriptor < 0)
            continue;
        char *path = formatted("/proc/self/fd/%d", descriptor);
        struct recording *recording = recording_open_as(path, name);
        free(path);
        close(descriptor);
        return recording;
    }
    fail(STATUS_FAILED, "process %d did not hand over its census; it may have closed the descriptor",
         watch->process.id);
}

void census_require_whole(const struct watch *watch, uint64_t census_count)
{
    if (!census_count)
        fail(STATUS_FAILED, "process %d handed over no whole census; try again", watch->process.id);
}
