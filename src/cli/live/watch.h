/* One process, followed from page to page until it ends. */
#pragma once

#include "cli/live/page.h"

/* How soon the end of the process is noticed while there is nothing else to do. */
#define WATCH_CHECK_EVERY_NS UINT64_C(100000000)

struct watch {
    struct process process;
    struct page page;
    enum page_search last_search;
    /* The newest whole copy from this page. */
    struct live_figures figures;
    bool has_figures;
    bool was_answered; /* the last ring */
};

/* Ends the command unless the word, which may be NULL, is a process ID. */
pid_t watch_read_process_id(const char *word);

/* Ends the command, with the reason, unless the process's page can be opened. */
void watch_begin(struct watch *watch, pid_t id);

/* Moves on to the process's new page if it has one. False if it has none in use. */
bool watch_follow(struct watch *watch);

/* Asks for fresh figures, waits a little, and takes what is there. False if there are none. */
bool watch_sample(struct watch *watch);

/* Why one of those two returned false, for the caller to free. */
char *watch_trouble(const struct watch *watch);

/* Samples, or ends the command with the reason. */
void watch_require_sample(struct watch *watch);

bool watch_has_ended(const struct watch *watch);
