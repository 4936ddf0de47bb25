/* Writes the report's page. */
#pragma once

#include <stdbool.h>

enum {
    PAGE_MOST_NOTES = 2,
};

struct page_request {
    const char *page_path;
    const char *recording_path;
    const char *dump_path; /* may be NULL */
    /* A dump that cannot be read is then only noted, and the first finding also goes to standard error. */
    bool is_for_run;
    const char *notes[PAGE_MOST_NOTES]; /* sentences for the findings; each may be NULL */
};

/* Ends the process on any failure, and then leaves an existing page as it was. */
void page_write(const struct page_request *request);
