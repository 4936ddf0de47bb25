/* The ranking of the lines that allocate, as text or JSON. */
#pragma once

#include "cli/census/sites.h"
#include "cli/census/view.h"

void sites_print(const struct sites *sites, struct view view);
