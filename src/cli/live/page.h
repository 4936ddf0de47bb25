/* A process's live page, found among its descriptors and mapped. The process may be another user's, and may
 * have put anything there: nothing that it does can block or crash the reader. */
#pragma once

#include "cli/live/process.h"
#include "formats/live_page.h"

struct page {
    struct live_page *shared; /* NULL when none is open */
    int descriptor;           /* our own opening, which carries our locks */
    int remote_descriptor;    /* the process's */
    dev_t device;
    ino_t inode;
};

enum page_search {
    PAGE_FOUND,
    PAGE_ABSENT,
    PAGE_FORBIDDEN,
    PAGE_NEWER,
    PAGE_DAMAGED,
    PAGE_PROCESS_ENDED,
};

/* `page` is changed only if one is found. */
enum page_search page_open(struct page *page, const struct process *process);
void page_close(struct page *page);

/* Opens another of the process's descriptors for reading, with the same care. -1 unless it is a memfd. */
int page_open_sibling(const struct process *process, const char *number);

/* Whether the process still has the page at the descriptor where it was found. */
bool page_is_held(const struct page *page, const struct process *process);
/* A program that closes the descriptor still uses the page, until its collector makes a new one. */
bool page_is_in_use(const struct page *page, const struct process *process);

/* Asks the process to run its commands and to write its figures. */
void page_ring(const struct page *page);

/* A whole copy, with its counts in bounds and its names printable. False, and `figures` is as it was, if the
 * process stays in the middle of writing them for `patience_ns`. */
bool page_read_figures(const struct page *page, struct live_figures *figures, uint64_t patience_ns);
