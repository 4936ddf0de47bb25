/* Sampled allocations, by site, and which of them are still alive. Everything needs the collector lock. */
#pragma once

#include "events/sites.h"

/* The mean number of bytes between two samples; 0 stops sampling. It may be called from any thread, and with
 * the value that it has. */
void sites_set_interval(size_t mean_bytes);
size_t sites_interval(void);

/* A site is valid during the call. */
void sites_visit(void (*visit)(const struct site *site, void *context), void *context);

/* Emits the live samples and sites, for an output that is about to end or for a snapshot. Not in a cycle. */
void sites_report_live(void);

void sites_after_fork_in_child(void);
