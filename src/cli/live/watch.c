#include "cli/live/watch.h"

#include "cli/command.h"
#include "cli/jvm/hotspot.h"
#include "cli/live/waiting.h"

#include <errno.h>
#include <string.h>

/* A process that allocates answers within microseconds of getting a processor. An idle one never does, so
 * this much is added to every look at it. */
#define ANSWER_PATIENCE_NS (40 * NS_PER_MS)
/* A control thread always answers, unless a long pause holds it up or the process is stopped. */
#define THREAD_PATIENCE_NS (250 * NS_PER_MS)
/* With no earlier copy to fall back on, it is worth waiting for a writer that has lost its processor. */
#define FIRST_COPY_PATIENCE_NS NS_PER_S
/* A process gives up its page a moment before it has a new one, or before /proc shows that it has ended.
 * On a busy machine a moment can be long. */
#define MOVE_PATIENCE_NS NS_PER_S
#define SEARCH_AGAIN_NS (5 * NS_PER_MS)

char *watch_trouble(const struct watch *watch)
{
    pid_t id = watch->process.id;
    switch (watch->last_search) {
    case PAGE_FOUND:
        return formatted("process %d is stopped in the middle of writing its figures; try again when it runs",
                         id);
    case PAGE_ABSENT:
        if (hotspot_is_loaded(&watch->process))
            return formatted("process %d is a JVM without lucidgc's agent; try \"lucidgc jvm --attach %d\"",
                             id, id);
        return formatted("process %d shows no lucidgc collector: it does not run on lucidgc, has not started "
                         "the collector yet, has control=off, or has closed the collector's descriptor, "
                         "which its next cycle makes anew",
                         id);
    case PAGE_FORBIDDEN:
        return formatted("no permission to look into process %d; that takes its own user, or root with "
                         "CAP_SYS_PTRACE, and root alone if the process has changed its user",
                         id);
    case PAGE_NEWER:
        return formatted("process %d runs a newer lucidgc than this command, which is " LUCIDGC_VERSION
                         "; use the command that came with its library",
                         id);
    case PAGE_DAMAGED:
        return formatted("the memory that process %d shares is damaged, or is not lucidgc's", id);
    case PAGE_PROCESS_ENDED:
        break;
    }
    return formatted("process %d has ended", id);
}

pid_t watch_read_process_id(const char *word)
{
    if (!word)
        fail(STATUS_USAGE, "no process ID given; \"lucidgc ps\" lists the processes");
    pid_t id = process_id_read(word);
    if (!id)
        fail(STATUS_USAGE, "\"%s\" is not a process ID; \"lucidgc ps\" lists the processes", word);
    return id;
}

void watch_begin(struct watch *watch, pid_t id)
{
    *watch = (struct watch){.last_search = PAGE_FORBIDDEN};
    int error = process_open(&watch->process, id);
    if (error == ENOENT || error == ESRCH)
        fail(STATUS_FAILED, "there is no process %d; \"lucidgc ps\" lists the processes", id);
    if (error && error != EACCES && error != EPERM)
        fail(STATUS_FAILED, "cannot open /proc/%d: %s", id, strerror(error));
    if (error || !watch_follow(watch))
        fail(STATUS_FAILED, "%s", watch_trouble(watch));
}

static bool find_page(struct watch *watch)
{
    struct page *page = &watch->page;
    if (page->shared && page_is_held(page, &watch->process)) {
        watch->last_search = PAGE_FOUND;
        return true;
    }
    struct page found = {0};
    watch->last_search = page_open(&found, &watch->process);
    if (found.shared && page->shared && found.inode == page->inode) {
        page->remote_descriptor = found.remote_descriptor;
        page_close(&found);
    } else if (found.shared) {
        page_close(page);
        *page = found;
        watch->has_figures = false;
    } else if (page->shared && page_is_in_use(page, &watch->process)) {
        watch->last_search = PAGE_FOUND;
    }
    return watch->last_search == PAGE_FOUND;
}

bool watch_follow(struct watch *watch)
{
    bool had_page = watch->last_search == PAGE_FOUND;
    for (uint64_t deadline_ns = os_now_ns() + MOVE_PATIENCE_NS; !find_page(watch); sleep_for(SEARCH_AGAIN_NS))
        if (!had_page || watch->last_search == PAGE_PROCESS_ENDED || os_now_ns() >= deadline_ns)
            return false;
    return true;
}

static void ask_for_figures(struct watch *watch)
{
    struct live_page *shared = watch->page.shared;
    /* The last ring has still not been heard, so waiting again would only slow the caller. */
    if (watch->has_figures && !watch->was_answered && atomic_load(&shared->doorbell))
        return;
    unsigned sequence = atomic_load(&shared->sequence);
    page_ring(&watch->page);
    uint64_t deadline_ns =
        os_now_ns() + (shared->figures.has_control_thread ? THREAD_PATIENCE_NS : ANSWER_PATIENCE_NS);
    while (atomic_load(&shared->sequence) == sequence && os_now_ns() < deadline_ns)
        sleep_for(NS_PER_MS);
    watch->was_answered = atomic_load(&shared->sequence) != sequence;
}

bool watch_sample(struct watch *watch)
{
    if (!watch_follow(watch))
        return false;
    ask_for_figures(watch);
    if (page_read_figures(&watch->page, &watch->figures,
                          watch->has_figures ? ANSWER_PATIENCE_NS : FIRST_COPY_PATIENCE_NS))
        watch->has_figures = true;
    return watch->has_figures;
}

void watch_require_sample(struct watch *watch)
{
    if (!watch_sample(watch))
        fail(STATUS_FAILED, "%s", watch_trouble(watch));
}

bool watch_has_ended(const struct watch *watch)
{
    return process_has_ended(&watch->process);
}
