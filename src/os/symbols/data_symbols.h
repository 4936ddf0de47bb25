/* The names of static data. It takes no lock and calls no malloc, so the world may be stopped. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Words from `start` to `end` of the variable at `origin`. The name is valid during the call. */
typedef void (*variable_visitor)(const char *name, const char *origin, const char *start, const char *end);

/* Visits the variables in a range of one module that hold a wanted word. Each such word that no symbol covers
 * is a variable named by its module and offset. False, with nothing visited, if the module is unknown or
 * there is no memory. */
bool os_visit_variables(const char *start, const char *end, bool (*is_wanted)(uintptr_t word),
                        variable_visitor visit);
