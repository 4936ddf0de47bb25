/* The heap verifier. It shares no code with the marker, and aborts on the first fault that it finds. */
#pragma once

#include "heap/allocator.h"

/* These three need the world stopped. */
void verify_before_marking(void);
void verify_after_marking(bool was_concurrent);
void verify_after_sweeping(void);

/* Checks that the program may free this address. */
void verify_free(const struct allocator *allocator, const char *object);
