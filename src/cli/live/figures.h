/* What follows from a copy of a process's figures. */
#pragma once

#include "cli/json.h"
#include "formats/live_page.h"

#include <sys/types.h>

/* Over all collectors. */
struct totals {
    uint64_t cycles;
    uint64_t pause_ns;
    uint64_t longest_pause_ns;
};

/* The figures may be those of the page itself. */
bool figures_are_of_jvm(const struct live_figures *figures);

struct totals figures_totals(const struct live_figures *figures);

/* Up to now, however old the copy is. */
uint64_t figures_uptime_ns(const struct live_figures *figures);

/* The object that ps and stat both print. */
struct json_object *figures_as_json(const struct live_figures *figures, pid_t process_id);
