#include "cli/live/page.h"

#include "cli/command.h"
#include "cli/live/printable.h"
#include "cli/live/waiting.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Writing the figures takes microseconds. */
#define REREAD_AFTER_NS (NS_PER_MS / 5)

static enum page_search search_result_of(int error)
{
    return error == EACCES || error == EPERM ? PAGE_FORBIDDEN : PAGE_ABSENT;
}

/* It never asks a file's server, which might not answer. */
static bool identify(int folder, const char *name, dev_t *device, ino_t *inode)
{
    struct statx status;
    if (statx(folder, name, AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE | STATX_INO, &status) != 0)
        return false;
    *device = makedev(status.stx_dev_major, status.stx_dev_minor);
    *inode = status.stx_ino;
    return S_ISREG(status.stx_mode);
}

/* Every memfd is on one device, but for those of huge pages, which can fault when touched. */
static dev_t memfd_device(void)
{
    static dev_t device;
    if (device)
        return device;
    int sample = memfd_create("sample", MFD_CLOEXEC);
    ino_t inode = 0;
    if (sample < 0 || !identify(sample, "", &device, &inode))
        fail(STATUS_FAILED, "cannot make a memfd: %s", strerror(errno));
    close(sample);
    return device;
}

/* The process can swap the descriptor for a device or a pipe at any moment, and opening those has effects.
 * So the file is first held without being opened, then checked, and opened through that hold. */
static enum page_search open_memfd(struct page *page, int descriptors, const char *name, int access)
{
    int hold = openat(descriptors, name, O_PATH | O_CLOEXEC);
    if (hold < 0)
        return search_result_of(errno);
    enum page_search result = PAGE_ABSENT;
    if (identify(hold, "", &page->device, &page->inode) && page->device == memfd_device()) {
        char *path = formatted("/proc/self/fd/%d", hold);
        page->descriptor = open(path, access | O_NONBLOCK | O_CLOEXEC);
        result = page->descriptor < 0 ? search_result_of(errno) : PAGE_FOUND;
        free(path);
    }
    close(hold);
    return result;
}

int page_open_sibling(const struct process *process, const char *number)
{
    int descriptors = process_open_entry(process, "fd", O_RDONLY | O_DIRECTORY);
    if (descriptors < 0)
        return -1;
    struct page file = {0};
    enum page_search result = open_memfd(&file, descriptors, number, O_RDONLY);
    close(descriptors);
    return result == PAGE_FOUND ? file.descriptor : -1;
}

static enum page_search check_contents(int descriptor, uint64_t inner_id)
{
    /* The seal comes first: it makes the size final, so that no access to the mapping can fault. */
    int seals = fcntl(descriptor, F_GET_SEALS);
    struct live_page head = {0};
    struct stat status;
    if (pread(descriptor, &head, offsetof(struct live_page, spare), 0) < 0 || head.magic == 0)
        return PAGE_ABSENT;
    if (head.magic == LIVE_MAGIC && head.format > LIVE_FORMAT)
        return PAGE_NEWER;
    if (head.magic != LIVE_MAGIC || head.format != LIVE_FORMAT || seals < 0 || !(seals & F_SEAL_SHRINK) ||
        fstat(descriptor, &status) != 0 || status.st_size != sizeof head)
        return PAGE_DAMAGED;
    return head.figures.process_id == inner_id ? PAGE_FOUND : PAGE_ABSENT;
}

static enum page_search try_descriptor(struct page *page, int descriptors, const char *name,
                                       uint64_t inner_id)
{
    static const char expected[] = "/memfd:" LIVE_PAGE_NAME " (deleted)";
    char target[sizeof expected];
    ssize_t length = readlinkat(descriptors, name, target, sizeof target);
    if (length < 0)
        return search_result_of(errno);
    if (length != sizeof expected - 1 || memcmp(target, expected, sizeof expected - 1) != 0)
        return PAGE_ABSENT;

    struct page found = {.remote_descriptor = (int)strtol(name, NULL, 10)};
    enum page_search result = open_memfd(&found, descriptors, name, O_RDWR);
    if (result != PAGE_FOUND)
        return result;
    result = check_contents(found.descriptor, inner_id);
    if (result == PAGE_FOUND) {
        found.shared =
            mmap(NULL, sizeof *found.shared, PROT_READ | PROT_WRITE, MAP_SHARED, found.descriptor, 0);
        result = found.shared == MAP_FAILED ? PAGE_DAMAGED : PAGE_FOUND;
    }
    if (result == PAGE_FOUND)
        *page = found;
    else
        close(found.descriptor);
    return result;
}

