/* Shares a page that no collector would write, in the way that its argument names. It prints its process ID
 * and ends with its input. */
#include "formats/live_page.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *manner;

static bool is(const char *name)
{
    return strcmp(manner, name) == 0;
}

static void fill_with_nonsense(struct live_figures *figures)
{
    static const char pattern[] = "\033[2J\"\\\n\x9b\xff";
    for (size_t index = 0; index < sizeof *figures; index++)
        ((char *)figures)[index] = pattern[index % (sizeof pattern - 1)];
}

static void fill_with_extremes(struct live_figures *figures)
{
    figures->allocated_bytes = UINT64_MAX;
    figures->pool_count = 1;
    figures->pools[0] = (struct live_pool){.name = "a pool", .now = {1023 * 1024, 1024 * 1024 - 1, 0}};
    figures->collector_count = 1;
    figures->collectors[0] =
        (struct live_collector){.name = "global", .total_pause_ns = UINT64_C(12345678901234567891)};
    for (unsigned bucket = 0; bucket < LIVE_PAUSE_BUCKETS; bucket++)
        figures->collectors[0].pauses[bucket] = bucket;
}

/* Takes the first command, and finishes it when a line comes. */
static void serve_slowly(struct live_command *command)
{
    for (unsigned state = LIVE_QUEUED; !atomic_compare_exchange_strong(&command->state, &state, LIVE_RUNNING);
         state = LIVE_QUEUED)
        usleep(1000);
    printf("%u %llu %s\n", command->code, (unsigned long long)command->number, command->text);
    if (getchar() == EOF)
        return;
    static const char start[] = "é\033[2J\xc2\x9b\xff\r\n";
    memset(command->reply, 'x', sizeof command->reply);
    memcpy(command->reply, start, sizeof start - 1);
    atomic_store(&command->state, LIVE_DONE);
}

static int offered_descriptor(void)
{
    int ends[2];
    if (is("offers a pipe"))
        return pipe(ends) == 0 ? ends[0] : -1;
    int descriptor = memfd_create("offer", 0);
    if (is("offers nothing"))
        return descriptor + 1;
    return ftruncate(descriptor, is("offers holes") ? (off_t)1 << 40 : 100) == 0 ? descriptor : -1;
}

/* Answers every request for a census with something else. */
static void serve_offers(struct live_page *page)
{
    int descriptor = offered_descriptor();
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 1) <= 0)
        for (struct live_command *each = page->commands; each < page->commands + LIVE_COMMAND_SLOTS; each++)
            if (atomic_load(&each->state) == LIVE_QUEUED) {
                snprintf(each->reply, sizeof each->reply, "%s%d holds it",
                         is("offers a path") ? "../fd/" : "", descriptor);
                atomic_store(&each->state, LIVE_DONE);
            }
}

int main(int count, char **arguments)
{
    manner = arguments[count - 1];
    int descriptor = memfd_create(LIVE_PAGE_NAME, MFD_ALLOW_SEALING);
    struct live_page *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (page == MAP_FAILED || ftruncate(descriptor, is("short") ? 4096 : sizeof *page) != 0 ||
        fcntl(descriptor, F_ADD_SEALS, is("unsealed") ? F_SEAL_GROW : F_SEAL_SHRINK) != 0 ||
        flock(descriptor, is("locked") ? LOCK_EX : LOCK_UN) != 0)
        return EXIT_FAILURE;
    if (is("nonsense"))
        fill_with_nonsense(&page->figures);
    if (is("extreme"))
        fill_with_extremes(&page->figures);
    page->figures.process_id = is("inherited") ? getppid() : getpid();
    page->sequence = is("writing");
    page->format = LIVE_FORMAT + is("newer");
    page->magic = is("unready") ? 0 : LIVE_MAGIC + is("foreign");

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%d\n", getpid());
    if (strstr(manner, "offers"))
        serve_offers(page);
    if (is("slow")) {
        serve_slowly(&page->commands[0]);
        puts("done");
    }
    for (int character; (character = getchar()) != EOF;)
        if (character == '\n')
            printf("doorbell=%u state=%u\n", page->doorbell, page->commands[0].state);
    return EXIT_SUCCESS;
}
