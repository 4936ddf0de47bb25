/* Marking Boehm's objects in slices, while the program runs.
 *
 * A slice may read a word or a span that is being written, and miss an object by that. The page is then a
 * written one, since pages are made clean only in pauses, when no slice and no refill is under way.
 * A marker never marks beyond a span's frontier, so the marks that steer allocation do not change. */
#pragma once

#include "trace/marker.h"

/* With the world stopped. From the first to the second, nothing but markers may write a mark byte or free a
 * block, except between slices_exclude and slices_admit. */
void slices_open(void);
void slices_close(void);

/* Needs no lock. The answer holds while the caller cannot be stopped, or has the collector lock. */
bool slices_are_open(void);

/* These need the collector lock, under which the program's threads take their slices. They nest. */
void slices_exclude(void);
void slices_admit(void);

/* Marks from the marker's stack, the worklist and the written pages, until the time given by os_now_ns, but
 * at least a little. What is left goes to the worklist. False if there was nothing to do. */
bool slices_mark(struct marker *marker, uint64_t end_ns);

/* Forgets those that other threads were taking, and with them their work. */
void slices_reset_after_fork(void);

/* Whether there is no work to take, and no slice that could yield some. Needs no lock. */
bool slices_are_done(void);
