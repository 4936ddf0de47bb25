/* Sampled allocations as JFR events. */
#include "formats/jfr_events.h"

void jfr_add_sites(struct jfr_writer *writer, const struct event *event)
{
    (void)writer;
    (void)event;
}
