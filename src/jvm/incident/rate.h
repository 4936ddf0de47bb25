/* At most one archive of a kind in each incident-interval. From any thread. */
#pragma once

#include "jvm/incident/incident.h"

/* If there may be one now, it is counted as begun, and the incident gets its time and `passed_over`. */
bool rate_admit(struct incident *incident);
