/* Partial collections within a pause target, and a global mark phase around them. */
#pragma once

#include "policy/collector.h"

INTERNAL const struct policy balanced_policy;

/* At start-up, after concurrent_init. */
void balanced_init(void);
