/* The allocator alone: the heap grows to its limit, and only explicit frees make room. */
#include "policy/collector.h"

const struct policy nogc_policy = {.name = "nogc"};
