/* The JVM's -XX flags as text. */
#pragma once

#include "formats/bytes.h"

/* Those that are not at their defaults, and what has set each. */
void flag_list_describe(struct bytes *out);

/* A switch that the user has turned on, and that the agent has turned off to act in the JVM's place. */
void flag_list_note_borrowed(const bool *flag);
