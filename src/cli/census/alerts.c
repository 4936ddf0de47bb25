#include "cli/census/alerts.h"

#include "cli/census/history.h"
#include "cli/census/labels.h"
#include "cli/reading/names.h"

const char *const alert_kind_names[] = {
    [ALERT_SHARE] = "share", [ALERT_GROWTH] = "growth",       [ALERT_SIZE] = "size",
    [ALERT_HEAP] = "heap",   [ALERT_METASPACE] = "metaspace",
};

static enum alert_kind kind_named(const char *name)
{
    enum alert_kind kind = ALERT_METASPACE;
    while (kind != ALERT_SHARE && !name_is(name, alert_kind_names[kind]))
        kind--;
    return kind;
}

void alerts_add(struct alerts *alerts, const struct jfr_event *event, const struct recorded_run *run)
{
    enum alert_kind kind = kind_named(name_of(jfr_field(event->fields, "kind")));
    struct alert alert = {
        .type = kind >= ALERT_HEAP ? NULL : label_of_class(jfr_field(event->fields, "objectClass"), run),
        .kind = kind,
        .is_of_maximum = run->runtime == RUNTIME_AGENT,
        .gc_id = bounded_sum(0, event_amount(event->fields, "gcId")),
        .time_ns = event->start_ns,
        .bytes = bounded_sum(0, event_amount(event->fields, "size")),
        .share = event_fraction(event->fields, "share"),
        .censuses = bounded_sum(0, event_amount(event->fields, "censuses")),
    };
    size_t index = 0;
    while (index < alerts->count &&
           (alerts->all[index].type != alert.type || alerts->all[index].kind != alert.kind))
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
