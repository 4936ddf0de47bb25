/* The pages that have been written, as the kernel knows them: userfaultfd's asynchronous write protection,
 * read with PAGEMAP_SCAN (Linux 6.7). No signal is involved, so system calls may write too.
 * Safe to call while the world is stopped. Each function keeps errno. */
#pragma once

#include "os/descriptor.h"

#include <stddef.h>

enum os_dirty_loss {
    OS_DIRTY_INTACT,
    OS_DIRTY_TOO_OLD,
    OS_DIRTY_FORBIDDEN,
    OS_DIRTY_NO_PAGE_MAP,
    OS_DIRTY_NO_RESOURCES,
    OS_DIRTY_FORKED,
    OS_DIRTY_CLOSED,
    OS_DIRTY_REMAPPED,
    OS_DIRTY_SUSPENDED,
};

/* A clause, such as "the process has forked". */
const char *os_dirty_loss_text(enum os_dirty_loss loss);

/* All zero is closed. Only opening and closing change it. */
struct os_dirty_tracker {
    struct os_descriptor faults;
    struct os_descriptor page_map;
    /* In a page that a child gets as zero, however it was made. Its descriptors still describe the parent. */
    bool *is_original;
};

enum os_dirty_loss os_dirty_open(struct os_dirty_tracker *tracker);
void os_dirty_close(struct os_dirty_tracker *tracker);

/* The program can take the descriptors away at any time, so this comes before each batch of the calls below.
 * Their ranges are whole pages. */
enum os_dirty_loss os_dirty_check(const struct os_dirty_tracker *tracker);

/* Adds mapped memory to what is tracked. It counts as written until it is protected. */
enum os_dirty_loss os_dirty_watch(const struct os_dirty_tracker *tracker, char *start, char *end);

typedef void os_dirty_visitor(char *start, char *end, void *context);

/* Shows `visit`, which may be NULL, each run of written pages in rising order. With `protect`, a page is made
 * clean in the step that finds it and before it is shown, so no write by a running thread is missed.
 * A page that has never been touched, or has been given back, may or may not be shown. */
enum os_dirty_loss os_dirty_scan(const struct os_dirty_tracker *tracker, char *start, char *end, bool protect,
                                 os_dirty_visitor *visit, void *context);

/* Makes pages count as written, which is far cheaper than a fault in each. */
enum os_dirty_loss os_dirty_unprotect(const struct os_dirty_tracker *tracker, char *start, char *end);
/* Closing does not do that while a child has the descriptors too. */
enum os_dirty_loss os_dirty_unwatch(const struct os_dirty_tracker *tracker, char *start, char *end);
