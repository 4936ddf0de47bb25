/* Toggle references: the program says before each collection which are strong and which weak.
 * Everything needs the collector lock. */
#pragma once

#include "trace/marker.h"

enum toggle_strength {
    TOGGLE_DROPPED,
    TOGGLE_STRONG,
    TOGGLE_WEAK
};

/* False if there is no memory. */
bool toggles_add(void *object, enum toggle_strength strength);

/* With the world running. */
void toggles_update(enum toggle_strength (*decide)(void *object));

void toggles_push_roots(struct marker *marker);

/* After finalization has marked what it needs. */
void toggles_forget_dead(void);
