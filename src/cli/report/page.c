#include "cli/report/page.h"

#include "cli/census/alerts_view.h"
#include "cli/command.h"
#include "cli/reading/advice.h"
#include "cli/reading/destination.h"
#include "cli/reading/quantities.h"
#include "cli/reading/summary.h"
#include "cli/report/census_json.h"
#include "cli/report/findings.h"
#include "cli/report/heap_history.h"
#include "cli/report/incidents.h"
#include "cli/report/leaks.h"
#include "cli/report/resource_history.h"
#include "cli/report/settings.h"
#include "cli/report/sizes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* More would push the charts off the first screen. */
    MOST_ALERTS = 5,
};

/* The files of page/, joined by cmake/page.cmake. */
extern const unsigned char report_template[];
static const char data_mark[] = "REPORT_DATA";

struct evidence {
    struct figures *figures;
    struct types *types;
    struct sites *sites;
    struct keepers *keepers; /* NULL without a dump */
    char *dump_error;
};

static void add_advice(void *findings, const char *topic, const char *text)
{
    (void)topic;
    finding_say(findings_add(findings, "advice"), "%c%s.", toupper(text[0]), text + 1);
}

static void say_agent_alert(const struct alert *alert, struct json_object *finding)
{
    char *words = alert_words(alert);
    if (alert->type)
        finding_say(finding, "Alert at %s: " NAME("%s") "%s.", readable_time((double)alert->time_ns).text,
                    spoken(alert->type).text, words);
    else
        finding_say(finding, "Alert at %s: %s.", readable_time((double)alert->time_ns).text, words);
    free(words);
}

static void add_alerts(const struct alerts *alerts, struct json_object *findings)
{
    struct json_object *finding = alerts->count ? findings_add(findings, "note") : NULL;
    for (const struct alert *each = alerts->all; each < alerts->all + alerts->count; each++) {
        if (each == alerts->all + MOST_ALERTS) {
            finding_say(finding, NAME("lucidgc summary") " lists %zu more alerts.",
                        alerts->count - MOST_ALERTS);
            return;
        }
        if (each->is_of_maximum || each->kind > ALERT_GROWTH)
            say_agent_alert(each, finding);
        else if (each->kind == ALERT_GROWTH)
            finding_say(finding, "Alert at %s: " NAME("%s") " had grown in %" PRId64 " censuses in a row.",
                        readable_time((double)each->time_ns).text, spoken(each->type).text, each->censuses);
        else
            finding_say(finding, "Alert at %s: " NAME("%s") " took %.0f%% of the heap's size.",
                        readable_time((double)each->time_ns).text, spoken(each->type).text,
                        100 * each->share);
    }
}

static void add_lack_of_census(const struct figures *figures, struct json_object *findings)
{
    const char *remedy =
        figures->last_run.runtime == RUNTIME_AGENT ? "The agent takes one after each major collection, and "
                                                     "--census-interval 1m sees that there are some."
        : figures->last_run.runtime != RUNTIME_LUCIDGC
            ? "A JVM takes them under \"lucidgc jvm\", or when the event jdk.ObjectCountAfterGC is enabled."
            : "With --census each global collection takes one, and --census-interval 1s "
              "sees that there are some.";
    finding_say(findings_add(findings, "note"),
                "The recording has no census, so it cannot name a type that leaks. %s", remedy);
}

static void add_notes(const struct page_request *request, const struct evidence *evidence,
                      struct json_object *findings)
{
    for (size_t index = 0; index < PAGE_MOST_NOTES; index++)
        if (request->notes[index])
            finding_say(findings_add(findings, "note"), "%s", request->notes[index]);
    if (evidence->dump_error)
        finding_say(findings_add(findings, "note"), "The dump cannot be read: %s.",
                    spoken(evidence->dump_error).text);
    else if (!evidence->keepers && request->is_for_run)
        finding_say(
            findings_add(findings, "note"),
            "The process left no dump, so nothing says what keeps its objects alive. "
            "While it runs, " NAME("lucidgc ctl PID dump FILE") " takes one, for " NAME("lucidgc why") ".");
    if (evidence->figures->last_run.number > 1)
        finding_say(findings_add(findings, "note"),
                    "The file holds %" PRIu64
                    " runs. Totals and advice cover them all; each chart shows the last that has its data.",
                    evidence->figures->last_run.number);
}

