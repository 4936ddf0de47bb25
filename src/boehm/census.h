#pragma once

#include "trace/census.h"

INTERNAL const struct census_taker boehm_census_taker;
