/* When censuses are taken, what they have found, and the alerts that follow. Everything needs the collector
 * lock. */
#pragma once

#include "events/events.h"
#include "options/options.h"
#include "trace/classes.h"

/* After a change to the options, which must stay where they are. */
void census_review(const struct options *options);

/* The next global cycle takes one, with these flags of lgc_take_census, unless the request is withdrawn. */
void census_request(unsigned flags);
void census_withdraw_request(void);

/* For a policy without cycles: takes one by a walk from the roots. Returns as reachable_inspect does. */
int census_survey(void);

/* When the doorbell has rung: whether the timer wants one now. */
bool census_is_overdue(void);

/* From the marking of a cycle until its census is told. Otherwise there are no classes. */
size_t census_class_count(void);
uint64_t census_counted_bytes(object_class class);

/* Their cycle ID is 0 if there has been none. */
const struct census_record *census_last(void);
const struct census_record *census_before_last(void);
