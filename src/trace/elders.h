/* The old objects that may point to young ones, under heap/sticky.h. The world is stopped. */
#pragma once

#include "trace/marker.h"

/* Scans those on written and exposed pages, or on all if the kernel cannot say, and those whose pages
 * say nothing. */
void elders_scan(struct marker *marker);
