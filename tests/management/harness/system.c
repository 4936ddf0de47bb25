#include "management/harness/system.h"

#include "support/assertions.h"
#include "support/process.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECOND_NS (1000 * MILLISECOND_NS)

static cpu_set_t all_processors;

uint64_t clock_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_nsec;
}

void sleep_ns(uint64_t duration_ns)
{
    struct timespec left = {duration_ns / SECOND_NS, duration_ns % SECOND_NS};
    while (nanosleep(&left, &left) != 0)
        continue;
}

size_t descriptors_on(const char *path)
{
    struct stat wanted;
    assert_int_equal(stat(path, &wanted), 0);
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        abort();
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        count += fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 && file.st_dev == wanted.st_dev &&
                 file.st_ino == wanted.st_ino;
    }
    closedir(folder);
    return count;
}

size_t lines_in(const char *path)
{
    char *text = read_file(path);
    size_t count = 0;
    for (const char *next = text; *next; next++)
        count += *next == '\n';
    free(text);
    return count;
}

void use_one_processor(void)
{
    assert_int_equal(sched_getaffinity(0, sizeof all_processors, &all_processors), 0);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

void use_all_processors(void)
{
    assert_int_equal(sched_setaffinity(0, sizeof all_processors, &all_processors), 0);
}

bool is_resident(const void *start, size_t bytes)
{
    size_t page_bytes = (size_t)getpagesize();
    for (uintptr_t page = (uintptr_t)start & -page_bytes; page < (uintptr_t)start + bytes;
         page += page_bytes) {
        unsigned char state = 0;
        if (mincore((void *)page, page_bytes, &state) == 0 && state & 1)
            return true;
    }
    return false;
}
