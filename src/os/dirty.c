#include "os/dirty.h"

#include "os/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's interface, which headers from before 6.7 lack. */
enum {
    USER_MODE_ONLY = 1,
    FEATURE_PROTECT_UNPOPULATED = 1 << 13,
    FEATURE_PROTECT_ASYNCHRONOUSLY = 1 << 15,
    SCAN_PROTECTS = 1 << 0,
    SCAN_REFUSES_UNTRACKED = 1 << 1,
    CATEGORY_WRITTEN = 1 << 1,
};

struct page_run {
    uint64_t start, end, categories;
};

struct scan_request {
    uint64_t size, flags, start, end, walk_end, runs, run_limit, page_limit;
    uint64_t inverted, required, any_of, reported;
};

#define SCAN_PAGE_MAP _IOWR('f', 16, struct scan_request)

/* They lie on a stack that may be small; a call for every so many adds little to visiting them. */
enum {
    RUNS_AT_ONCE = 48
};

const char *os_dirty_loss_text(enum os_dirty_loss loss)
{
    static const char *const texts[] = {
        [OS_DIRTY_INTACT] = "nothing is wrong",
        [OS_DIRTY_TOO_OLD] = "the kernel lacks asynchronous userfaultfd, which came with Linux 6.7",
        [OS_DIRTY_FORBIDDEN] = "userfaultfd or PAGEMAP_SCAN is forbidden, perhaps by a seccomp filter",
        [OS_DIRTY_NO_PAGE_MAP] = "/proc/self/pagemap cannot be opened, as in a process that is not dumpable",
        [OS_DIRTY_NO_RESOURCES] = "the system has no descriptor or memory to spare",
        [OS_DIRTY_FORKED] = "this process is a forked child",
        [OS_DIRTY_CLOSED] = "the program has closed the collector's descriptors",
        [OS_DIRTY_REMAPPED] = "something else has been mapped inside the heap",
        [OS_DIRTY_SUSPENDED] = "the process is at a checkpoint",
    };
    return texts[loss];
}

static enum os_dirty_loss loss_from(int error)
{
    switch (error) {
    case 0:
        return OS_DIRTY_INTACT;
    case ENOSYS:
    case ENOTTY:
    case EINVAL:
        return OS_DIRTY_TOO_OLD;
    case EMFILE:
    case ENFILE:
    case ENOMEM:
        return OS_DIRTY_NO_RESOURCES;
    case EBADF:
        return OS_DIRTY_CLOSED;
    case EBUSY:
    case ENOENT:
        return OS_DIRTY_REMAPPED;
    default:
        return OS_DIRTY_FORBIDDEN;
    }
}

/* The result, or the negated error number. */
static long control(const struct os_descriptor *descriptor, unsigned long request, void *argument)
{
    int saved_errno = errno;
    long result = syscall(SYS_ioctl, descriptor->number, request, argument);
    result = result < 0 ? -errno : result;
    errno = saved_errno;
    return result;
}

static enum os_dirty_loss command(const struct os_dirty_tracker *tracker, unsigned long request,
                                  void *argument)
{
    return loss_from((int)-control(&tracker->faults, request, argument));
}

static enum os_dirty_loss open_parts(struct os_dirty_tracker *tracker)
{
    int error = os_descriptor_adopt(&tracker->faults,
                                    syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | USER_MODE_ONLY));
    if (error)
        return loss_from(error);
    struct uffdio_api handshake = {.api = UFFD_API,
                                   .features = FEATURE_PROTECT_UNPOPULATED | FEATURE_PROTECT_ASYNCHRONOUSLY};
    enum os_dirty_loss loss = command(tracker, UFFDIO_API, &handshake);
    if (loss)
        return loss;
    error = os_descriptor_open(&tracker->page_map, "/proc/self/pagemap", O_RDONLY);
    if (error)
        return loss_from(error) == OS_DIRTY_NO_RESOURCES ? OS_DIRTY_NO_RESOURCES : OS_DIRTY_NO_PAGE_MAP;
    if (!tracker->is_original)
        tracker->is_original = os_map(OS_PAGE_BYTES);
    if (!tracker->is_original)
        return OS_DIRTY_NO_RESOURCES;
    if (madvise(tracker->is_original, OS_PAGE_BYTES, MADV_WIPEONFORK) != 0)
        return loss_from(errno);
    *tracker->is_original = true;
    return OS_DIRTY_INTACT;
}

