/* A process's figures in Prometheus's text format. Where the JVM's exporters have a name for a figure, that
 * is its name here, so that their dashboards work. */
#pragma once

#include "formats/live_page.h"

#include <stdio.h>

#define PROMETHEUS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* The figures come from page_read_figures, so no name in them needs escaping. */
void prometheus_write(FILE *out, const struct live_figures *figures);
