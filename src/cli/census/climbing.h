/* Guesses who holds a JVM's class from the references between classes, where no path was traced. */
#pragma once

#include "cli/census/holders.h"
#include "cli/census/references.h"

/* The path has no step if nothing else refers to the type, and its shares are not set. */
struct holder_path climb_references(const struct reference_batch *batch, const char *type);