enum os_dirty_loss os_dirty_open(struct os_dirty_tracker *tracker)
{
    int saved_errno = errno;
    enum os_dirty_loss loss = open_parts(tracker);
    if (loss)
        os_dirty_close(tracker);
    errno = saved_errno;
    return loss;
}

/* The page stays, since another thread may be about to check it. */
void os_dirty_close(struct os_dirty_tracker *tracker)
{
    int saved_errno = errno;
    os_descriptor_close(&tracker->faults);
    os_descriptor_close(&tracker->page_map);
    errno = saved_errno;
}

enum os_dirty_loss os_dirty_check(const struct os_dirty_tracker *tracker)
{
    if (tracker->is_original && !*tracker->is_original)
        return OS_DIRTY_FORKED;
    int saved_errno = errno;
    struct stat status;
    int error =
        os_descriptor_check(&tracker->faults, &status) ?: os_descriptor_check(&tracker->page_map, &status);
    errno = saved_errno;
    return loss_from(error);
}

static struct uffdio_range range_of(const char *start, const char *end)
{
    return (struct uffdio_range){(uintptr_t)start, (size_t)(end - start)};
}

enum os_dirty_loss os_dirty_watch(const struct os_dirty_tracker *tracker, char *start, char *end)
{
    struct uffdio_register request = {.range = range_of(start, end), .mode = UFFDIO_REGISTER_MODE_WP};
    return command(tracker, UFFDIO_REGISTER, &request);
}

enum os_dirty_loss os_dirty_unprotect(const struct os_dirty_tracker *tracker, char *start, char *end)
{
    struct uffdio_writeprotect request = {.range = range_of(start, end),
                                          .mode = UFFDIO_WRITEPROTECT_MODE_DONTWAKE};
    return command(tracker, UFFDIO_WRITEPROTECT, &request);
}

enum os_dirty_loss os_dirty_scan(const struct os_dirty_tracker *tracker, char *start, char *end, bool protect,
                                 os_dirty_visitor *visit, void *context)
{
    /* Cleared for memory checkers, which do not know that the kernel fills it. */
    struct page_run runs[RUNS_AT_ONCE] = {0};
    /* Asking for nothing but this category takes the kernel's short path. */
    struct scan_request request = {.size = sizeof request,
                                   .flags = SCAN_REFUSES_UNTRACKED | (protect ? SCAN_PROTECTS : 0),
                                   .start = (uintptr_t)start,
                                   .end = (uintptr_t)end,
                                   .runs = visit ? (uintptr_t)runs : 0,
                                   .run_limit = visit ? RUNS_AT_ONCE : 0,
                                   .required = CATEGORY_WRITTEN,
                                   .reported = CATEGORY_WRITTEN};
    while (request.start < request.end) {
        long count = control(&tracker->page_map, SCAN_PAGE_MAP, &request);
        if (count < 0)
            return loss_from((int)-count);
        /* A filter can answer with success in the kernel's place. */
        if (request.walk_end <= request.start)
            return OS_DIRTY_FORBIDDEN;
        for (long i = 0; visit && i < count; i++)
            visit((char *)runs[i].start, (char *)runs[i].end, context);
        request.start = request.walk_end;
    }
    return OS_DIRTY_INTACT;
}
enum os_dirty_loss os_dirty_unwatch(const struct os_dirty_tracker *tracker, char *start, char *end)
{
    struct uffdio_range range = range_of(start, end);
    return command(tracker, UFFDIO_UNREGISTER, &range);
}
