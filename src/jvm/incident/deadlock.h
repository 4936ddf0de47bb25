/* Looking for deadlocks, at an interval. */
#pragma once

#include "jvm/agent.h"

INTERNAL const struct duty deadlock_duty;
