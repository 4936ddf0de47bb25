/* A scavenge's roots in the tenured space: the fields on dirty cards. */
#pragma once

#include "trace/precise/tracer.h"

/* Cleans the dirty cards and makes entries of them, which any thread may scan: a card that is dirtied from
 * now on stays dirty. Returns the work, as bytes to scan. */
size_t remembered_push_cards(struct tracer *leader);

void remembered_scan_card(struct tracer *tracer, char *card);

/* For when such entries have been dropped: scans the dirty cards without making any. */
void remembered_scan_cards_now(struct tracer *leader);

/* Each of those hands its cards to a concurrent marker too. This one does only that, and counts them. */
size_t remembered_pass_cards_to_marker(void);

/* Shows the marked objects on a card, and the offsets that it covers of each. `last_off_heap` is a cache,
 * at first NULL. */
typedef void (*card_visitor)(void *context, char *object, size_t from, size_t to);
void card_visit_marked(char *card, char **last_off_heap, card_visitor visit, void *context);
