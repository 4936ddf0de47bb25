#include "cli/census/alerts.h"

#include "cli/census/history.h"
#include "cli/census/labels.h"
#include "cli/reading/names.h"

void alerts_add(struct alerts *alerts, const struct jfr_event *event, const struct recorded_run *run)
{
    double share = jfr_real(jfr_field(event->fields, "share"));
    struct alert alert = {
        .type = label_of_class(jfr_field(event->fields, "objectClass"), run),
        .is_growth = name_is(name_of(jfr_field(event->fields, "kind")), "growth"),
        .gc_id = bounded_sum(0, event_amount(event->fields, "gcId")),
        .time_ns = event->start_ns,
        .bytes = bounded_sum(0, event_amount(event->fields, "size")),
        .share = share > 1   ? 1
                 : share > 0 ? share
                             : 0,
        .censuses = bounded_sum(0, event_amount(event->fields, "censuses")),
    };
    size_t index = 0;
    while (index < alerts->count &&
           (alerts->all[index].type != alert.type || alerts->all[index].is_growth != alert.is_growth))
        index++;
    if (index == ALERTS_MOST)
        return;
    alerts->all[index] = alert;
    alerts->count += index == alerts->count;
}

static void on_alert(void *context, const struct jfr_event *event)
{
    struct alerts *alerts = context;
    alerts_add(alerts, event, alerts->run);
}

void alerts_listen(struct recording *recording, struct alerts *alerts)
{
    static const struct event_handler handlers[] = {{"lucidgc.CensusAlert", on_alert}, {0}};
    alerts->run = recording_run(recording);
    recording_listen(recording, handlers, NULL, alerts);
}
