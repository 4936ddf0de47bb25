#include "support/process.h"

#include "support/assertions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The guard page below keeps the kernel from joining it to a fiber's stack, which is scanned to its end. */
void *unscanned_memory(size_t bytes)
{
    size_t guard_bytes = (size_t)getpagesize();
    char *memory = mmap(NULL, guard_bytes + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    assert_int_equal(mprotect(memory + guard_bytes, bytes, PROT_READ | PROT_WRITE), 0);
    return memory + guard_bytes;
}

char *read_descriptor(int descriptor)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    char part[4096];
    lseek(descriptor, 0, SEEK_SET);
    for (ssize_t size; (size = read(descriptor, part, sizeof part)) > 0;)
        fwrite(part, 1, (size_t)size, stream);
    fclose(stream);
    return text;
}

char *read_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    assert_true(descriptor >= 0);
    char *text = read_descriptor(descriptor);
    close(descriptor);
    return text;
}

const char *scratch_file(void)
{
    int descriptor = memfd_create("scratch", 0);
    char *path = NULL;
    assert_true(descriptor >= 0 && asprintf(&path, "/proc/self/fd/%d", descriptor) > 0);
    return path;
}

static size_t status_field(const char *name)
{
    char *status = read_file("/proc/self/status");
    const char *field = strstr(status, name);
    assert_non_null(field);
    size_t value = strtoul(field + strlen(name), NULL, 10);
    free(status);
    return value;
}

size_t resident_bytes(void)
{
    return status_field("VmRSS:") * KIB;
}

void limit_address_space(size_t headroom_bytes)
{
    rlim_t limit = status_field("VmSize:") * KIB + headroom_bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}

size_t thread_count(void)
{
    return status_field("Threads:");
}

int wait_for(pid_t child)
{
    int status = -1;
    assert_true(child > 0);
    while (waitpid(child, &status, 0) < 0)
        assert_int_equal(errno, EINTR);
    return status;
}
