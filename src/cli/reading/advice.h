/* What the figures say should be done. A healthy run gets no advice. */
#pragma once

#include "cli/reading/figures.h"

/* Calls `give` for each finding, the gravest first. `topic` is a stable word for programs. */
void advice_for(const struct figures *figures,
                void (*give)(void *context, const char *topic, const char *text), void *context);
