#include "harness.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOAT_BYTES ((size_t)8 << 30)
#define ISLAND_BYTES ((size_t)1 << 20)

bool harness_has_accepted, harness_is_replaying;

static char scratch[PATH_MAX];

void harness_fail(const char *condition, const char *file, int line)
{
    dprintf(STDERR_FILENO, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

__attribute__((no_sanitize("address", "undefined"))) size_t harness_hash(const uint8_t *data, size_t bytes)
{
    size_t hash = 0;
    for (size_t index = 0; index < bytes; index++)
        hash = hash * 31 + data[index];
    return hash;
}

char *harness_text(const uint8_t *data, size_t bytes)
{
    char *text = calloc(bytes + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, bytes);
}

void harness_file_fill(struct harness_file *file, const void *data, size_t bytes)
{
    if (!file->path[0]) {
        file->descriptor = memfd_create("input", 0);
        snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    }
    REQUIRE(pwrite(file->descriptor, data, bytes, 0) == (ssize_t)bytes);
    REQUIRE(ftruncate(file->descriptor, (off_t)bytes) == 0);
}

void harness_empty_scratch(void)
{
    DIR *folder = opendir(scratch);
    REQUIRE(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

static void remove_scratch(void)
{
    harness_empty_scratch();
    rmdir(scratch);
}

const char *harness_scratch(void)
{
    if (!scratch[0]) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, "%s/fuzz-XXXXXX", getenv("TMPDIR") ?: "/tmp");
        REQUIRE(mkdtemp(pattern) && realpath(pattern, scratch) && atexit(remove_scratch) == 0);
    }
    return scratch;
}

void harness_break_ascents(char *data, size_t bytes)
{
    for (char *dots; (dots = memmem(data, bytes, "..", 2));)
        dots[1] = '_';
}

uint8_t *harness_isolate(const uint8_t *data, size_t bytes)
{
    static uint8_t *island;
    if (!island) {
        uint8_t *all = mmap(NULL, 2 * MOAT_BYTES + ISLAND_BYTES, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        REQUIRE(all != MAP_FAILED && mprotect(all + MOAT_BYTES, ISLAND_BYTES, PROT_READ | PROT_WRITE) == 0);
        island = all + MOAT_BYTES;
    }
    REQUIRE(bytes <= ISLAND_BYTES && madvise(island, ISLAND_BYTES, MADV_DONTNEED) == 0);
    return memcpy(island + (ISLAND_BYTES - bytes) / 8 * 8, data, bytes);
}
