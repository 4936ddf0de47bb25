#include "os/memory.h"

#include <string.h>
#include <sys/mman.h>

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

/* Executables, the brk heap and mmap all stay clear of 0x3000'0000'0000 to 0x5400'0000'0000. */
#define PLANNED_START UINT64_C(0x300000000000)
#define PLANNED_BYTES (UINT64_C(18) << 40)
/* The random part of the start, and fixed bits that keep heap addresses from looking like text
 * or like two small integers side by side. */
#define PLANNED_RANDOM_BITS UINT64_C(0x0F3F3F000000)
#define PLANNED_FIXED_BITS UINT64_C(0x008080000000)

#define LARGEST_RESERVATION_BYTES (UINT64_C(1) << 40)
#define SMALLEST_RESERVATION_BYTES (32 * MIB)

void *os_map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *os_map_unforked(size_t bytes)
{
    void *memory = os_map(bytes);
    if (memory && madvise(memory, bytes, MADV_WIPEONFORK) != 0) {
        os_unmap(memory, bytes);
        return NULL;
    }
    return memory;
}

void *os_remap(void *memory, size_t old_bytes, size_t new_bytes)
{
    void *moved = mremap(memory, old_bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void os_unmap(void *memory, size_t bytes)
{
    /* Splitting a mapping fails once a process has too many. Then only the addresses are lost. */
    if (munmap(memory, bytes) != 0)
        os_release(memory, bytes);
}

bool os_can_map(size_t bytes)
{
    void *memory = os_map(bytes);
    if (memory)
        os_unmap(memory, bytes);
    return memory != NULL;
}

static enum os_commit_result map_exactly(void *start, size_t bytes, int protection)
{
    void *memory = mmap(start, bytes, protection, ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return OS_REFUSED;
    if (memory == start)
        return OS_COMMITTED;
    munmap(memory, bytes);
    return OS_OCCUPIED;
}

static bool plan_region(struct os_region *region)
{
    /* Our own address is random exactly when the process wants random addresses. */
    uint64_t random = (((uintptr_t)plan_region >> 12) * UINT64_C(0x9E3779B97F4A7C15)) >> 16;
    char *start = (char *)(PLANNED_START | PLANNED_FIXED_BITS | (random & PLANNED_RANDOM_BITS));
    if (map_exactly(start, OS_PAGE_BYTES, PROT_NONE) != OS_COMMITTED || munmap(start, OS_PAGE_BYTES) != 0)
        return false;
    *region = (struct os_region){.start = start, .bytes = PLANNED_BYTES};
    return true;
}

/* For emulators and sanitizers, which choose addresses themselves. */
static bool reserve_region(struct os_region *region)
{
    for (size_t bytes = LARGEST_RESERVATION_BYTES; bytes >= SMALLEST_RESERVATION_BYTES; bytes /= 2) {
        void *start = mmap(NULL, bytes, PROT_NONE, ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED)
            continue;
        madvise(start, bytes, MADV_DONTDUMP);
        *region = (struct os_region){.start = (char *)round_up((uintptr_t)start, OS_HUGE_PAGE_BYTES),
                                     .bytes = bytes - OS_HUGE_PAGE_BYTES,
                                     .reserved = true};
        return true;
    }
    return false;
}

bool os_region_find(struct os_region *region)
{
    return plan_region(region) || reserve_region(region);
}

enum os_commit_result os_region_commit(const struct os_region *region, void *start, size_t bytes,
                                       bool executable)
{
    int protection = PROT_READ | PROT_WRITE | (executable ? PROT_EXEC : 0);
    if (!region->reserved)
        return map_exactly(start, bytes, protection);
    if (mprotect(start, bytes, protection) != 0)
        return OS_REFUSED;
    madvise(start, bytes, MADV_DODUMP);
    return OS_COMMITTED;
}

void os_region_uncommit(const struct os_region *region, void *start, size_t bytes)
{
    if (!region->reserved) {
        os_unmap(start, bytes);
        return;
    }
    /* The next commit must find zeros. */
    if (mmap(start, bytes, PROT_NONE, ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED &&
        !os_release(start, bytes))
        memset(start, 0, bytes);
    madvise(start, bytes, MADV_DONTDUMP);
}

bool os_release(void *start, size_t bytes)
{
    return madvise(start, bytes, MADV_DONTNEED) == 0;
}

void os_prefer_huge_pages(void *start, size_t bytes, bool prefer)
{
    madvise(start, bytes, prefer ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

/* A write of our own would crash on a page that the program has protected meanwhile. */
void os_touch(char *start, size_t bytes)
{
    madvise(start, bytes, MADV_POPULATE_WRITE);
}
