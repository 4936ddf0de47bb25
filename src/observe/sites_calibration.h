/* A census knows each type's live bytes exactly. Samples then need only say how those divide among the sites,
 * which is far more certain. It needs the collector lock. */
#pragma once

#include "observe/sites_samples.h"
#include "trace/classes.h"

/* After the pause of a cycle that has taken a census: sets the samples' live weights. */
void samples_calibrate(object_class (*class_of_site)(uint32_t site));
