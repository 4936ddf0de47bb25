/* A small recording of the last two censuses. */
#pragma once

#include "formats/jfr_writer.h"

/* With the agent's lock. NULL if there is no memory or descriptor; recording_end_excerpt ends it. */
struct jfr_writer *excerpt_begin(void);
