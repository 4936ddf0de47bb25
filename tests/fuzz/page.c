/* The start of a live page, through ps, stat, metrics and ctl. This process is the one that they look at.
 * What follows the figures in the input is the answer to every command: a state, and the reply. */
#include "cli/live/page.h"
#include "cli/live/commands.h"
#include "harness.h"
#include "in_process.h"
#include "os/clock.h"
#include "os/compiler.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char own_id[sizeof "-2147483648"];
static struct live_page *page;
static uint64_t clock_ns;
static struct page last_opened;
static const uint8_t *answer;
static size_t answer_bytes;

static const struct invocation invocations[] = {
    {&stat_command, OUTPUT_TEXT, {own_id}},
    {&stat_command, OUTPUT_JSON, {own_id, "--json"}},
    {&metrics_command, OUTPUT_TEXT, {own_id}},
    {&ps_command, OUTPUT_TEXT, {0}},
    {&ps_command, OUTPUT_JSON, {"--json"}},
    {&ctl_command, OUTPUT_TEXT, {own_id, "config"}},
    {&ctl_command, OUTPUT_TEXT, {own_id, "census"}},
    {&ctl_command, OUTPUT_TEXT, {own_id, "incident"}},
    {&ctl_command, OUTPUT_TEXT, {own_id, "dump", "heap.%p"}},
};

/* The linker sends the command's calls to these. */

DIR *__real_opendir(const char *name);
int __real_clock_gettime(clockid_t clock, struct timespec *now);
enum page_search __real_page_open(struct page *opened, const struct process *process);

/* So that ps sees no other process. */
DIR *__wrap_opendir(const char *name)
{
    return __real_opendir(strcmp(name, "/proc") == 0 ? harness_scratch() : name);
}

/* The user database keeps what it allocates. */
struct passwd *__wrap_getpwuid(uid_t user)
{
    (void)user;
    return NULL;
}

/* Nobody answers the doorbell, so waiting takes no time. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, now);
    *now = (struct timespec){(time_t)(clock_ns / NS_PER_S), (long)(clock_ns % NS_PER_S)};
    return 0;
}

void __wrap_sleep_for(uint64_t duration_ns)
{
    clock_ns += 100 * duration_ns;
}

/* A client waits for a running command as long as it takes, so that state is followed by the next. */
void __wrap_sleep_while_equal(atomic_uint *word, unsigned value, uint64_t most_ns)
{
    clock_ns += 100 * most_ns;
    for (size_t slot = 0; answer_bytes && slot < LIVE_COMMAND_SLOTS; slot++) {
        struct live_command *command = &last_opened.shared->commands[slot];
        if (word != &command->state)
            continue;
        memcpy(command->reply, answer + 1, min_size(answer_bytes - 1, sizeof command->reply));
        command->state = value == LIVE_RUNNING ? LIVE_DONE : answer[0];
    }
}

enum page_search __wrap_page_open(struct page *opened, const struct process *process)
{
    enum page_search result = __real_page_open(opened, process);
    last_opened = *opened;
    return result;
}

static void prepare(void)
{
    int descriptor = memfd_create(LIVE_PAGE_NAME, MFD_ALLOW_SEALING);
    REQUIRE(ftruncate(descriptor, sizeof *page) == 0 && fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK) == 0);
    page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    REQUIRE(page != MAP_FAILED);
    char entry[PATH_MAX];
    snprintf(own_id, sizeof own_id, "%d", getpid());
    snprintf(entry, sizeof entry, "%s/%s", harness_scratch(), own_id);
    REQUIRE(symlink(".", entry) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const size_t most_bytes = offsetof(struct live_page, spare);
    if (!page)
        prepare();
    memset(page, 0, sizeof *page);
    memcpy(page, data, min_size(bytes, most_bytes));
    answer_bytes = excess(bytes, most_bytes);
    answer = data + bytes - answer_bytes;
    page->figures.process_id = (uint64_t)getpid();
    bool has_figures = false;
    for (size_t index = 0; index < COUNT_OF(invocations); index++) {
        last_opened.shared = NULL;
        in_process_run(&invocations[index], NULL);
        /* ps gives its mapping back, and succeeds without any. */
        if (invocations[index].command != &ps_command && last_opened.shared) {
            munmap(last_opened.shared, sizeof *page);
            has_figures = true;
        }
    }
    harness_has_accepted = has_figures;
    return 0;
}
