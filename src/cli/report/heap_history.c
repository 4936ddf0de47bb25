#include "cli/report/heap_history.h"

#include "cli/command.h"
#include "cli/reading/names.h"
#include "cli/report/extremes.h"

#include <stdlib.h>

struct heap_history {
    const struct recorded_run *run;
    uint64_t run_number; /* of the samples */
    struct extremes before, after, total, pauses;
};

static struct heap_history *of_this_run(struct heap_history *history)
{
    if (history->run_number != history->run->number)
        *history = (struct heap_history){history->run, history->run->number, .after.keeps_lowest = true};
    return history;
}

static void on_heap(void *context, const struct jfr_event *event)
{
    struct heap_history *history = of_this_run(context);
    bool is_after = name_is(name_of(jfr_field(event->fields, "when")), "After GC");
    int64_t total_bytes = event_amount(jfr_field(event->fields, "heapSpace"), "committedSize");
    extremes_add(is_after ? &history->after : &history->before,
                 (struct extreme){event->start_ns, event_amount(event->fields, "heapUsed"), NULL});
    extremes_add(&history->total, (struct extreme){event->start_ns, total_bytes, NULL});
}

/* A pause that is all of its cycle is shown with the cycle's cause, and any other by its own name. */
static void on_cycle(void *context, const struct jfr_event *event)
{
    struct heap_history *history = of_this_run(context);
    int64_t longest_ns = event_amount(event->fields, "longestPause");
    if (history->run->runtime != RUNTIME_LUCIDGC || longest_ns == event_amount(event->fields, "sumOfPauses"))
        extremes_add(&history->pauses, (struct extreme){event->start_ns, longest_ns,
                                                        name_of(jfr_field(event->fields, "cause"))});
}

static void on_pause(void *context, const struct jfr_event *event)
{
    struct heap_history *history = of_this_run(context);
    const char *name = name_of(jfr_field(event->fields, "name"));
    if (history->run->runtime == RUNTIME_LUCIDGC && !name_is(name, "GC Pause"))
        extremes_add(&history->pauses,
                     (struct extreme){event->start_ns, event->end_ns - event->start_ns, name});
}

static void on_run_end(void *context)
{
    of_this_run(context);
}

struct heap_history *heap_history_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"jdk.GCHeapSummary", on_heap},
        {"jdk.GarbageCollection", on_cycle},
        {"jdk.GCPhasePause", on_pause},
        {0},
    };
    struct heap_history *history = allocated(1, sizeof *history);
    history->run = recording_run(recording);
    recording_listen(recording, handlers, on_run_end, history);
    return history;
}

struct json_object *heap_history_finish(struct heap_history *history)
{
    struct json_object *json = json_new_object();
    json_set(json, "before", extremes_json(&history->before));
    json_set(json, "after", extremes_json(&history->after));
    json_set(json, "total", extremes_json(&history->total));
    json_set(json, "pauses", extremes_json(&history->pauses));
    json_set(json, "is_thinned", json_boolean(history->pauses.is_thinned));
    free(history);
    return json;
}
