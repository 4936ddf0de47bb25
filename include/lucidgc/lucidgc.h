/* The whole precise interface. base.h has its conventions, and docs/tutorial.md shows it at work. */
#ifndef LUCIDGC_LUCIDGC_H
#define LUCIDGC_LUCIDGC_H

#include "continuations.h"
#include "management.h"
#include "objects.h"
#include "references.h"
#include "roots.h"
#include "start.h"
#include "threads.h"
#include "types.h"

#endif
