#include "cli/census/references.h"

#include "cli/census/history.h"
#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds the memory at 50 MB. The collector writes the most frequent first. */
    MOST_REFERENCES = 1024 * 1024,
};

static void accept_pending(struct references *references)
{
    if (!references->pending.count)
        return;
    struct reference_batch spare = references->last;
    references->last = references->pending;
    references->pending = spare;
    references->pending.count = 0;
}

void references_add(struct references *references, const struct jfr_event *event,
                    const struct recorded_run *run, bool is_estimate)
{
    struct reference_batch *batch = &references->pending;
    int64_t gc_id = event_amount(event->fields, "gcId");
    /* The agent may take two censuses after one collection. */
    if (gc_id != batch->gc_id || (run->runtime == RUNTIME_AGENT && event->start_ns != batch->time_ns))
        accept_pending(references);
    batch->gc_id = gc_id;
    batch->time_ns = event->start_ns;
    batch->is_estimate = is_estimate;
    references->may_be_cut_off = run->is_cut_off;
    if (batch->count == MOST_REFERENCES)
        return;
    if (batch->count == batch->capacity) {
        batch->capacity = 2 * batch->capacity + 1;
        batch->all = resized(batch->all, batch->capacity, sizeof *batch->all);
    }
    batch->all[batch->count++] = (struct reference){
        .from = label_of_class(jfr_field(event->fields, "from"), run),
        .to = label_of_class(jfr_field(event->fields, "to"), run),
        .count = bounded_sum(0, event_amount(event->fields, "count")),
    };
}

static int by_names(const void *left, const void *right)
{
    const struct reference *first = left, *second = right;
    return strcmp(first->from, second->from) ?: strcmp(first->to, second->to);
}

/* Each loader's class of a name has references of its own. */
static void merge_namesakes(struct reference_batch *batch)
{
    qsort(batch->all, batch->count, sizeof *batch->all, by_names);
    struct reference *kept = batch->all;
    for (const struct reference *each = kept + 1; each < batch->all + batch->count; each++)
        if (kept->from == each->from && kept->to == each->to)
            kept->count = bounded_sum(kept->count, each->count);
        else
            *++kept = *each;
    batch->count = (size_t)(kept + 1 - batch->all);
}

static int by_count(const void *left, const void *right)
{
    const struct reference *first = left, *second = right;
    int order = (first->count < second->count) - (first->count > second->count);
    return order ? order : by_names(first, second);
}

void references_finish(struct references *references)
{
    if (!references->may_be_cut_off)
        accept_pending(references);
    references->pending.count = 0;
    if (!references->last.count)
        return;
    merge_namesakes(&references->last);
    qsort(references->last.all, references->last.count, sizeof *references->last.all, by_count);
}

void references_clear(struct references *references)
{
    free(references->last.all);
    free(references->pending.all);
    *references = (struct references){0};
}

struct json_object *reference_json(const struct reference *reference)
{
    struct json_object *row = json_new_object();
    json_set(row, "from", json_text(reference->from));
    json_set(row, "to", json_text(reference->to));
    json_set(row, "count", json_integer(reference->count));
    return row;
}
