#include "os/shared_memory.h"

#include "os/clock.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Passing that limit raises a signal, even in memory. */
static bool is_within_file_limit(size_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

void *os_shared_memory_make(struct os_descriptor *descriptor, const char *name, size_t bytes, void *place)
{
    if (!is_within_file_limit(bytes) ||
        os_descriptor_adopt(descriptor, memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING)) != 0)
        return NULL;
    int number = descriptor->number;
    void *memory = MAP_FAILED;
    if (fchmod(number, S_IRUSR | S_IWUSR) == 0 && ftruncate(number, (off_t)bytes) == 0 &&
        fcntl(number, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        memory = mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (place ? MAP_FIXED : 0), number, 0);
    if (memory != MAP_FAILED)
        return memory;
    os_descriptor_close(descriptor);
    return NULL;
}

bool os_shared_memory_withdraw(struct os_descriptor *descriptor, size_t bytes, void *place)
{
    os_descriptor_close(descriptor);
    return mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
           MAP_FAILED;
}

void os_shared_wait(atomic_uint *word, unsigned expected, uint64_t timeout_ns)
{
    syscall(SYS_futex, word, FUTEX_WAIT, expected,
            &(struct timespec){timeout_ns / NS_PER_S, timeout_ns % NS_PER_S});
}

void os_shared_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX);
}
