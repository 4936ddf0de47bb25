/* Samples as JFR events. With the agent's lock. */
#pragma once

#include "formats/jfr_writer.h"
#include "jvm/sites/sample.h"

/* Those that are lighter than the floor are thinned out. */
void site_events_add_allocated(struct jfr_writer *writer, struct sample **samples, size_t count,
                               size_t floor_bytes);

/* The sites of those that the last census has counted. It sorts the samples. */
void site_events_add_live(struct jfr_writer *writer, struct sample **samples, size_t count);
