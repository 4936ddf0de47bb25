/* Lets the verifier tell a write that a scavenge has missed from a stale word in an old object, which may
 * come to point to a young one without being written. The world is stopped. */
#pragma once

#include <stdbool.h>

/* After pages have been protected. */
void verify_pages_remember(void);

/* At the start of a scavenge. */
void verify_pages_compare(void);

/* In that scavenge: whether the address lies in a protected page that is as the last cycle left it. */
bool verify_page_is_unchanged(const void *address);
