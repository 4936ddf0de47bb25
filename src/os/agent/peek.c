#include "os/agent/peek.h"

#include "os/descriptor.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

static struct {
    pid_t process_id;
    /* Open only where a seccomp filter or the kernel refuses process_vm_readv. */
    struct os_descriptor memory;
} peek;

static bool works(void)
{
    static const uintptr_t known = 1;
    return os_peek_word((uintptr_t)&known) == known;
}

bool os_peek_open(void)
{
    peek.process_id = getpid();
    return works() || (os_descriptor_open(&peek.memory, "/proc/self/mem", O_RDONLY) == 0 && works());
}

size_t os_peek_some(uintptr_t address, void *out, size_t bytes)
{
    ssize_t count = peek.memory.is_open ? pread(peek.memory.number, out, bytes, (off_t)address)
                                        : process_vm_readv(peek.process_id, &(struct iovec){out, bytes}, 1,
                                                           &(struct iovec){(void *)address, bytes}, 1, 0);
    return count > 0 ? (size_t)count : 0;
}

uintptr_t os_peek_word(uintptr_t address)
{
    uintptr_t word = 0;
    return os_peek(address, &word, sizeof word) ? word : 0;
}

void os_peek_words(const uintptr_t *addresses, uintptr_t *words, size_t count)
{
    struct iovec places[OS_MOST_PEEKS];
    for (size_t index = 0; index < count; index++)
        places[index] = (struct iovec){(void *)addresses[index], sizeof *words};
    /* The kernel stops at the first that it cannot read. */
    for (size_t done = 0; done < count; done++) {
        struct iovec out = {words + done, (count - done) * sizeof *words};
        ssize_t bytes = peek.memory.is_open
                            ? 0
                            : process_vm_readv(peek.process_id, &out, 1, places + done, count - done, 0);
        done += bytes > 0 ? (size_t)bytes / sizeof *words : 0;
        if (done < count)
            words[done] = os_peek_word(addresses[done]);
    }
}
