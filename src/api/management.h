/* What the management functions need from the door that they are linked with, and from each other. */
#pragma once

#include "api/calls.h"
#include "api/engine.h"

#include <lucidgc/management.h>

/* Each door has these two. The first starts the collector, or names the function in its complaint. */
void door_require_start(const char *function);
/* With the collector lock held, after the rules for sampling or the limits have changed. */
void door_review_settings(void);

/* Starts a management call: takes the collector lock, and brings the settings up to date. */
#define MANAGEMENT_LOCK() management_lock(__func__)
void management_lock(const char *function);

/* With the collector lock held. Stops the other threads, none of them inside the loader. */
void management_stop_world(void);

void management_describe_config(lgc_config *config);
lgc_cycle management_describe_cycle(const struct cycle_record *cycle);
const char *management_collector_name(bool local);

/* Runs a cycle on a thread that need not be attached. */
bool management_collect(struct cycle_order order);

/* With the collector lock held: the same for an operator or the recorder, so explicit-gc does not count and
 * finalizers are left to the program's threads. */
bool management_collect_now(enum cycle_cause cause, const char *reason, lgc_error *error);
