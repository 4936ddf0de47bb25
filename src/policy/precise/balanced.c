#include "policy/precise/balanced.h"

#include "policy/precise/concurrent.h"
#include "policy/precise/steps.h"

const struct policy balanced_policy = {.name = "balanced", .collect = precise_collect_globally, .overlap = &concurrent_steps};

void balanced_init(void)
{
}
