/* What keeps objects alive. */
#ifndef LUCIDGC_DUMP_H
#define LUCIDGC_DUMP_H

#include "base.h"

#endif
