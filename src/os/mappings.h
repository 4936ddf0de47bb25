/* Questions about memory that is not ours. None of them faults, allocates or takes a lock. */
#pragma once

#include <stdbool.h>

typedef void (*range_visitor)(const char *start, const char *end, void *context);

/* Whether [start, end) has no unmapped gap. */
bool os_is_mapped(const char *start, const char *end);

/* The lowest address from which there is no unmapped gap up to `address`. */
const char *os_mapped_start(const char *address);

/* How far towards `end` memory can be read from `start` on. One system call a page. */
const char *os_readable_end(const char *start, const char *end);

/* The bounds of the readable mapping around `address`, which must itself be readable. */
void os_mapping_around(const char *address, const char **start, const char **end);

/* Visits every readable part of private anonymous memory that may hold something other than zeros. */
void os_visit_touched(const char *start, const char *end, range_visitor visit, void *context);

/* Copies the kernel's list of this process's mappings to a descriptor. */
void os_print_mappings(int descriptor);
