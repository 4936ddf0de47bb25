/* What a file of black-box tests of the collector starts from. */
#pragma once

#include "support/batch.h"
#include "support/collector.h"
#include "support/process.h"
#include "support/suite.h"
