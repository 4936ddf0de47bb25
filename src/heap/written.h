/* The heap's written pages, for a program without a write barrier. A page counts as written until it is
 * protected, so the heap may grow and give pages back without telling.
 * Any thread may call these without a lock, whether or not the world is stopped, except that starting and
 * ending need the collector lock. A false result means that tracking is lost for good, and that any page
 * may have been written; policy/fallback.h then tells the user. */
#pragma once

#include "os/dirty.h"

/* Does nothing after the first time. Best called before the program has threads or gives up its rights. */
bool written_start(void);

/* Gives the descriptors up, once tracking is lost. */
void written_end(void);

/* Gives them up for a time, in which tracking counts as lost. False if it was not working.
 * Afterwards every page counts as written. Both need the collector lock, and no cycle under way. */
bool written_suspend(void);
void written_resume(void);

enum os_dirty_loss written_loss(void);

/* Makes sure that tracking still works, and extends it to all of the heap as it is now. It comes before
 * each batch of the calls below, and costs two system calls. */
bool written_check(void);

/* These take whole pages of the heap as it was at that check; see os_dirty_scan.
 * Taking finds written pages and makes them clean in one step. `visit` may be NULL. */
bool written_take(char *start, char *end, os_dirty_visitor *visit, void *context);
bool written_peek(char *start, char *end, os_dirty_visitor *visit, void *context);
bool written_unprotect(char *start, char *end);
