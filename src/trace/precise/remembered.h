/* A scavenge's roots in the tenured space: the fields on dirty cards. */
#pragma once

#include "trace/precise/tracer.h"

/* Cleans the dirty cards and makes entries of them, which any thread may scan: a card that is dirtied from
 * now on stays dirty. Returns the work, as bytes to scan. */
size_t remembered_push_cards(struct tracer *leader);

void remembered_scan_card(struct tracer *tracer, char *card);

/* For when such entries have been dropped: scans the dirty cards without making any. */
void remembered_scan_cards_now(struct tracer *leader);