static struct json_object *findings_of(const struct page_request *request, const struct evidence *evidence)
{
    struct json_object *findings = json_new_array();
    struct growth growth = evidence->figures->growth;
    const struct type *blamed =
        incidents_explain(evidence->figures, evidence->types, evidence->sites, findings);
    if (evidence->types->census_count > 0)
        leaks_find(evidence->types, evidence->sites, evidence->keepers, growth.to.bytes > growth.from.bytes,
                   blamed, findings);
    else
        add_lack_of_census(evidence->figures, findings);
    advice_for(evidence->figures, add_advice, findings);
    add_alerts(&evidence->figures->census_alerts, findings);
    add_notes(request, evidence, findings);
    return findings;
}

static struct json_object *gather(struct recording *recording, const struct page_request *request)
{
    struct figures_gatherer *gatherer = figures_listen(recording);
    struct evidence evidence = {.types = types_listen(recording), .sites = sites_listen(recording)};
    struct heap_history *history = heap_history_listen(recording);
    struct resource_history *resources = resource_history_listen(recording);
    struct sizes *sizes = sizes_listen(recording);
    struct settings *settings = settings_listen(recording);
    recording_read(recording);
    evidence.figures = figures_finish(gatherer);
    if (request->dump_path)
        evidence.keepers = keepers_read(request->dump_path, &evidence.dump_error);
    if (evidence.dump_error && !request->is_for_run)
        fail(STATUS_FAILED, "%s", evidence.dump_error);

    struct json_object *data = json_new_object();
    json_set(data, "findings", findings_of(request, &evidence));
    json_set(data, "summary", summary_json(evidence.figures));
    json_set(data, "history", heap_history_finish(history));
    json_set(data, "resources", resource_history_finish(resources));
    json_set(data, "types", census_types_json(evidence.types));
    json_set(data, "retainers", keepers_json(evidence.keepers));
    json_set(data, "holders", census_holders_json(evidence.types));
    json_set(data, "references", census_references_json(evidence.types));
    json_set(data, "sites", census_sites_json(evidence.sites));
    json_set(data, "sizes", sizes_finish(sizes));
    json_set(data, "configuration", settings_finish(settings));
    figures_free(evidence.figures);
    types_free(evidence.types);
    sites_free(evidence.sites);
    keepers_free(evidence.keepers);
    free(evidence.dump_error);
    return data;
}

static void print_page(FILE *out, struct json_object *data)
{
    const char *template = (const char *)report_template;
    const char *mark = strstr(template, data_mark);
    const char *text = json_object_to_json_string_ext(data, JSON_C_TO_STRING_NOSLASHESCAPE);
    if (!text)
        fail(STATUS_FAILED, "out of memory");
    fwrite(template, 1, (size_t)(mark - template), out);
    /* Only a "<" can end the element, and JSON has none outside its strings. */
    for (; *text; text++)
        if (*text == '<')
            fputs("\\u003c", out);
        else
            putc(*text, out);
    fputs(mark + strlen(data_mark), out);
}

void page_write(const struct page_request *request)
{
    struct recording *recording = recording_open(request->recording_path);
    FILE *out = destination_open(request->page_path, request->recording_path);
    struct json_object *data = gather(recording, request);
    print_page(out, data);
    destination_commit(out);
    if (request->is_for_run)
        finding_print(json_object_array_get_idx(json_object_object_get(data, "findings"), 0));
    json_object_put(data);
}
