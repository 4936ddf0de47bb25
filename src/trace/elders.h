/* The old objects that may point to young ones, under heap/sticky.h. The world is stopped. */
#pragma once

#include "trace/marker.h"

/* Pushes those on written and exposed pages, or on all if the kernel cannot say, and scans those whose pages
 * say nothing. Returns the number of pages. */
size_t elders_push(struct marker *marker);
