/* The thread that counts a heap after its major collections, while the program runs. It is no Java thread, so
 * a pause can wait for it. */
#pragma once

#include "jvm/census/tally.h"

bool walker_start(void);

/* In a pause, before anything moves. It waits for a census that must not be lost. */
void walker_before_pause(void);
/* `collection` is the last of the pause, or NULL. `spent_ns` is what the agent took at its start. */
void walker_after_pause(const struct collection *collection, struct collection_counts counts,
                        uint64_t spent_ns);

/* For a full collection that had no events: what it left is known, or it is not. */
void walker_take_late(const struct collection *collection, struct collection_counts counts);
void walker_miss(uint64_t id);

/* While a request is open, every full collection is counted for it. */
void walker_open_request(enum census_trigger trigger, bool wants_holders);
/* Waits until it has been served, or there is nothing left to walk. After the second, pauses wait for the
 * next. */
bool walker_await_request(void);
void walker_close_request(void);

/* Waits for the census that is under way. */
void walker_finish(void);
