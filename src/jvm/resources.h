/* The resource log: what the process and the JVM have used, at fixed distances and at the end. */
#pragma once

#include "jvm/agent.h"

INTERNAL const struct duty resources_duty;
