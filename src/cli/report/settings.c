#include "cli/report/settings.h"

#include "cli/command.h"
#include "cli/reading/names.h"
#include "cli/reading/quantities.h"

#include <stdlib.h>

enum form {
    FORM_NAME,
    FORM_NUMBER,
    FORM_SIZE,
    FORM_TIME,
    FORM_FLAG
};
enum subject {
    COLLECTOR,
    HEAP,
    YOUNG,
    SURVIVOR,
    BUFFERS
};

static const struct setting {
    enum subject subject;
    enum form form;
    const char *field, *title;
} known[] = {
    {COLLECTOR, FORM_NAME, "youngCollector", "Young collector"},
    {COLLECTOR, FORM_NAME, "oldCollector", "Old collector"},
    {COLLECTOR, FORM_NUMBER, "parallelGCThreads", "Parallel threads"},
    {COLLECTOR, FORM_NUMBER, "concurrentGCThreads", "Concurrent threads"},
    {COLLECTOR, FORM_FLAG, "isExplicitGCDisabled", "Explicit collections ignored"},
    {COLLECTOR, FORM_TIME, "pauseTarget", "Pause target"},
    {COLLECTOR, FORM_NUMBER, "gcTimeRatio", "GC time ratio"},
    {HEAP, FORM_SIZE, "initialSize", "Initial heap"},
    {HEAP, FORM_SIZE, "minSize", "Minimum heap"},
    {HEAP, FORM_SIZE, "maxSize", "Maximum heap"},
    {HEAP, FORM_SIZE, "objectAlignment", "Object alignment"},
    {YOUNG, FORM_SIZE, "minSize", "Minimum nursery"},
    {YOUNG, FORM_SIZE, "maxSize", "Maximum nursery"},
    {SURVIVOR, FORM_NUMBER, "initialTenuringThreshold", "Initial tenure age"},
    {SURVIVOR, FORM_NUMBER, "maxTenuringThreshold", "Maximum tenure age"},
    {BUFFERS, FORM_SIZE, "minTLABSize", "Minimum thread buffer"},
};

enum {
    SETTING_COUNT = sizeof known / sizeof *known
};

/* What lucidgc records as the maximum of a heap that has none. */
#define UNLIMITED_BYTES (INT64_C(1) << 44)

struct settings {
    char *values[SETTING_COUNT];
};

/* NULL for what the collector lacks, which it records as 0, N/A or the least int. */
static char *text_of_value(struct jfr_value value, enum form form)
{
    if (form == FORM_NAME) {
        const char *name = name_of(value);
        return name && !name_is(name, "N/A") ? formatted("%s", name) : NULL;
    }
    int64_t number = jfr_integer(value);
    if (form == FORM_FLAG && number != JFR_ABSENT)
        return formatted("%s", number ? "yes" : "no");
    if (form == FORM_SIZE && number >= UNLIMITED_BYTES)
        return formatted("no limit");
    if (number <= 0 || (form == FORM_NUMBER && number > INT32_MAX))
        return NULL;
    return formatted("%s", form == FORM_SIZE   ? readable_size((double)number).text
                           : form == FORM_TIME ? readable_time((double)number).text
                                               : fixed_point(number, 0).text);
}

static void take(struct settings *settings, enum subject subject, const struct jfr_event *event)
{
    for (size_t index = 0; index < SETTING_COUNT; index++)
        if (known[index].subject == subject) {
            free(settings->values[index]);
            settings->values[index] =
                text_of_value(jfr_field(event->fields, known[index].field), known[index].form);
        }
}

static void on_collector(void *context, const struct jfr_event *event)
{
    take(context, COLLECTOR, event);
}

static void on_heap(void *context, const struct jfr_event *event)
{
    take(context, HEAP, event);
}

static void on_young(void *context, const struct jfr_event *event)
{
    take(context, YOUNG, event);
}

static void on_survivor(void *context, const struct jfr_event *event)
{
    take(context, SURVIVOR, event);
}

static void on_buffers(void *context, const struct jfr_event *event)
{
    take(context, BUFFERS, event);
}

struct settings *settings_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"jdk.GCConfiguration", on_collector},          {"jdk.GCHeapConfiguration", on_heap},
        {"jdk.YoungGenerationConfiguration", on_young}, {"jdk.GCSurvivorConfiguration", on_survivor},
        {"jdk.GCTLABConfiguration", on_buffers},        {0},
    };
    struct settings *settings = allocated(1, sizeof *settings);
    recording_listen(recording, handlers, NULL, settings);
    return settings;
}

struct json_object *settings_finish(struct settings *settings)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < SETTING_COUNT; index++) {
        if (!settings->values[index])
            continue;
        struct json_object *entry = json_append(list, json_new_object());
        json_set(entry, "name", json_text(known[index].title));
        json_set(entry, "value", json_text(settings->values[index]));
        free(settings->values[index]);
    }
    free(settings);
    return list;
}
