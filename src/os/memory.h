/* Memory from the kernel. Safe to call while the world is stopped. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

#define OS_PAGE_BYTES (4 * KIB)
#define OS_HUGE_PAGE_BYTES (2 * MIB)

/* Zeroed, writable memory anywhere, or NULL. */
void *os_map(size_t bytes);
/* The same, and zero again in any child that does not share this process's memory. */
void *os_map_unforked(size_t bytes);
void *os_remap(void *memory, size_t old_bytes, size_t new_bytes);
void os_unmap(void *memory, size_t bytes);

/* Whether the system would map so much more now. */
bool os_can_map(size_t bytes);

/* A stretch of addresses that is filled piece by piece. Where it can be, it is only a plan for
 * addresses that the kernel will not hand out: a reservation would count against RLIMIT_AS. */
struct os_region {
    char *start;
    size_t bytes;
    bool reserved;
};

/* Finds a region, aligned to a huge page, that is as large as possible. */
bool os_region_find(struct os_region *region);

enum os_commit_result {
    OS_COMMITTED,
    OS_OCCUPIED, /* somebody else has mapped part of it */
    OS_REFUSED,
};

enum os_commit_result os_region_commit(const struct os_region *region, void *start, size_t bytes,
                                       bool executable);

/* Undoes a commit. */
void os_region_uncommit(const struct os_region *region, void *start, size_t bytes);

/* Gives the pages back; they read as zero afterwards. False if the kernel kept them. */
bool os_release(void *start, size_t bytes);
void os_prefer_huge_pages(void *start, size_t bytes, bool prefer);

/* Makes the system supply the pages now, from Linux 5.14 on. Their contents stay, and other threads may be
 * using them. */
void os_touch(char *start, size_t bytes);
