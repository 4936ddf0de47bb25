/* The JVM's -XX flags as text. */
#pragma once

#include "formats/bytes.h"

/* Those that are not at their defaults, and what has set each. */
void flag_list_describe(struct bytes *out);
