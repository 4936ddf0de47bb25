#include "cli/census/circumstances.h"

#include "cli/command.h"
#include "cli/reading/names.h"
#include "cli/reading/quantities.h"

#include <inttypes.h>
#include <stdlib.h>

struct circumstances circumstances_of(const struct jfr_event *event)
{
    struct jfr_value fields = event->fields;
    return (struct circumstances){
        .are_known = true,
        .trigger = name_of(jfr_field(fields, "trigger")),
        .cause = name_of(jfr_field(fields, "cause")),
        .method = name_of(jfr_field(fields, "method")),
        .leaves_out_eden = event_amount(fields, "leavesOutEden") > 0,
        .is_in_pause = event_amount(fields, "inPause") > 0,
        .has_estimated_references = event_amount(fields, "referencesEstimated") > 0,
        .collection_ns = event_amount(fields, "collectionTime"),
        .added_pause_ns = event_amount(fields, "pauseAdded"),
        .counting_ns = event_amount(fields, "countingTime"),
        .heap_used_bytes = event_amount(fields, "heapUsed"),
        .heap_total_bytes = event_amount(fields, "heapCommitted"),
        .heap_maximum_bytes = event_amount(fields, "heapMax"),
        .metaspace_used_bytes = event_amount(fields, "metaspaceUsed"),
        .metaspace_total_bytes = event_amount(fields, "metaspaceCommitted"),
        .discarded_count = event_amount(fields, "discarded"),
    };
}

static const char *occasion(const char *trigger)
{
    static const char *const occasions[][2] = {{"timer", " by the timer,"},
                                               {"signal", " on a signal,"},
                                               {"request", " on request,"},
                                               {"incident", " for an incident,"}};
    for (size_t index = 0; index < sizeof occasions / sizeof *occasions; index++)
        if (name_is(trigger, occasions[index][0]))
            return occasions[index][1];
    return "";
}

/* Each returns a sentence, for the caller to free, or NULL. */

static char *origin(const struct circumstances *census)
{
    bool is_timed = census->collection_ns > 0;
    return formatted("Taken%s after a collection%s%s%s%s%s.", occasion(census->trigger),
                     is_timed ? " of " : "",
                     is_timed ? readable_time((double)census->collection_ns).text : "",
                     census->cause ? " (" : "", census->cause ?: "", census->cause ? ")" : "");
}

static struct quantity known_size(int64_t bytes)
{
    return bytes > 0 ? readable_size((double)bytes) : (struct quantity){"unknown"};
}

static char *usage(const struct circumstances *census)
{
    return formatted("In use: heap %s of at most %s, metaspace %s.", known_size(census->heap_used_bytes).text,
                     known_size(census->heap_maximum_bytes).text,
                     known_size(census->metaspace_used_bytes).text);
}

static char *eden(const struct circumstances *census)
{
    return census->leaves_out_eden ? formatted("It leaves out eden, where the newest objects are.") : NULL;
}

static char *method(const struct circumstances *census)
{
    bool is_by_jvmti = name_is(census->method, "jvmti");
    if (!is_by_jvmti && !census->is_in_pause)
        return NULL;
    bool is_timed = census->added_pause_ns > 0;
    return formatted("It was counted%s%s%s%s.", is_by_jvmti ? " by JVMTI" : "",
                     census->is_in_pause ? " in a pause" : "",
                     is_timed ? ", which stopped the program for " : "",
                     is_timed ? readable_time((double)census->added_pause_ns).text : "");
}

static char *losses(const struct circumstances *census)
{
    int64_t count = census->discarded_count;
    return count > 0 ? formatted("%" PRId64 " other census%s interrupted and discarded.", count,
                                 count == 1 ? " was" : "es were")
                     : NULL;
}

void circumstances_tell(const struct circumstances *circumstances,
                        void (*say)(void *context, const char *sentence), void *context)
{
    static char *(*const topics[])(const struct circumstances *) = {origin, usage, eden, method, losses};
    for (size_t index = 0; circumstances->are_known && index < sizeof topics / sizeof *topics; index++) {
        char *sentence = topics[index](circumstances);
        if (sentence)
            say(context, sentence);
        free(sentence);
    }
}

void circumstances_add_json(const struct circumstances *circumstances, struct json_object *census)
{
    if (!circumstances->are_known)
        return;
    json_set(census, "trigger", json_text(circumstances->trigger));
    json_set(census, "cause", json_text(circumstances->cause));
    json_set(census, "method", json_text(circumstances->method));
    json_set(census, "leaves_out_eden", json_boolean(circumstances->leaves_out_eden));
    json_set(census, "in_pause", json_boolean(circumstances->is_in_pause));
    json_set(census, "references_estimated", json_boolean(circumstances->has_estimated_references));
    json_set(census, "collection_ns", json_amount(circumstances->collection_ns));
    json_set(census, "added_pause_ns", json_amount(circumstances->added_pause_ns));
    json_set(census, "counting_ns", json_amount(circumstances->counting_ns));
    json_set(census, "heap_used_bytes", json_amount(circumstances->heap_used_bytes));
    json_set(census, "heap_total_bytes", json_amount(circumstances->heap_total_bytes));
    json_set(census, "heap_maximum_bytes", json_amount(circumstances->heap_maximum_bytes));
    json_set(census, "metaspace_used_bytes", json_amount(circumstances->metaspace_used_bytes));
    json_set(census, "metaspace_total_bytes", json_amount(circumstances->metaspace_total_bytes));
    json_set(census, "discarded", json_amount(circumstances->discarded_count));
}
