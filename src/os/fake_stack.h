/* In a program that is built with the address sanitizer, the variables of a function may lie in a "fake
 * frame" outside the stack, so that a use after its return can be seen. They are roots all the same. */
#pragma once

#include "os/mappings.h"

/* The calling thread's; NULL in any other program. A signal handler may ask. */
void *os_fake_stack(void);

/* Visits the frames of `fake_stack`, which may be NULL, that a part of the real stack points to. A function
 * keeps the address of its own there, or in a register, until it returns. */
void os_visit_fake_frames(void *fake_stack, const char *start, const char *end, range_visitor visit,
                          void *context);
