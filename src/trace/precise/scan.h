/* Scanning the objects that a bitmap does not describe, and parts of objects. */
#pragma once

#include "trace/precise/tracer.h"

/* An entry of the stack is an object, and above its address the number of the slice to scan. */
void scan_entry(struct tracer *tracer, mark_entry entry);

/* For a scavenge: follows the tenured fields on dirty cards. Returns the work, as bytes to scan. */
size_t scan_dirty_cards(struct tracer *tracer);
