/* Scanning marked objects again, because the program may have changed them since.
 * All but rescan_push_some and rescan_is_pending need the world stopped. */
#pragma once

#include "trace/marker.h"

/* Before marking: makes the pages clean that are likely to hold marked objects. */
void rescan_begin(void);

/* Notes the written pages that may hold marked objects, makes them clean, and adds their number to `pages`.
 * False if the kernel or memory has failed, and the marks can no longer be trusted. */
bool rescan_take_written(size_t *pages);

/* Pushes the marked objects on a few of those pages. False if none is left. For several threads at once. */
bool rescan_push_some(struct marker *marker);
bool rescan_is_pending(void);

/* Scans every marked object of a kind that only a pause may scan. Its pointers may lie outside the heap,
 * so its pages say nothing. */
void rescan_procedures(struct marker *marker);
bool rescan_may_need_procedures(void);

/* Leaves pages protected beyond the cycle's end. Returns how far from the heap's start they may lie. */
size_t rescan_hand_over_protection(void);

/* Forgets what is pending and lifts the protection. The world may be running. */
void rescan_end(void);
