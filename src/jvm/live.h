/* The JVM's live page. */
#pragma once

#include "formats/live_page.h"
#include "os/compiler.h"

/* Others add to its counts, with the agent's lock. */
INTERNAL struct live_figures jvm_figures;

/* After the recording has been introduced. NULL if the system refuses. */
struct live_page *live_open(void);

/* With the agent's lock. */
void live_publish(void);
