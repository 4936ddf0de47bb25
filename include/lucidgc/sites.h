/* Who allocated what. */
#ifndef LUCIDGC_SITES_H
#define LUCIDGC_SITES_H

#include "base.h"

#endif
