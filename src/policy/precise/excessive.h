/* Giving up on a heap so full that the program does little but collect. */
#pragma once

#include "policy/collector.h"

/* Before each cycle: makes a global one that allocation has caused the last try, if it is time. */
void excessive_plan(struct cycle_order *order);

/* Whether the last global cycle freed nearly nothing at nearly all of the time. */
bool excessive_is_suspected(void);

/* After an allocation has needed a cycle: whether it must fail all the same. It may be a safepoint. */
bool excessive_take_verdict(void);