static enum page_search search(struct page *page, const struct process *process, uint64_t inner_id)
{
    int descriptors = process_open_entry(process, "fd", O_RDONLY | O_DIRECTORY);
    DIR *entries = descriptors < 0 ? NULL : fdopendir(descriptors);
    if (!entries)
        return search_result_of(errno);
    enum page_search best = PAGE_ABSENT;
    for (struct dirent *entry; best != PAGE_FOUND && best != PAGE_FORBIDDEN && (entry = readdir(entries));) {
        enum page_search result = try_descriptor(page, descriptors, entry->d_name, inner_id);
        if (result != PAGE_ABSENT)
            best = result;
    }
    closedir(entries);
    return best;
}

enum page_search page_open(struct page *page, const struct process *process)
{
    struct process_status status;
    if (!process_read_status(process, &status))
        return PAGE_PROCESS_ENDED;
    enum page_search result = search(page, process, status.inner_id);
    return result != PAGE_FOUND && process_has_ended(process) ? PAGE_PROCESS_ENDED : result;
}

void page_close(struct page *page)
{
    if (page->shared) {
        munmap(page->shared, sizeof *page->shared);
        close(page->descriptor);
    }
    *page = (struct page){0};
}

/* It takes no descriptor, of which a server's clients may have left none. */
bool page_is_held(const struct page *page, const struct process *process)
{
    char *name = formatted("fd/%d", page->remote_descriptor);
    dev_t device = 0;
    ino_t inode = 0;
    bool is_held = identify(process->folder, name, &device, &inode);
    free(name);
    return is_held && device == page->device && inode == page->inode;
}

bool page_is_in_use(const struct page *page, const struct process *process)
{
    return page_is_held(page, process) || process_maps_file(process, page->device, page->inode);
}

void page_ring(const struct page *page)
{
    atomic_store(&page->shared->doorbell, 1);
    wake_sleepers(&page->shared->doorbell);
}

static void make_safe(struct live_figures *figures)
{
    if (figures->pool_count > LIVE_POOLS)
        figures->pool_count = LIVE_POOLS;
    if (figures->collector_count > LIVE_COLLECTORS)
        figures->collector_count = LIVE_COLLECTORS;
    if (!figures->last_pause_ns)
        figures->last_pause_ns = figures->last_cycle.total_pause_ns;
    printable_name(figures->version, LIVE_NAME_BYTES);
    printable_name(figures->door, LIVE_NAME_BYTES);
    printable_name(figures->policy, LIVE_NAME_BYTES);
    printable_name(figures->last_cycle.type, LIVE_NAME_BYTES);
    printable_name(figures->last_cycle.cause, LIVE_NAME_BYTES);
    for (size_t pool = 0; pool < LIVE_POOLS; pool++)
        printable_name(figures->pools[pool].name, LIVE_NAME_BYTES);
    for (size_t collector = 0; collector < LIVE_COLLECTORS; collector++)
        printable_name(figures->collectors[collector].name, LIVE_NAME_BYTES);
}

bool page_read_figures(const struct page *page, struct live_figures *figures, uint64_t patience_ns)
{
    for (uint64_t deadline_ns = os_now_ns() + patience_ns;; sleep_for(REREAD_AFTER_NS)) {
        bool is_last_try = os_now_ns() >= deadline_ns;
        unsigned sequence = atomic_load_explicit(&page->shared->sequence, memory_order_acquire);
        struct live_figures copy = page->shared->figures;
        /* Keeps the copying ahead of the second look at the sequence. */
        atomic_thread_fence(memory_order_acquire);
        if (sequence % 2 == 0 && atomic_load(&page->shared->sequence) == sequence) {
            make_safe(&copy);
            *figures = copy;
            return true;
        }
        if (is_last_try)
            return false;
    }
}
