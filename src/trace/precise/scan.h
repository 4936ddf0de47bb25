/* Scanning the objects that a bitmap does not describe, and parts of objects. */
#pragma once

#include "trace/precise/tracer.h"

/* An entry that is no card. */
void scan_entry(struct tracer *tracer, mark_entry entry);

/* Scans at least the fields between two offsets. */
void scan_part(struct tracer *tracer, char *object, size_t from, size_t to);
