/* Marks and sweeps while the program runs. What the program asks for is collected as under optthruput. */
#include "policy/precise/concurrent.h"
#include "policy/precise/excessive.h"
#include "policy/precise/steps.h"

const struct policy precise_optavgpause_policy = {.name = "optavgpause",
                                                  .plan = excessive_plan,
                                                  .collect = precise_collect_globally,
                                                  .overlap = &concurrent_steps};
