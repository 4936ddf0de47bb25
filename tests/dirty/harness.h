/* The variable TESTED_POLICY is optavgpause or gencon. On a kernel that cannot track written pages, the same
 * tests run, and expect the fallback. */
#pragma once

#include "support/test.h"

#include <lucidgc/management.h>

bool under_gencon(void);

/* Asks the kernel, not the collector. */
bool kernel_tracks_writes(void);

/* With verify and poison. */
void start(const char *options);

/* Makes all that is reachable count as scanned: by a scavenge, or by a concurrent cycle that stays open.
 * No cycle starts or ends until the next call. */
void scan_everything(void);

/* Finds what has died since, without marking afresh if the kernel allows. */
void collect_changes(void);

/* That, and fails unless it has been a scavenge or a concurrent cycle that has kept the whole batch. */
void assert_changes_keep(const struct batch *batch);

lgc_cycle last_cycle(void);

/* Fails unless the last cycle was a scavenge or a concurrent one exactly if `is_expected`. */
void assert_last_cycle_used_pages(bool is_expected);
